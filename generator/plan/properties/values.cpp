#include "plan/properties/values.hpp"

#include <algorithm>

#include "ir/type_text.hpp"
#include "support/text.hpp"

namespace cubind::plan {
namespace {

struct Member {
  std::string name;
  std::string type;  // Empty where it is defined in place.
  Releases releases;
};

void add_members(const std::vector<ir::Field>& fields, Releases releases,
                 std::vector<Member>& members) {
  for (const auto& field : fields) {
    if (field.name.empty()) {
      add_members(field.fields, releases, members);
      continue;
    }
    auto known = std::find_if(members.begin(), members.end(),
                              [&](const auto& other) { return other.name == field.name; });
    if (known == members.end()) known = members.insert(known, {field.name});
    known->type = field.fields.empty() ? field.type : "";
    known->releases |= releases;
  }
}

std::vector<Member> members_of(const Context& context, const std::string& record) {
  std::vector<Member> members;
  for (const auto& [declaration, range] : context.inputs.history.records) {
    if (declaration.name == record) {
      add_members(declaration.fields, context.releases(range), members);
    }
  }
  return members;
}

std::string snake_case(const Context& context, const std::string& c_name) {
  return escaped(join(context.naming.words(c_name), "_"));
}

std::vector<Attribute> enumerators_of(const Context& context, const spec::FamilyNote& family) {
  std::map<std::string, Attribute> found;
  for (const auto& [declaration, range] : context.inputs.history.enums) {
    if (declaration.name != family.enumeration) continue;
    for (const auto& enumerator : declaration.enumerators) {
      Attribute& attribute = found[enumerator.name];
      attribute.c_name = enumerator.name;
      attribute.value = enumerator.value;
      attribute.deprecated = enumerator.deprecated;
      attribute.releases |= context.releases(range);
      attribute.note.add({.storage = enumerator.value_type, .member = enumerator.value_member});
    }
  }
  std::vector<Attribute> attributes;
  for (const auto& planned : context.plan.enums) {
    if (planned.c_name.empty() || planned.c_name != family.enumeration) continue;
    for (const auto& enumerator : planned.enumerators) {
      if (!found.contains(enumerator.c_name)) continue;
      Attribute& attribute = attributes.emplace_back(found[enumerator.c_name]);
      const bool drops = enumerator.name.starts_with(family.drop);
      attribute.note.name = escaped(enumerator.name.substr(drops ? family.drop.size() : 0));
    }
  }
  return attributes;
}

bool any_matches(const std::vector<std::string>& patterns, const std::string& name) {
  return std::any_of(patterns.begin(), patterns.end(),
                     [&](const auto& pattern) { return matches(pattern, name); });
}

void apply_exceptions(const spec::FamilyNote& family, Attribute& attribute) {
  for (const auto& exception : family.exceptions) {
    if (any_matches(exception.patterns, attribute.c_name)) attribute.note.add(exception.says);
  }
}

// Ties each enumerator to its member, and adds the members of a struct that are left over.
void join_members(Context& context, const spec::FamilyNote& family,
                  std::vector<Attribute>& attributes) {
  const ir::Record* record = context.type_of(family.record).fields;
  for (const auto& member : members_of(context, family.record)) {
    const std::string name = snake_case(context, member.name);
    bool is_taken = false;
    for (auto& attribute : attributes) {
      spec::AttributeNote& note = attribute.note;
      if (note.member.empty() ? note.name != name : note.member != member.name) continue;
      note.member = member.name;
      attribute.releases &= member.releases;
      is_taken = true;
    }
    if (is_taken || record == nullptr || record->is_union) continue;
    Attribute& added =
        attributes.emplace_back(Attribute{.c_name = family.record + "." + member.name,
                                          .has_id = false,
                                          .releases = member.releases,
                                          .note = {.name = name, .member = member.name}});
    context.published.names[added.c_name] = name;
    apply_exceptions(family, added);
  }
}

void mark_aliases(std::vector<Attribute>& attributes) {
  std::map<std::int64_t, const Attribute*> first_with;
  for (const bool deprecated : {false, true}) {
    for (auto& attribute : attributes) {
      if (attribute.deprecated != deprecated || !attribute.note.omitted.empty()) continue;
      const Attribute* first = first_with.emplace(attribute.value, &attribute).first->second;
      if (first != &attribute && (attribute.releases & ~first->releases).none()) {
        attribute.note.omitted = "Another name for " + first->c_name + ".";
      }
    }
  }
}

// Fills in the kind and the C++ type; false if the C type is none that a property can have.
bool classify(const Context& context, const std::string& c_type, Property& property) {
  const Type type = context.type_of(c_type);
  property.type = type.cpp.empty() ? ir::declare(c_type, "") : type.cpp;
  switch (type.kind) {
    case Type::integer:
      property.kind = c_type == "bool" ? "boolean" : c_type == "size_t" ? "size" : "integer";
      return true;
    case Type::enumeration:
      property.kind = type.is_flags ? "flags" : "enumeration";
      return true;
    case Type::floating:
      property.kind = "floating";
      return true;
    case Type::handle:
      property.kind = "handle";
      return true;
    case Type::record:
      property.kind = "record";
      return true;
    case Type::pointer:
      property.kind = "pointer";
      return true;
    default:
      return false;
  }
}

bool classify_noted(const Context& context, const Attribute& attribute, Property& property) {
  const spec::AttributeNote& note = attribute.note;
  if (has_word({note.type}, {"text", "list", "dimensions"})) {
    property.kind = note.type;
    property.type.clear();
    return note.type != "list" || !note.until.empty();
  }
  const bool exists = (attribute.releases & ~releases_of_type(context, note.type)).none();
  if (!exists || !classify(context, note.type, property)) return false;
  if (note.flags && property.kind == "enumeration") property.kind = "flags";
  return true;
}

void report_unknown_width(Context& context, const spec::FamilyNote& family,
                          const Attribute& attribute) {
  const char* missing = family.record.empty() ? R"("storage": "C_TYPE")" : R"("member": "NAME")";
  context.report(
      "the property " + attribute.c_name,
      "has a value of unknown width, so it gets no accessor; add an exception to the "
      "family \"" +
          family.title + "\" in specs/properties/" + context.plan.name + ".json",
      R"({ "attributes": [")" + attribute.c_name + "\"], " + missing + R"(, "reason": "..." })");
}

}  // namespace

Releases releases_of_type(const Context& context, const std::string& c_type) {
  Releases found;
  const auto search = [&](const auto& entries) {
    for (const auto& [declaration, range] : entries) {
      if (declaration.name == c_type) found |= context.releases(range);
    }
  };
  search(context.inputs.history.enums);
  search(context.inputs.history.records);
  search(context.inputs.history.typedefs);
  return found.any() ? found : context.all();
}

std::vector<Attribute> gather_attributes(Context& context, const spec::FamilyNote& family) {
  auto attributes = enumerators_of(context, family);
  for (auto& attribute : attributes) apply_exceptions(family, attribute);
  mark_aliases(attributes);
  join_members(context, family, attributes);

  const auto report_unused = [&](const std::vector<std::string>& patterns, const Node& note) {
    for (const auto& pattern : patterns) {
      if (std::none_of(attributes.begin(), attributes.end(),
                       [&](const auto& found) { return matches(pattern, found.c_name); })) {
        context.report_gone(pattern, note);
      }
    }
  };
  for (const auto& note : family.exceptions) report_unused(note.patterns, note.source);
  for (const auto& note : family.subjects) report_unused(note.only, note.source);
  for (const auto& note : family.triples) report_unused(note.attributes, family.source);
  return attributes;
}

std::optional<Property> typed_property(Context& context, const spec::FamilyNote& family,
                                       const Attribute& attribute, const std::string& storage) {
  const spec::AttributeNote& note = attribute.note;
  const ir::Release since = context.since(attribute.releases);
  Property property{.name = note.name,
                    .c_name = attribute.c_name,
                    .since = since.text(),
                    .since_version = since.number(),
                    .has_id = attribute.has_id,
                    .deprecated = attribute.deprecated,
                    .storage = storage.empty() ? note.storage : storage,
                    .until = note.until,
                    .other_route = note.other_route,
                    .wins = note.wins.empty() ? "only_route" : note.wins};
  if (!family.record.empty()) {
    property.storage.clear();
    for (const auto& member : members_of(context, family.record)) {
      if (member.name != note.member) continue;
      property.member = member.name;
      property.storage = member.type;
    }
  }
  if (!property.member.empty() && property.storage.empty()) {
    property.kind = "record";
  } else if (!classify(context, property.storage, property) &&
             (note.type != "text" || !property.storage.starts_with("char["))) {
    report_unknown_width(context, family, attribute);
    return std::nullopt;
  }
  if (Property retyped = property; !note.type.empty()) {
    if (classify_noted(context, attribute, retyped)) return retyped;
    context.report("the property " + attribute.c_name,
                   "cannot have the type " + note.type + " in every release of CUDA " +
                       std::to_string(context.plan.major) +
                       ", so that exception in the family at " + family.source.place() +
                       " is not applied");
  }
  return property;
}

}  // namespace cubind::plan
