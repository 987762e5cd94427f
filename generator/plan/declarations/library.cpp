// What holds for a library as a whole: its name, its headers and files, and what its IR left out.
#include "plan/steps.hpp"

namespace cubind::plan {

void plan_library(Draft& draft) {
  const spec::Library& spec = draft.source.spec;
  const auto refuse_name = [&](std::string_view why) {
    spec.fail(
        "library",
        fmt::format(R"(a library cannot be called "{}", which {}; change "library" in its spec)",
                    spec.library, why));
  };
  if (escaped(spec.library) != spec.library ||
      has_word({spec.library}, {"std", "detail", "raw", "core", "mock", "kit", "toolkit", "error",
                                "result", "span", "unique", "flags", "bytes", "arguments"})) {
    refuse_name("C++ or cubind uses");
  }
  if (draft.history.has_type(spec.library) || draft.history.may_have_macro(spec.library)) {
    refuse_name("its own headers declare");
  }
  const int major = draft.axis.major();
  draft.plan = {
      .name = spec.library,
      .axis = draft.axis,
      .headers = spec.headers,
      .depends = spec.depends,
      .file = {spec::for_major(spec.linux_names, major), spec::for_major(spec.windows_names, major),
               spec::for_major({spec.link_name}, major)[0], spec.always_linked,
               spec.system_library},
      .has_kit = draft.source.has_kit,
      .is_mocked = draft.source.is_mocked};
  for (const auto& forms : by_name(draft.history.skipped)) {
    draft.plan.omissions.push_back(
        {forms.front().declaration.name, forms.front().declaration.reason});
  }
  for (const char* ours : {"raw", "detail", "constants"}) {
    draft.names.claim("", fmt::format("cubind's namespace {}", ours), ours, draft.axis.all());
  }
  for (const Draft* dependency : draft.dependencies) draft.symbols.use(dependency->symbols);
}

}  // namespace cubind::plan
