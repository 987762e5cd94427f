// Owners: the types that release what a function has created.
#include <algorithm>
#include <set>

#include "ir/type_text.hpp"
#include "plan/steps.hpp"
#include "plan/wrappers/slot.hpp"
#include "support/text.hpp"

namespace cubind::plan {
namespace {

// The general rule: a handle that some function creates, and that exactly one function with a
// releasing verb takes as its only parameter.
std::vector<spec::OwnerNote> owners_by_rule(const Context& context) {
  std::map<std::string, Words> releases;
  Words created;
  std::set<std::string> symbols;
  for (const auto& [c_name, form] : context.functions) {
    const Words words = context.naming.stem(c_name);
    const auto& parameters = form.function->parameters;
    for (const auto& parameter : parameters) {
      const auto target = ir::pointee(parameter.type);
      const std::string held = ir::without_const(target.value_or(parameter.type));
      if (context.type_of(held).kind != Type::handle) continue;
      if (target && has_word(words, {"create"})) created.push_back(held);
      // A second name for one symbol is no second way to release.
      if (parameters.size() == 1 && has_word(words, {"destroy", "free"}) &&
          !has_word(releases[held], {c_name}) && symbols.insert(form.function->symbol).second) {
        releases[held].push_back(c_name);
      }
    }
  }
  std::vector<spec::OwnerNote> notes;
  for (const auto& [held, functions] : releases) {
    const bool is_taken = std::any_of(
        context.inputs.annotations.owners.begin(), context.inputs.annotations.owners.end(),
        [&, &names = functions](const auto& note) { return has_word(names, {note.release}); });
    if (functions.size() != 1 || is_taken || !has_word(created, {held})) continue;
    const std::string& handle = context.type_of(held).cpp;
    notes.push_back({"unique_" + handle.substr(handle.rfind(':') + 1), held, functions[0]});
  }
  return notes;
}

// Gives the release function's parameters their roles. False if they do not fit the note.
bool assign_roles(const Context& context, const spec::OwnerNote& note, Owner& owner) {
  const Type holds = context.type_of(note.holds);
  std::string released = note.holds;
  if (!note.member.empty()) {
    if (holds.kind != Type::record) return false;
    const auto& fields = holds.fields->fields;
    const auto field = std::find_if(fields.begin(), fields.end(),
                                    [&](const auto& known) { return known.name == note.member; });
    if (field == fields.end()) return false;
    released = field->type;
  }
  bool found = false;
  for (Argument& argument : owner.arguments) {
    const bool by_address = ir::pointee(argument.c_type) == released;
    if (!found && (by_address || ir::without_const(argument.c_type) == released)) {
      found = true;
      argument.role = by_address ? "held_in_place" : "held";
      argument.name = note.member.empty() ? "held" : "held." + note.member;
      set_value(context, argument, released);
    } else if (ir::pointee(argument.c_type)) {
      return false;
    } else {
      argument.role = "value";
      set_value(context, argument, argument.c_type);
    }
  }
  return !owner.arguments.empty();
}

void plan_owner(Context& context, const spec::OwnerNote& note) {
  const FunctionForm* release = context.function(note.release, context.all());
  if (release == nullptr) return context.report_gone(note.release, *note.source);
  Releases releases;
  for (auto [form, end] = context.functions.equal_range(note.release); form != end; ++form) {
    if (form->second.function == release->function) releases |= form->second.releases;
  }
  Argument held;
  set_value(context, held, note.holds);
  Owner owner{.guard = context.guard(releases),
              .holds = held.type,
              .member = note.member,
              .release = context.qualified("raw::" + release->name),
              .c_release = note.release,
              .per_mode = !release->function->per_thread_symbol.empty(),
              .zero_is_valid = note.zero_is_valid,
              .arguments = c_arguments(context, *release->function)};
  if (!assign_roles(context, note, owner)) {
    context.plan.findings.push_back({note.release, "cannot release a " + note.holds +
                                                       ", so the owner at " + note.source->place() +
                                                       " is not applied"});
    return;
  }
  owner.name = context.claim("", note.name, note.name, releases);
  context.owners[owner.name] = {note, &context};
  context.plan.owners.push_back(std::move(owner));
}

}  // namespace

void plan_owners(Context& context) {
  auto notes = owners_by_rule(context);
  const auto& noted = context.inputs.annotations.owners;
  notes.insert(notes.end(), noted.begin(), noted.end());
  std::stable_sort(notes.begin(), notes.end(),
                   [](const auto& left, const auto& right) { return left.name < right.name; });
  for (const auto& note : notes) plan_owner(context, note);
}

}  // namespace cubind::plan
