#include "history/history.hpp"

#include <algorithm>
#include <iterator>
#include <map>

namespace cubind::history {
namespace {

template <class Declaration>
void merge_kind(std::vector<Versioned<Declaration>>& merged, std::vector<Declaration>& next,
                ir::Release release) {
  std::map<std::string_view, Declaration*> arriving;
  for (auto& declaration : next) arriving[declaration.name] = &declaration;
  for (auto& known : merged) {
    if (known.range.until) continue;
    const auto found = arriving.find(known.declaration.name);
    if (found != arriving.end() && *found->second == known.declaration) {
      arriving.erase(found);
    } else {
      known.range.until = release;
    }
  }
  const auto old_size = std::ssize(merged);
  for (const auto& entry : arriving) merged.push_back({std::move(*entry.second), {release, {}}});
  std::inplace_merge(merged.begin(), merged.begin() + old_size, merged.end(),
                     [](const auto& left, const auto& right) {
                       return left.declaration.name < right.declaration.name;
                     });
}

}  // namespace

bool History::may_have_macro(std::string_view name) const {
  return !forms_of(constants, name).empty() || !forms_of(skipped, name).empty();
}

bool History::has_type(std::string_view name) const {
  return !forms_of(typedefs, name).empty() || !forms_of(enums, name).empty() ||
         !forms_of(records, name).empty();
}

bool History::has_value(std::string_view name) const {
  return !forms_of(constants, name).empty() || std::ranges::any_of(enums, [&](const auto& entry) {
    return std::ranges::count(entry.declaration.enumerators, name, &ir::Enumerator::name) != 0;
  });
}

bool History::holds(const ir::Library& release) const {
  bool is_same = std::ranges::binary_search(releases, release.release);
  ir::for_each_kind(
      [&](const char*, const auto& merged, const auto& list) {
        auto next = list.begin();
        for (const auto& [declaration, range] : merged) {
          if (!range.contains(release.release)) continue;
          is_same = is_same && next != list.end() && *next++ == declaration;
        }
        is_same = is_same && next == list.end();
      },
      *this, release);
  return is_same;
}

History merge(std::vector<ir::Library> releases) {
  std::sort(releases.begin(), releases.end(),
            [](const auto& left, const auto& right) { return left.release < right.release; });
  History history;
  history.library = releases.front().library;
  for (auto& next : releases) {
    history.releases.push_back(next.release);
    ir::for_each_kind(
        [&](const char*, auto& merged, auto& list) { merge_kind(merged, list, next.release); },
        history, next);
  }
  return history;
}

ir::Library extract(const History& history, ir::Release release) {
  ir::Library library;
  library.library = history.library;
  library.release = release;
  ir::for_each_kind(
      [&](const char*, const auto& merged, auto& list) {
        for (const auto& entry : merged) {
          if (entry.range.contains(release)) list.push_back(entry.declaration);
        }
      },
      history, library);
  return library;
}

History fold(const History& history, ir::Library release) {
  std::vector<ir::Library> releases;
  for (const auto known : history.releases) {
    if (known != release.release) releases.push_back(extract(history, known));
  }
  releases.push_back(std::move(release));
  return merge(std::move(releases));
}

}  // namespace cubind::history
