// The checked wrappers of one group, as templates see them.
#include <algorithm>
#include <set>

#include "plan/names/snake_case.hpp"
#include "render/data.hpp"
#include "support/text.hpp"

namespace cubind::render {
namespace {

using nlohmann::json;
using Texts = std::vector<std::string>;

Texts statements(const plan::Wrapper& wrapper, const Spelling& spelling, const char* slot) {
  Texts texts;
  for (const auto& argument : wrapper.arguments) {
    if (auto text = spelling.slot(slot, argument); !text.empty()) texts.push_back(std::move(text));
  }
  return texts;
}

void add_signature(const plan::Wrapper& wrapper, const Spelling& spelling, json& data) {
  Texts declared;
  Texts defined;
  Texts names;
  for (const auto index : wrapper.parameters) {
    const auto& argument = wrapper.arguments[index];
    declared.push_back(spelling.parameter(argument, true));
    defined.push_back(spelling.parameter(argument, false));
    names.push_back(argument.name);
  }
  data["declared_parameters"] = join(declared, ", ");
  data["parameters"] = join(defined, ", ");
  data["parameter_names"] = join(names, ", ");

  Texts values;
  json& members = data["results"] = json::array();
  for (const auto index : wrapper.results) {
    const auto& argument = wrapper.arguments[index];
    members.push_back(
        json::object({{"type", spelling.result_type(argument)}, {"name", argument.member}}));
    values.push_back(spelling.result(argument));
  }
  const auto holds = [&](std::string_view type) {
    return std::any_of(members.begin(), members.end(), [&](const json& member) {
      return member["type"].get_ref<const std::string&>().starts_with(type);
    });
  };
  data["result_holds"] = holds("std::vector") ? (holds("std::string") ? "both" : "vector")
                                              : (holds("std::string") ? "string" : "");
  data["result_values"] = join(values, ", ");
  data["result_struct"] = wrapper.result_struct;
  data["declares_result_struct"] = wrapper.declares_result_struct;
  data["returns"] = members.size() > 1    ? json(wrapper.result_struct)
                    : members.size() == 1 ? members[0]["type"]
                                          : json(wrapper.not_ready.empty() ? "void" : "bool");
}

void add_body(const plan::Wrapper& wrapper, const Spelling& spelling, json& data) {
  for (const char* slot : {"count", "local", "resize", "finish"}) {
    data[slot] = statements(wrapper, spelling, slot);
  }
  json& checks = data["checks"] = json::array();
  Texts passed;
  data["too_small"] = "";
  for (const auto& argument : wrapper.arguments) {
    if (argument.role == "too_small") data["too_small"] = argument.name;
    if (argument.is_passed) passed.push_back(spelling.passed(argument, false));
    if (auto test = spelling.slot("check", argument); !test.empty()) {
      checks.push_back(
          json::object({{"fails_if", test}, {"name", argument.name}, {"length", argument.length}}));
    }
  }
  data["arguments"] = join(passed, ", ");
  Texts probed;
  if (wrapper.probe) {
    for (const auto index : wrapper.probe->arguments) {
      plan::Argument argument = wrapper.arguments[index];
      argument.by_address |= index == wrapper.probe->count;
      probed.push_back(spelling.passed(argument, true));
    }
  }
  data["probe_function"] = wrapper.probe ? wrapper.probe->function : "";
  data["probe_count"] = wrapper.probe ? wrapper.arguments[wrapper.probe->count].name : "";
  // Libraries refuse the null pointer of an empty vector, so with nothing to fetch, nothing is.
  const bool fetches_alone =
      wrapper.probe && wrapper.probe->function != wrapper.function && wrapper.results.size() == 1;
  data["nothing_if_zero"] = fetches_alone ? wrapper.arguments[wrapper.probe->count].name : "";
  data["probe_arguments"] = join(probed, ", ");
}

// Beside an allocation, one more call between the two spellings costs nothing.
bool allocates(const plan::Wrapper& wrapper) {
  return std::any_of(wrapper.arguments.begin(), wrapper.arguments.end(), [](const auto& argument) {
    return argument.conversion == "text" || argument.role == "text" ||
           argument.role.starts_with("array") || argument.role.starts_with("query");
  });
}

json wrapper_data(const plan::Wrapper& wrapper, const Spelling& spelling) {
  json data;
  data["name"] = wrapper.name;
  data["stem"] = plan::unescaped(wrapper.name);
  data["c_name"] = wrapper.c_name;
  data["function"] = wrapper.function;
  data["guard"] = wrapper.guard;
  data["since"] = wrapper.since;
  data["until"] = wrapper.until;
  data["deprecated"] = wrapper.deprecated;
  data["per_mode"] = wrapper.per_mode;
  data["returns_status"] = wrapper.returns_status;
  data["returns_value"] = !wrapper.arguments.empty() && wrapper.arguments.back().role == "returned";
  data["not_ready"] = wrapper.not_ready;
  data["released_by"] = wrapper.released_by;
  data["borrows"] = wrapper.borrows;
  data["allocates"] = allocates(wrapper);
  add_signature(wrapper, spelling, data);
  add_body(wrapper, spelling, data);
  return data;
}

}  // namespace

json group_data(const plan::Group& group, const Spelling& spelling) {
  json data;
  data["name"] = group.name;
  std::set<bool> modes;
  for (const auto& wrapper : group.wrappers) modes.insert(wrapper.per_mode);
  data["stream_modes"] = modes;
  json& wrappers = data["wrappers"] = json::array();
  for (const auto& wrapper : group.wrappers) wrappers.push_back(wrapper_data(wrapper, spelling));
  return data;
}

}  // namespace cubind::render
