#include "render/property_data.hpp"

#include "ir/type_text.hpp"
#include "plan/names/snake_case.hpp"
#include "render/data.hpp"

namespace cubind::plan {

CUBIND_EXPOSE(Property, name, c_name, guard, since, since_version, has_id, deprecated, readable,
              writable, kind, type, storage, member, until, fixed, other_route, wins)
CUBIND_EXPOSE(CallArgument, role, name, c_type, is_pointer, is_handle)
CUBIND_EXPOSE(Call, function, c_name, storage, takes_record, arguments)
CUBIND_EXPOSE(Part, name, type)
CUBIND_EXPOSE(Triple, name, properties)
CUBIND_EXPOSE(Subject, kind, name, tags, guard, record, per_mode, parts, via, via_handle, get, set,
              properties, triples)

}  // namespace cubind::plan

namespace cubind::render {
namespace {

using nlohmann::json;

json omission_data(const std::vector<plan::Omission>& omissions) {
  json data = json::array();
  for (const auto& [name, reason] : omissions) {
    data.push_back(json::object({{"name", name}, {"reason", reason}}));
  }
  return data;
}

// The names of cubind/property.hpp for the types that C has no name for.
void spell_types(const plan::Subject& subject, const plan::Property& property, json& data) {
  const std::string storage = property.storage.empty()
                                  ? "decltype(" + subject.record + "::" + property.member + ")"
                                  : ir::declare(property.storage, "");
  data["storage"] = storage;
  if (property.kind == "text") {
    data["type"] = "std::string";
  } else if (property.kind == "list") {
    data["type"] = "std::vector<" + storage + ">";
  } else if (property.kind == "dimensions") {
    data["type"] = "cubind::dimensions";
  } else if (property.type.empty()) {
    data["type"] = storage;
  }
  const bool is_scalar = !has_word({property.kind}, {"text", "list"});
  const std::string type = data["type"];
  data["is_scalar"] = is_scalar;
  data["parameter"] = is_scalar && property.kind != "record" ? type : "const " + type + "&";
}

json subject_data(const plan::Subject& subject) {
  json data = subject;
  data["omissions"] = omission_data(subject.omissions);
  for (std::size_t index = 0; index < subject.properties.size(); ++index) {
    spell_types(subject, subject.properties[index], data["properties"][index]);
  }
  json& calls = data["calls"] = json::array();
  for (const char* way : {"get", "set"}) {
    if (data[way]["function"] == "") continue;
    calls.push_back(data[way]);
    calls.back()["writes"] = way == std::string("set");
  }
  return data;
}

}  // namespace

void add_property_data(const plan::Properties& properties, json& library) {
  json& data = library["properties"];
  data["any"] = !properties.families.empty();
  data["driver_version"] = properties.driver_version;
  data["compiled_in_status"] = properties.compiled_in_status;
  json& families = data["families"] = json::array();
  json& subjects = data["subjects"] = json::array();
  for (const auto& family : properties.families) {
    families.push_back(json::object({{"title", family.title},
                                     {"c_name", family.c_name},
                                     {"attributes", family.attributes},
                                     {"typed", family.typed},
                                     {"omissions", omission_data(family.omissions)}}));
    for (const auto& subject : family.subjects) {
      subjects.push_back(subject_data(subject));
      subjects.back()["family"] = family.title;
    }
  }
  for (auto& handle : library["handles"]) {
    handle["subjects"] = handle["views"] = json::array();
    for (const auto& subject : subjects) {
      if (subject["name"] == handle["name"]) handle["subjects"].push_back(subject);
      if (subject["via_handle"] == handle["name"]) handle["views"].push_back(subject);
    }
  }
}

}  // namespace cubind::render
