#include "render/data.hpp"

#include <algorithm>

#include "ir/type_text.hpp"
#include "support/text.hpp"

namespace cubind::plan {

CUBIND_EXPOSE(Enumerator, name, c_name, guard, since, deprecated, value)
CUBIND_EXPOSE(NativeEnum, c_name, guard)
CUBIND_EXPOSE(Enum, name, c_name, guard, natives, since, underlying, is_flags, is_status,
              enumerators, by_preference)
CUBIND_EXPOSE(Constant, name, c_name, guard, type, is_pointer)
CUBIND_EXPOSE(Handle, name, c_type, guard, kind, is_implicit, is_nullable, is_address, is_index,
              is_stream, is_entry_point)
CUBIND_EXPOSE(Omission, name, reason)
CUBIND_EXPOSE(Status, c_type, library, success, refused, missing_function, missing_library, stub,
              has_names, describe, describe_returns_text, installed_version)
CUBIND_EXPOSE(Counts, functions, wrapped, unclassified, untyped, enums, enumerators)

}  // namespace cubind::plan

namespace cubind::render {
namespace {

using nlohmann::json;
using Texts = std::vector<std::string>;

json raw_function_data(const plan::RawFunction& function, const Spelling& spelling) {
  Texts declarations;
  Texts names;
  json parameters = json::array();
  for (const auto& parameter : function.parameters) {
    declarations.push_back(spelling.parameter(parameter, false));
    names.push_back(parameter.name);
    parameters.push_back(json::object({{"name", parameter.name}, {"type", parameter.c_type}}));
  }
  json data;
  data["name"] = function.name;
  data["c_name"] = function.c_name;
  data["guard"] = function.guard;
  data["since"] = function.since;
  data["symbol"] = function.symbol;
  data["per_thread_symbol"] = function.per_thread_symbol;
  data["per_mode"] = !function.per_thread_symbol.empty();
  data["needs"] = function.needs;
  data["per_thread_needs"] = function.per_thread_needs;
  data["driver_since"] = function.driver_since;
  data["deprecated"] = function.deprecated;
  data["returns"] = ir::declare(function.returns, "");
  data["parameters"] = std::move(parameters);
  data["parameter_list"] = join(declarations, ", ");
  data["argument_list"] = join(names, ", ");
  return data;
}

json owner_data(const plan::Owner& owner, const Spelling& spelling) {
  Texts state;
  Texts locals;
  Texts arguments;
  for (const auto& argument : owner.arguments) {
    if (argument.role == "value") state.push_back(spelling.parameter(argument, false));
    if (auto local = spelling.slot("local", argument); !local.empty()) locals.push_back(local);
    arguments.push_back(spelling.passed(argument, false));
  }
  json data;
  data["name"] = owner.name;
  data["guard"] = owner.guard;
  data["holds"] = owner.holds;
  data["member"] = owner.member;
  data["release"] = owner.release;
  data["c_release"] = owner.c_release;
  data["per_mode"] = owner.per_mode;
  data["zero_is_valid"] = owner.zero_is_valid;
  data["state"] = state;
  data["locals"] = locals;
  data["arguments"] = join(arguments, ", ");
  return data;
}

}  // namespace

json summary_data(const plan::Library& library) {
  json data;
  data["name"] = library.name;
  data["releases"] = library.releases;
  data["first_version"] = library.first_version;
  data["headers"] = library.headers;
  data["depends"] = library.depends;
  data["version_header"] = library.version_header;
  data["version_macro"] = library.version_macro;
  data["per_thread_macro"] = library.per_thread_macro;
  data["linux_names"] = library.linux_names;
  data["windows_names"] = library.windows_names;
  data["link_name"] = library.link_name;
  data["always_linked"] = library.always_linked;
  data["system_library"] = library.system_library;
  data["status"] = library.status;
  data["has_trampolines"] = !library.trampolines.empty();
  data["counts"] = library.counts;
  data["groups"] = json::array();
  data["per_mode_groups"] = json::array();
  for (const auto& group : library.groups) {
    data["groups"].push_back(group.name);
    if (std::any_of(group.wrappers.begin(), group.wrappers.end(),
                    [](const auto& wrapper) { return wrapper.per_mode; })) {
      data["per_mode_groups"].push_back(group.name);
    }
  }
  data["stream_modes"] =
      library.per_thread_macro.empty() ? json::array({false}) : json::array({false, true});
  return data;
}

json library_data(const plan::Library& library, const Spelling& spelling) {
  json data = summary_data(library);
  data["enums"] = library.enums;
  data["constants"] = library.constants;
  data["handles"] = library.handles;
  for (auto& handle : data["handles"]) {
    handle["c_type"] = ir::declare(handle["c_type"].get<std::string>(), "");
  }
  json& owners = data["owners"] = json::array();
  for (const auto& owner : library.owners) owners.push_back(owner_data(owner, spelling));
  json& functions = data["functions"] = json::array();
  for (const auto& function : library.functions) {
    functions.push_back(raw_function_data(function, spelling));
    // Two C names can bind one symbol, which a stand-in for the library must define only once.
    functions.back()["repeats_symbol"] =
        std::any_of(library.functions.data(), &function, [&](const auto& earlier) {
          return earlier.symbol == function.symbol &&
                 (earlier.guard == function.guard || earlier.guard == "1");
        });
  }
  data["trampolines"] = trampolines_data(library, functions, spelling);
  data["omissions"] = library.omissions;
  json& open = data["unclassified"] = json::array();
  for (const auto& finding : library.findings) {
    // The others name a place in specs/, which is no part of the output.
    if (finding.advice.empty()) continue;
    open.push_back(json::object({{"name", finding.subject}, {"message", finding.message}}));
  }
  return data;
}

}  // namespace cubind::render
