// Changes to the layout of structs and unions, down through those that are defined in place.
#include "history/diff/sides.hpp"
#include "support/text.hpp"

namespace cubind::history {
namespace {

/// A field that a program can name, with its place in the whole record.
struct Member {
  std::string path;
  std::int64_t offset;
  const ir::Field* field;

  std::string place() const {
    const std::string bits =
        "." + std::to_string(field->bit_offset) + ":" + std::to_string(field->bit_width);
    return std::to_string(offset) + (field->bit_width != 0 ? bits : "");
  }
  std::int64_t first_bit() const { return 8 * offset + field->bit_offset; }
  std::int64_t end_bit() const {
    return first_bit() + (field->bit_width != 0 ? field->bit_width : 8 * field->size);
  }
  bool overlaps(const Member& other) const {
    return first_bit() < other.end_bit() && other.first_bit() < end_bit();
  }
};
using Members = std::vector<Member>;

// Such bytes are there to be taken, and a program only zeroes them.
bool is_reserved(const std::string& name) {
  const auto words = words_of_name(name);
  if (name.starts_with('_') || words.empty()) return true;
  return std::all_of(words.begin(), words.end(), [](const auto& word) {
    return word == "reserved" || word == "pad" || word == "padding" || word == "unused";
  });
}

void flatten(const std::vector<ir::Field>& fields, const std::string& prefix, std::int64_t start,
             Members& members) {
  for (const auto& field : fields) {
    const bool is_anonymous = field.name.empty() && !field.fields.empty();
    if (!is_anonymous && is_reserved(field.name)) continue;
    const std::int64_t offset = start + field.offset;
    if (field.fields.empty() || field.type.kind() == ir::Type::Kind::array) {
      members.push_back({prefix + field.name, offset, &field});
    }
    flatten(field.fields, is_anonymous ? prefix : prefix + field.name + ".", offset, members);
  }
}

Members members_of(const ir::Record& record) {
  Members members;
  flatten(record.fields, "", 0, members);
  return members;
}

const Member* at_path(const Members& members, const std::string& path) {
  const auto found = std::find_if(members.begin(), members.end(),
                                  [&](const Member& member) { return member.path == path; });
  return found == members.end() ? nullptr : &*found;
}

void compare_member(const Comparison& sides, const Member& was, const Member& now,
                    std::vector<Detail>& details) {
  if (was.place() != now.place()) {
    details.push_back({Impact::silent, was.path, "offset", was.place(), now.place()});
  }
  const Relation types = sides.relate(was.field->type, now.field->type);
  if (!types.same) {
    const Impact to_source = types.accepts ? Impact::compatible : Impact::source;
    details.push_back({types.same_bytes ? to_source : Impact::silent, was.path, "type",
                       was.field->type.spelling(), now.field->type.spelling()});
  } else if (was.field->size != now.field->size) {
    // A record answers for its own growth, but in an array it moves the elements after the first.
    const bool is_record =
        sides.after.record(sides.after.canonical(now.field->type).name()) != nullptr;
    details.push_back({is_record ? Impact::compatible : Impact::silent, was.path, "size",
                       std::to_string(was.field->size), std::to_string(now.field->size)});
  }
}

std::vector<Detail> compare_members(const Comparison& sides, const Members& old_members,
                                    const Members& new_members) {
  Members added;
  std::copy_if(new_members.begin(), new_members.end(), std::back_inserter(added),
               [&](const Member& now) { return at_path(old_members, now.path) == nullptr; });
  std::vector<Detail> details;
  for (const auto& was : old_members) {
    if (const auto* now = at_path(new_members, was.path)) {
      compare_member(sides, was, *now, details);
      continue;
    }
    const auto heir = std::find_if(added.begin(), added.end(),
                                   [&](const Member& now) { return now.overlaps(was); });
    if (heir == added.end()) {
      details.push_back({Impact::source, was.path, "removed"});
    } else if (heir->place() == was.place() &&
               sides.relate(was.field->type, heir->field->type).same_bytes) {
      details.push_back({Impact::source, was.path, "name", was.path, heir->path});
      added.erase(heir);
    } else {
      details.push_back({Impact::silent, was.path, "removed", "", "", "its bytes are reused"});
    }
  }
  for (const auto& now : added) {
    details.push_back({Impact::addition, now.path, "added", "", "", "at " + now.place()});
  }
  return details;
}

// Whether the library meets this record only inside others, which then answer for its size.
bool is_only_embedded(const Types& types, const std::string& name) {
  const auto mentions = [&](const ir::Type& type) {
    return has_word(types.canonical(type).names(), {name});
  };
  for (const auto& function : types.library().functions) {
    if (mentions(function.returns)) return false;
    for (const auto& parameter : function.parameters) {
      if (mentions(parameter.type)) return false;
    }
  }
  for (const auto& alias : types.library().typedefs) {
    const bool is_callback = alias.type.kind() != ir::Type::Kind::named && !alias.type.pointee();
    if (is_callback && mentions(alias.type)) return false;
  }
  bool is_embedded = false;
  for (const auto& record : types.library().records) {
    for (const auto& member : members_of(record)) {
      if (!mentions(member.field->type)) continue;
      if (types.canonical(member.field->type).kind() != ir::Type::Kind::named) return false;
      is_embedded = true;
    }
  }
  return is_embedded;
}

// A struct that opens with its version tells the library which layout the caller has.
bool keeps_old_version(const Comparison& sides, const ir::Record& was) {
  if (was.fields.empty() || was.fields[0].name != "version") return false;
  const std::string stem = was.name.substr(0, was.name.rfind('_'));
  const auto& records = sides.after.library().records;
  return std::any_of(records.begin(), records.end(), [&](const ir::Record& other) {
    return other.name != was.name && other.name.starts_with(stem) && other.fields == was.fields;
  });
}

std::vector<Detail> compare(const Comparison& sides, const ir::Record& was, const ir::Record& now) {
  if (was.opaque != now.opaque) {
    return {now.opaque ? Detail{Impact::source, "", "no longer defined"}
                       : Detail{Impact::addition, "", "defined"}};
  }
  std::vector<Detail> details;
  if (was.size != now.size) {
    const bool has_room = was.size < now.size && is_only_embedded(sides.before, was.name);
    details.push_back({has_room ? Impact::compatible : Impact::silent, "", "size",
                       std::to_string(was.size), std::to_string(now.size),
                       has_room ? "only ever inside another record" : ""});
  }
  if (was.align != now.align) {
    details.push_back({was.align < now.align ? Impact::silent : Impact::compatible, "", "alignment",
                       std::to_string(was.align), std::to_string(now.align)});
  }
  for (auto& detail : compare_members(sides, members_of(was), members_of(now))) {
    details.push_back(std::move(detail));
  }
  for (auto& detail : details) {
    if (detail.impact != Impact::silent || !keeps_old_version(sides, was)) continue;
    detail.impact = detail.aspect == "removed" ? Impact::source : Impact::compatible;
    detail.note = "the struct carries its version, and the old one is still declared";
  }
  if (was.name == now.name && was.tag != now.tag) {
    details.push_back({Impact::compatible, "", "tag", was.tag, now.tag});
  }
  return details;
}

const ir::Record* record_called(const Types& types, const std::string& name) {
  return types.record(types.meaning(name).name());
}

void diff_typedef(Comparison& sides, const ir::Typedef& was) {
  const ir::Type old_type = sides.before.meaning(was.name);
  const ir::Type new_type = sides.after.meaning(was.name);
  const auto* now = sides.after.alias(was.name);
  if (now == nullptr && sides.after.record(was.name) == nullptr &&
      sides.after.enumeration(was.name) == nullptr) {
    return sides.add("typedef", was.name, {sides.removal(was.name)});
  }
  if (old_type == new_type || sides.after.canonical(was.type) == new_type) return;
  const auto* old_record = record_called(sides.before, was.name);
  const auto* new_record = record_called(sides.after, was.name);
  if (old_record != nullptr && new_record != nullptr) {
    ir::Record as_named = *old_record;
    as_named.name = was.name;
    as_named.tag = new_record->tag;
    return sides.add("typedef", was.name, compare(sides, as_named, *new_record));
  }
  const Relation types = sides.relate_canonical(old_type, new_type);
  const Impact to_source = types.accepts && types.yields ? Impact::compatible : Impact::source;
  sides.add("typedef", was.name,
            {{types.same_bytes ? to_source : Impact::silent, "", "type", was.type.spelling(),
              now != nullptr ? now->type.spelling() : was.name}});
}

}  // namespace

void diff_records(Comparison& sides) {
  for (const auto& was : sides.before.library().records) {
    const auto* now = record_called(sides.after, was.name);
    sides.add("record", was.name,
              now != nullptr ? compare(sides, was, *now) : std::vector{sides.removal(was.name)});
  }
  for (const auto& was : sides.before.library().typedefs) diff_typedef(sides, was);

  const auto add_if_new = [&](const char* kind, const std::string& name) {
    if (sides.before.record(name) == nullptr && sides.before.alias(name) == nullptr &&
        sides.before.enumeration(name) == nullptr) {
      sides.add(kind, name, {{Impact::addition, "", "added"}});
    }
  };
  for (const auto& now : sides.after.library().records) add_if_new("record", now.name);
  for (const auto& now : sides.after.library().typedefs) add_if_new("typedef", now.name);
  for (const auto& now : sides.after.library().enums) add_if_new("enum", now.name);
}

}  // namespace cubind::history
