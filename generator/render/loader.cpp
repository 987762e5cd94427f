#include "render/loader.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "ir/type_text.hpp"
#include "render/layout.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace cubind::render {
namespace {

using nlohmann::json;

// Templates cannot recurse, so a member that is defined in place becomes a line that opens it, the
// lines of its members, and a line that closes it.
void add_lines(const std::vector<ir::Field>& fields, const std::string& indent, json& lines) {
  for (const auto& field : fields) {
    json line;
    line["indent"] = indent;
    line["align"] = field.align;
    if (field.fields.empty()) {
      line["kind"] = "member";
      line["text"] = ir::declare(field.type, field.name);
      line["bits"] = field.bit_width;
      lines.push_back(std::move(line));
      continue;
    }
    const auto suffix = std::min(field.type.spelling().find('['), field.type.spelling().size());
    line["kind"] = "open";
    line["text"] = std::string(trim(field.type.spelling().substr(0, suffix) + " " + field.tag));
    lines.push_back(line);
    add_lines(field.fields, indent + "  ", lines);
    line["kind"] = "close";
    line["text"] = field.name + field.type.spelling().substr(suffix);
    line["align"] = 0;
    lines.push_back(std::move(line));
  }
}

void add_offsets(const std::vector<ir::Field>& fields, const std::string& path, std::int64_t start,
                 json& offsets) {
  for (const auto& field : fields) {
    if (field.bit_width != 0) continue;
    std::string inner = path;
    if (!field.name.empty()) {
      json& offset = offsets.emplace_back();
      offset["path"] = path + field.name;
      offset["bytes"] = start + field.offset;
      inner += field.name + ".";
    }
    if (!field.type.spelling().ends_with(']'))
      add_offsets(field.fields, inner, start + field.offset, offsets);
  }
}

json record_data(const ir::Record& record, const plan::Loader& loader) {
  const auto shared = loader.shared_types.find(record.name);
  json data;
  data["name"] = record.name;
  data["tag"] = record.tag.empty() ? record.name : record.tag;
  data["keyword"] = record.is_union ? "union" : "struct";
  data["opaque"] = record.opaque;
  data["size"] = record.size;
  data["align"] = record.align;
  data["guard"] = shared == loader.shared_types.end() ? "" : shared->second;
  add_lines(record.fields, "  ", data["lines"] = json::array());
  add_offsets(record.fields, "", 0, data["offsets"] = json::array());
  return data;
}

json enum_data(const ir::Enum& type) {
  json data;
  data["name"] = type.name;
  data["tag"] = type.tag;
  data["underlying"] = type.underlying.spelling();
  json& enumerators = data["enumerators"] = json::array();
  for (const auto& enumerator : type.enumerators) {
    json& item = enumerators.emplace_back();
    item["name"] = enumerator.name;
    item["value"] = enumerator.value;
  }
  return data;
}

json constant_data(const plan::LoaderConstant& planned) {
  const ir::Constant& constant = planned.constant;
  json data;
  data["name"] = planned.name;
  data["c_name"] = constant.name;
  data["type"] = ir::declare(constant.type, "");
  data["value"] = planned.is_text ? quoted_json(constant.value) : constant.value;
  data["is_pointer"] = planned.is_pointer;
  data["is_plain"] = planned.is_text || constant.type == "int";
  data["is_unsigned"] = constant.type == "unsigned int";
  return data;
}

json function_data(const plan::LoaderFunction& planned) {
  const ir::Function& function = planned.chosen.function;
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (const auto& parameter : function.parameters) {
    arguments.push_back(parameter.name.empty() ? "argument" + std::to_string(arguments.size() + 1)
                                               : parameter.name);
    parameters.push_back(ir::declare(parameter.type, arguments.back()));
  }
  json data;
  data["name"] = planned.name;
  data["listed"] = planned.chosen.listed;
  data["symbol"] = function.symbol;
  data["per_thread_symbol"] = function.per_thread_symbol;
  data["per_mode"] = !function.per_thread_symbol.empty();
  data["file"] = planned.file;
  data["since"] = function.abi_version != 0 ? ir::Release::from_number(function.abi_version).text()
                                            : planned.chosen.since.text();
  data["older"] = planned.chosen.older ? planned.chosen.older->text() : "";
  data["deprecated"] = function.deprecated;
  data["returns"] = ir::declare(function.returns, "");
  data["returns_text"] = function.returns == "const char *";
  data["parameters"] = join(parameters, ", ");
  data["arguments"] = join(arguments, ", ");
  return data;
}

// C defines each symbol once, however many listed names lead to it.
json symbols_data(const json& functions) {
  json symbols = json::array();
  std::set<std::string> seen{""};
  for (const auto& function : functions) {
    for (const char* key : {"symbol", "per_thread_symbol"}) {
      if (!seen.insert(function[key].get<std::string>()).second) continue;
      symbols.emplace_back(function)["symbol"] = function[key];
    }
  }
  return symbols;
}

template <class Item, class Convert>
json list_data(const std::vector<Item>& items, Convert convert) {
  json list = json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

json library_data(const plan::LoaderLibrary& library, const plan::Loader& loader, bool drop_in) {
  json data;
  data["name"] = library.name;
  data["include_guard"] = library.include_guard;
  data["is_main"] = library.is_main;
  data["enums"] = list_data(library.enums, enum_data);
  data["constants"] = list_data(library.constants, constant_data);
  data["functions"] = list_data(library.functions, function_data);
  data["records"] =
      list_data(library.records, [&](const auto& record) { return record_data(record, loader); });
  data["typedefs"] = list_data(library.typedefs, [](const ir::Typedef& alias) {
    json item;
    item["name"] = alias.name;
    item["type"] = ir::declare(alias.type, "");
    item["declaration"] = ir::declare(alias.type, alias.name);
    return item;
  });
  json& modes = data["stream_modes"] = json::array({false});
  for (const auto& function : data["functions"]) {
    if (function["per_mode"].get<bool>() && modes.size() == 1) modes.push_back(true);
  }
  if (!drop_in) return data;
  data["symbols"] = symbols_data(data["functions"]);
  data["renames"] = list_data(library.renames, [](const plan::LoaderRename& rename) {
    json item;
    item["name"] = rename.name;
    item["symbol"] = rename.symbol;
    item["per_thread_symbol"] = rename.per_thread_symbol;
    return item;
  });
  return data;
}

json file_data(const plan::LoaderFile& file) {
  json data;
  data["library"] = file.library;
  data["linux_names"] = file.linux_names;
  data["windows_names"] = file.windows_names;
  data["system"] = file.system;
  data["missing_library"] = file.missing_library;
  data["missing_function"] = file.missing_function;
  data["oldest"] = file.oldest.text();
  data["needed_by"] = file.needed_by;
  return data;
}

}  // namespace

Files render_loader(const Engine& engine, const plan::Loader& loader, bool drop_in) {
  json data;
  data["name"] = loader.name;
  data["major"] = loader.release.major;
  data["release"] = loader.release.text();
  data["per_thread_macro"] = loader.per_thread_macro;
  data["files"] = list_data(loader.files, file_data);
  data["libraries"] = list_data(loader.libraries, [&](const auto& library) {
    return library_data(library, loader, drop_in);
  });
  std::size_t count = 0;
  for (const auto& library : loader.libraries) count += library.functions.size();
  data["function_count"] = count;

  // Text that the C and the C++ share.
  for (const std::string part : {"banner", "includes", "resolve"}) {
    data[part] = std::string(trim(engine.expand("loader/parts/" + part, data)));
  }
  Files files;
  for (const std::string suffix : {drop_in ? ".h" : ".hpp", drop_in ? ".c" : ".cpp"}) {
    files[loader.name + suffix] = lay_out(engine.expand("loader/{name}" + suffix, data));
  }
  return files;
}

}  // namespace cubind::render
