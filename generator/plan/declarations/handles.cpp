// Typed references: one for each pointer to an opaque struct, and those that specs/ adds.
#include <algorithm>
#include <set>

#include "ir/type_text.hpp"
#include "plan/steps.hpp"

namespace cubind::plan {
namespace {

Handle noted_handle(const spec::HandleNote& note, bool is_opaque_pointer) {
  const auto has = [&](std::string_view trait) { return has_word(note.traits, {trait}); };
  return {.name = note.name,
          .c_type = note.type,
          .kind = is_opaque_pointer ? "" : note.name,
          .is_implicit = is_opaque_pointer || has("index") || has("entry_point"),
          .is_nullable = !has("index") && !has("zero_is_valid"),
          .is_address = has("address"),
          .is_index = has("index"),
          .is_stream = has("stream"),
          .is_entry_point = has("entry_point")};
}

void add(Context& context, Handle handle, const std::string& key, Releases releases) {
  handle.name = context.claim("", key, handle.name, releases);
  handle.guard = context.guard(releases);
  context.types[key] = {Type::handle, context.qualified(handle.name)};
  context.plan.handles.push_back(std::move(handle));
}

}  // namespace

void plan_handles(Context& context) {
  struct Alias {
    std::string opaque;  // The struct that it points to; empty if it is no such pointer.
    bool to_const = false;
    Releases releases;
  };
  std::set<std::string> opaque_records;
  for (const auto& entry : context.inputs.history.records) {
    if (entry.declaration.opaque) opaque_records.insert(entry.declaration.name);
  }
  std::map<std::string, Alias> aliases;
  for (const auto& [declaration, range] : context.inputs.history.typedefs) {
    Alias& alias = aliases[declaration.name];
    alias.releases |= context.releases(range);
    const auto target = ir::pointee(declaration.type);
    if (!target || !opaque_records.contains(ir::without_const(*target))) continue;
    alias.opaque = ir::without_const(*target);
    alias.to_const = ir::is_const(*target);
  }

  for (const auto& note : context.inputs.annotations.handles) {
    if (!note.parameters.empty()) {
      add(context, noted_handle(note, false), note.name, context.all());
    } else if (const auto alias = aliases.find(note.type); alias != aliases.end()) {
      add(context, noted_handle(note, !alias->second.opaque.empty()), note.type,
          alias->second.releases);
    } else {
      context.report_gone(note.type, note.source);
    }
  }

  // A typedef that only adds const shares the handle of the one that does not.
  std::map<std::string, Type> by_struct;
  for (const bool to_const : {false, true}) {
    for (const auto& [c_name, alias] : aliases) {
      if (alias.opaque.empty() || alias.to_const != to_const) continue;
      if (to_const && by_struct.contains(alias.opaque))
        context.types[c_name] = by_struct[alias.opaque];
      if (!context.types.contains(c_name)) {
        add(context, {.name = context.naming.type(c_name), .c_type = c_name, .is_implicit = true},
            c_name, alias.releases);
      }
      by_struct.emplace(alias.opaque, context.types[c_name]);
    }
  }
  std::sort(context.plan.handles.begin(), context.plan.handles.end(),
            [](const auto& left, const auto& right) {
              return std::tie(left.name, left.c_type) < std::tie(right.name, right.c_type);
            });
}

}  // namespace cubind::plan
