#include "commands/major.hpp"

#include "support/parallel.hpp"

namespace cubind::commands {

Major plan_major(const spec::Specs& specs, int number, std::vector<ir::Library> arriving,
                 const std::vector<Major>& planned) {
  const auto& wanted = specs.wanted();
  std::vector<std::optional<spec::LibrarySource>> sources(wanted.size());
  std::vector<std::vector<ir::Library>> releases(wanted.size());
  for (auto& release : arriving) {
    const auto spec = std::ranges::find(wanted, release.library, &spec::Library::library);
    releases.at(static_cast<std::size_t>(spec - wanted.begin())).push_back(std::move(release));
  }
  in_parallel(wanted.size(), [&](std::size_t index) {
    std::map<int, spec::Published> unsaved;
    for (const auto& major : planned) {
      const auto same = std::ranges::find(major.plans, wanted[index].library, &plan::Library::name);
      if (same != major.plans.end()) unsaved[major.number] = same->published;
    }
    auto source = specs.source(wanted[index], number, std::move(unsaved));
    if (specs.add_history(source, number, std::move(releases[index])))
      sources[index] = std::move(source);
  });

  Major major{number};
  Words present;
  for (auto& source : sources) {
    const auto is_present = [&](const auto& name) { return has_word(present, {name}); };
    if (!source || !std::ranges::all_of(source->spec.depends, is_present)) continue;
    present.push_back(source->spec.library);
    major.sources.push_back(std::move(*source));
  }
  major.plans = plan::plan_libraries(major.sources);
  return major;
}

std::vector<Major> plan_all_majors(const spec::Specs& specs, std::vector<ir::Library> arriving) {
  // Newest first: where nothing is published yet, it has the most enumerators to find a prefix in.
  std::map<int, std::vector<ir::Library>, std::greater<>> by_major;
  for (const int number : specs.majors()) by_major[number] = {};
  for (auto& library : arriving) by_major[library.release.major].push_back(std::move(library));
  std::vector<Major> majors;
  for (auto& [number, releases] : by_major) {
    Major major = plan_major(specs, number, std::move(releases), majors);
    if (!major.plans.empty()) majors.insert(majors.begin(), std::move(major));
  }
  return majors;
}

}  // namespace cubind::commands
