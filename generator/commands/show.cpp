// `cubind show`: one declaration through the releases, with its C++ spelling.
#include <algorithm>
#include <set>

#include "commands/commands.hpp"
#include "commands/major.hpp"
#include "commands/project.hpp"
#include "plan/names/snake_case.hpp"
#include "report/biography.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cubind::commands {
namespace {

/// Every way to write each declaration's name: spelling, then library and C name.
using Index = std::multimap<std::string, std::pair<std::string, std::string>>;

void add_c_spellings(const history::History& history, Index& index) {
  const auto add = [&](const std::string& spelling, const std::string& name) {
    if (!spelling.empty()) index.emplace(spelling, std::pair(history.library, name));
  };
  ir::for_each_kind(
      [&](const char* /*kind*/, const auto& list) {
        for (const auto& entry : list) add(entry.declaration.name, entry.declaration.name);
      },
      history);
  for (const auto& [function, range] : history.functions) {
    add(function.symbol, function.name);
    add(function.per_thread_symbol, function.name);
  }
  for (const auto& [record, range] : history.records) add(record.tag, record.name);
  for (const auto& [values, range] : history.enums) {
    add(values.tag, values.name);
    for (const auto& one : values.enumerators) add(one.name, one.name);
  }
}

void add_cpp_spellings(const plan::Library& plan, Index& index) {
  const auto add = [&](const std::string& spelling, const std::string& name) {
    index.emplace(spelling, std::pair(plan.name, name));
    index.emplace(plan.name + "::" + spelling, std::pair(plan.name, name));
  };
  for (const auto& function : plan.functions) add("raw::" + function.name, function.c_name);
  for (const auto& group : plan.groups) {
    for (const auto& wrapper : group.wrappers) {
      add(wrapper.name, wrapper.c_name);
      add("try_" + plan::unescaped(wrapper.name), wrapper.c_name);
    }
  }
  for (const auto& trampoline : plan.trampolines) {
    for (const char* prefix : {"", "try_", "raw::"}) {
      add(prefix + trampoline.name,
          trampoline.is_alias() ? trampoline.note.c_target : trampoline.note.c_name);
    }
  }
  for (const auto& values : plan.enums) {
    for (const auto& native : values.natives) add(values.name, native.c_name);
    for (const auto& one : values.enumerators) {
      index.emplace(one.name, std::pair(plan.name, one.c_name));
      add(values.name + "::" + one.name, one.c_name);
      if (values.natives.empty()) add(values.name, one.c_name);
    }
  }
  for (const auto& handle : plan.handles) add(handle.name, handle.c_type.spelling());
  for (const auto& owner : plan.owners) add(owner.name, owner.c_release);
  for (const auto& constant : plan.constants) {
    add(constant.name, constant.c_name);
    add("constants::" + constant.name, constant.c_name);
  }
}

}  // namespace

int run_show(const ShowOptions& options, const Console& console) {
  const Project project(console, {}, options.libraries);
  const auto majors = plan_all_majors(project.specs);
  Index index;
  std::map<std::string, std::vector<report::Chapter>> chapters;
  for (const auto& major : majors) {
    for (std::size_t i = 0; i < major.plans.size(); ++i) {
      add_c_spellings(*major.sources[i].history, index);
      add_cpp_spellings(major.plans[i], index);
      chapters[major.plans[i].name].push_back({major.sources[i].history.get(), &major.plans[i]});
    }
  }

  std::string name(trim(options.name));
  for (const std::string_view outer : {"::", "cubind::"}) {
    if (name.starts_with(outer)) name.erase(0, outer.size());
  }
  // A namespace alias of the user's own, as in `cu::mem_alloc`.
  if (const auto end = name.find("::"); end != std::string::npos && !index.contains(name) &&
                                        !chapters.contains(name.substr(0, end)) &&
                                        index.contains(name.substr(end + 2))) {
    name.erase(0, end + 2);
  }
  std::set<Index::mapped_type> matches;
  for (auto [match, end] = index.equal_range(name); match != end; ++match) {
    matches.insert(match->second);
  }

  const render::Engine engine = project.engine();
  std::vector<report::Biography> biographies;
  for (const auto& [library, c_name] : matches) {
    auto biography = report::biography(engine, chapters[library], c_name);
    if (!biography.in_c.empty()) biographies.push_back(std::move(biography));
  }
  if (biographies.empty()) {
    std::vector<std::string> known;
    for (auto entry = index.begin(); entry != index.end();
         entry = index.upper_bound(entry->first)) {
      if (entry->first != name) known.push_back(entry->first);
    }
    throw InputError(
        fmt::format("no known release declares {}; did you mean {}? What cubind adds to CUDA, such "
                    "as launch and array, is in the manual only.",
                    quoted_json(options.name), nearest(name, known)));
  }
  console.report(report::render_biographies(engine, biographies));
  return exit_done;
}

}  // namespace cubind::commands
