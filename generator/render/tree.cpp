#include "render/tree.hpp"

#include "history/store.hpp"
#include "render/keys/keys.hpp"
#include "render/layout.hpp"
#include "support/parallel.hpp"

namespace cubind::render {
namespace {

struct Job {
  std::string name;  // Of the template.
  std::string path;
  Data::Members data;
  std::string text = {};
};

bool has(const std::string& name, std::string_view placeholder) {
  return name.find(placeholder) != std::string::npos;
}

// The jobs of one template that is about a library.
void add_jobs(Job job, const Scene& scene, std::vector<Job>& jobs) {
  job.path = replace_all(job.path, "{library}", scene.library.name);
  job.data["library"] = Data::of(scene.library, &scene);
  if (!has(job.name, "{group}")) return jobs.push_back(std::move(job));
  for (const auto& group : scene.library.groups) {
    jobs.push_back({job.name, replace_all(job.path, "{group}", group.name), job.data});
    jobs.back().data["group"] = Data::of(group, &scene);
  }
}

}  // namespace

Files render_tree(const Engine& engine, const std::vector<plan::Library>& libraries,
                  const Comments& comments) {
  const auto scenes = each(libraries, [&](const auto& library) {
    return Scene{library, engine.spelling(), comments};
  });
  const int major = libraries.front().axis.major();
  const Data toolkit = Data::of(Data::Members{{"major", Data::of(major)},
                                              {"namespace", Data::of(history::tree_name(major))}});

  std::vector<Job> jobs;
  for (const auto& path : engine.outputs("tree")) {
    Job job{"tree/" + path, path, {{"toolkit", toolkit}}};
    if (has(path, "{library}") || has(path, "{group}")) {
      for (const Scene& scene : scenes) add_jobs(job, scene, jobs);
    } else {
      job.data["libraries"] = Data::of(
          each(scenes, [](const Scene& scene) { return Data::of(scene.library, &scene); }));
      jobs.push_back(std::move(job));
    }
  }
  in_parallel(jobs.size(), [&](std::size_t index) {
    Job& job = jobs[index];
    job.text = engine.expand(job.name, Data::of(job.data));
    if (job.path.ends_with(".hpp") || job.path.ends_with(".cpp")) job.text = lay_out(job.text);
  });
  Files files;
  for (Job& job : jobs) {
    if (trim(job.text).empty()) continue;
    // A template for one file, such as docs/driver/README.md, wins over one with a placeholder.
    if (has(job.name, "{") && files.contains(job.path)) continue;
    files[job.path] = std::move(job.text);
  }
  return files;
}

}  // namespace cubind::render
