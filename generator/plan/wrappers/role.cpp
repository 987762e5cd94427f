#include "plan/wrappers/role.hpp"

namespace cubind::plan {
namespace {

struct Reader {
  Words options;
  Role (*read)(const spec::RoleNote&);
};
using Readers = std::map<std::string, Reader>;

template <IsReadable R>
Reader reader_of() {
  Words options = split(R::options, ' ');
  std::erase(options, "");
  return {options, [](const spec::RoleNote& note) { return Role(R::read(note)); }};
}

template <class R>
void add_reader(Readers& readers) {
  if constexpr (!R::word.empty()) readers.emplace(R::word, reader_of<R>());
}

template <class... Roles>
Readers readers_of(const std::variant<Roles...>& /*any*/) {
  Readers readers;
  (add_reader<Roles>(readers), ...);
  return readers;
}

}  // namespace

Role read_role(const spec::RoleNote& note) {
  static const Readers readers = readers_of(Role());
  const auto known = readers.find(note.word);
  if (known == readers.end()) {
    Words words;
    for (const auto& entry : readers) words.push_back(entry.first);
    note.source.fail(fmt::format(R"(unknown role in {}; did you mean "{}"? The roles: {})",
                                 quoted_json(note.source.text()), nearest(note.word, words),
                                 join(words, ", ")));
  }
  const Words& valid = known->second.options;
  for (const auto& [name, value] : note.options) {
    const std::string option = value.empty() ? name : name + "=";
    if (has_word(valid, {option})) continue;
    const std::string cure = valid.empty() ? "it takes none"
                                           : fmt::format(R"(did you mean "{}"? Its options: {})",
                                                         nearest(option, valid), join(valid, " "));
    note.source.fail(
        fmt::format(R"(the role "{}" has no option {}; {})", note.word, quoted_json(option), cure));
  }
  return known->second.read(note);
}

}  // namespace cubind::plan
