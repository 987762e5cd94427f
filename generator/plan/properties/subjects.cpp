// Gives each subject of a family its accessors and its share of the family's attributes.
#include "plan/properties/subjects.hpp"

#include <algorithm>
#include <set>

#include "ir/type_text.hpp"
#include "plan/properties/values.hpp"
#include "support/text.hpp"

namespace cubind::plan {
namespace {

class SubjectPlanner {
 public:
  SubjectPlanner(Context& context, const spec::FamilyNote& family, const spec::SubjectNote& note)
      : context_(context),
        family_(family),
        note_(note),
        releases_(releases_of_type(context, family.enumeration) &
                  releases_of_type(context, family.record)),
        subject_{.kind = note.kind, .name = note.name, .record = family.record, .via = note.via} {}

  /// Nothing, with a finding, where the note does not fit this major.
  std::optional<Subject> plan(const std::vector<Attribute>& attributes) {
    if (!plan_parts() || !plan_call(note_.get, subject_.get) ||
        !plan_call(note_.set, subject_.set)) {
      return std::nullopt;
    }
    if (note_.kind != "handle") {
      subject_.name = context_.claim("", "subject." + note_.name, note_.name, releases_);
    }
    subject_.tags = context_.claim("", "tags." + note_.tags, note_.tags, releases_);
    subject_.guard = context_.guard(releases_);
    for (const std::string ours : {"get", "set", "try_get", "try_set", "native"}) {
      context_.claim(subject_.name, "cubind's method " + ours, ours, releases_);
    }
    if (!subject_.via.empty()) {
      subject_.via = context_.claim(subject_.via_handle, "via." + note_.name, note_.via, releases_);
    }
    for (const auto& attribute : attributes) {
      if (attribute.note.omitted.empty()) add_property(attribute);
    }
    for (const auto& triple : family_.triples) add_triple(triple);
    return std::move(subject_);
  }

 private:
  bool misfit(const std::string& c_name, const std::string& why) {
    context_.report("the properties of " + note_.name,
                    "are left out: " + c_name + " " + why + ", unlike at " + note_.source.place());
    return false;
  }

  // Without the library's name; empty if the type is no handle.
  std::string handle_name(const std::string& c_type) const {
    const Type type = context_.type_of(c_type);
    return type.kind == Type::handle ? type.cpp.substr(type.cpp.rfind(':') + 1) : "";
  }

  bool plan_parts() {
    if (note_.kind == "handle") {
      subject_.name = handle_name(note_.name);
      return !subject_.name.empty() || misfit(note_.name, "is no handle");
    }
    for (const auto& part : note_.parts) {
      const Type type = context_.type_of(part.type);
      if (type.kind == Type::unknown) {
        context_.report_gone(part.type, note_.source);
        return false;
      }
      releases_ &= releases_of_type(context_, part.type);
      subject_.parts.push_back(
          {part.name, type.cpp.empty() ? ir::declare(part.type, "") : type.cpp});
    }
    if (note_.via.empty()) return true;
    subject_.via_handle = handle_name(note_.parts[0].type);
    return !subject_.via_handle.empty() || misfit(note_.parts[0].type, "is no handle");
  }

  // Says what the parameter is given; false if it cannot take that.
  bool plan_argument(const std::string& given, const std::string& c_type, Call& call) const {
    const auto target = ir::pointee(c_type);
    const Type type = context_.type_of(target.value_or(c_type));
    CallArgument& argument = call.arguments.emplace_back(
        CallArgument{given, given, ir::declare(c_type, ""), target.has_value(), given == "self"});
    if (given == "id") return !target && type.cpp == context_.type_of(family_.enumeration).cpp;
    if (given == "size") return type.kind == Type::integer;
    if (given == "value") {
      call.takes_record = type.kind == Type::record;
      if (type.kind == Type::integer) call.storage = ir::without_const(target.value_or(c_type));
      return call.takes_record ? target && type.fields == context_.type_of(family_.record).fields
                               : type.kind == Type::integer || type.kind == Type::nothing;
    }
    std::string held = note_.name;
    for (const auto& part : note_.parts) {
      if (part.name != given) continue;
      held = part.type;
      argument.role = "part";
      argument.is_handle = !handle_name(held).empty();
    }
    // A handle that specs/ makes of a plain type is named by no C type.
    return held == c_type || held == handle_name(held);
  }

  bool plan_call(const spec::CallNote& note, Call& call) {
    if (note.function.empty()) return true;
    const FunctionForm* form = context_.function(note.function, context_.all());
    if (form == nullptr) {
      context_.report_gone(note.function, note_.source);
      return false;
    }
    const auto& parameters = form->function->parameters;
    if (parameters.size() != note.arguments.size()) {
      return misfit(note.function, "has " + std::to_string(parameters.size()) + " parameters");
    }
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      if (!plan_argument(note.arguments[index], parameters[index].type, call)) {
        return misfit(note.function, "takes a " + parameters[index].type.spelling() + " for " +
                                         note.arguments[index]);
      }
    }
    call.function = form->name;
    call.c_name = note.function;
    subject_.per_mode = subject_.per_mode || !form->function->per_thread_symbol.empty();
    Releases declared;
    for (const auto& [function, range] : context_.inputs.history.functions) {
      if (function.name != note.function) continue;
      declared |= context_.releases(range);
      if (&note == &note_.set) settable_.insert(function.lists.begin(), function.lists.end());
    }
    releases_ &= declared;
    return true;
  }

  bool is_writable(const Attribute& attribute) const {
    if (note_.kind == "builder") return true;
    if (note_.set.function.empty() || !attribute.has_id) return false;
    return subject_.set.takes_record || attribute.note.writable ||
           settable_.contains(attribute.c_name);
  }

  void add_property(const Attribute& attribute) {
    const Releases releases = attribute.releases & releases_;
    const bool readable = !note_.get.function.empty();
    const bool writable = is_writable(attribute);
    if (releases.none() || (!readable && !writable)) return;
    if (!note_.only.empty() &&
        std::none_of(note_.only.begin(), note_.only.end(),
                     [&](const auto& pattern) { return matches(pattern, attribute.c_name); })) {
      subject_.omissions.push_back({attribute.c_name, note_.reason});
      return;
    }
    auto property = typed_property(context_, family_, attribute,
                                   (readable ? subject_.get : subject_.set).storage);
    if (!property) return;
    property->name = context_.claim(subject_.name, subject_.name + "." + attribute.c_name,
                                    property->name, releases);
    property->guard = context_.guard(releases, releases_);
    property->readable = readable;
    property->writable = writable;
    property->fixed = attribute.note.fixed;
    if (property->fixed.empty()) {
      property->fixed = writable || family_.fixed.empty() ? "run_time" : family_.fixed;
    }
    const std::string& type = property->type.empty() ? property->kind : property->type;
    const std::string scope = context_.qualified(subject_.name) + "::";
    auto& signatures = context_.published.signatures;
    if (readable) signatures.insert(type + " " + scope + property->name + "()");
    if (writable) signatures.insert(scope + property->name + " takes " + type);
    subject_.properties.push_back(std::move(*property));
  }

  void add_triple(const spec::TripleNote& note) {
    Triple triple{note.name, {}};
    for (const auto& c_name : note.attributes) {
      for (const auto& property : subject_.properties) {
        if (property.c_name == c_name && property.writable && property.guard == "1") {
          triple.properties.push_back(property.name);
        }
      }
    }
    if (triple.properties.size() != note.attributes.size()) {
      subject_.omissions.push_back({note.name, "One of its three attributes cannot be set."});
      return;
    }
    triple.name =
        context_.claim(subject_.name, subject_.name + "." + note.name, note.name, releases_);
    subject_.triples.push_back(std::move(triple));
  }

  Context& context_;
  const spec::FamilyNote& family_;
  const spec::SubjectNote& note_;
  Releases releases_;
  Subject subject_;
  std::set<std::string> settable_;  // What the setter's comment lists, in any release.
};

bool is_typed(const Family& family, const std::string& c_name) {
  return std::any_of(family.subjects.begin(), family.subjects.end(), [&](const auto& subject) {
    return std::any_of(subject.properties.begin(), subject.properties.end(),
                       [&](const auto& property) { return property.c_name == c_name; });
  });
}

void plan_family(Context& context, const spec::FamilyNote& note, Properties& planned) {
  for (const auto& c_type : {note.enumeration, note.record}) {
    if (!c_type.empty() && !context.types.contains(c_type)) {
      return context.report_gone(c_type, note.source);
    }
  }
  const auto attributes = gather_attributes(context, note);
  Family family{.title = note.title,
                .c_name = note.enumeration.empty() ? note.record : note.enumeration,
                .attributes = static_cast<int>(attributes.size())};
  for (const auto& subject_note : note.subjects) {
    auto subject = SubjectPlanner(context, note, subject_note).plan(attributes);
    if (subject) family.subjects.push_back(std::move(*subject));
  }
  for (const auto& attribute : attributes) {
    if (is_typed(family, attribute.c_name)) {
      ++family.typed;
    } else if (!attribute.note.omitted.empty()) {
      family.omissions.push_back({attribute.c_name, attribute.note.omitted});
    } else {
      family.omissions.push_back({attribute.c_name, "Its width or its accessor is unknown."});
    }
  }
  planned.families.push_back(std::move(family));
}

}  // namespace

Properties plan_properties(Context& context, const spec::PropertySpec& spec) {
  if (!spec.source) return {};
  const FunctionForm* version = context.function(spec.driver_version, context.all());
  if (version == nullptr) {
    context.report_gone(spec.driver_version, *spec.source);
    return {};
  }
  Properties planned{version->name, spec.compiled_in_status, {}};
  for (const auto& family : spec.families) plan_family(context, family, planned);
  return planned;
}

}  // namespace cubind::plan
