#include "plan/steps.hpp"

#include "plan/declarations/symbols.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cubind::plan {
namespace {

std::vector<std::string> for_major(std::vector<std::string> names, int major) {
  for (auto& name : names) name = replace_all(name, "{major}", std::to_string(major));
  return names;
}

void describe_library(Context& context) {
  const auto& [spec, history] = std::tie(context.inputs.spec, context.inputs.history);
  if (escaped(spec.library) != spec.library ||
      has_word({spec.library}, {"std", "detail", "raw", "core", "mock", "kit", "toolkit", "error",
                                "result", "span", "unique", "flags", "bytes", "arguments"})) {
    throw InputError("a library cannot be called \"" + spec.library +
                     "\", which C++ or cubind uses; change \"library\" in its spec");
  }
  if (is_c_type(history, spec.library) || may_be_macro(history, spec.library)) {
    throw InputError("a library cannot be called \"" + spec.library +
                     "\", which its own headers declare; change \"library\" in its spec");
  }
  Library& plan = context.plan;
  plan.major = history.major();
  for (const auto release : history.releases) plan.releases.push_back(release.text());
  plan.first_version = history.releases.front().number();
  plan.headers = spec.headers;
  plan.depends = spec.depends;
  plan.version_header = context.inputs.version_source.version_header;
  plan.version_macro = context.inputs.version_source.version_macro;
  plan.linux_names = for_major(spec.linux_names, plan.major);
  plan.windows_names = for_major(spec.windows_names, plan.major);
  plan.link_name = for_major({spec.link_name}, plan.major)[0];
  plan.always_linked = spec.always_linked;
  plan.system_library = spec.system_library;
  for (const auto& entry : history.skipped) {
    if (plan.omissions.empty() || plan.omissions.back().name != entry.declaration.name) {
      plan.omissions.push_back({entry.declaration.name, entry.declaration.reason});
    }
  }
  for (const char* ours : {"raw", "detail", "constants"}) {
    context.claim("", std::string("cubind's namespace ") + ours, ours, context.all());
  }
}

}  // namespace

std::unique_ptr<Context> plan_library(Inputs inputs) {
  auto context = std::make_unique<Context>(std::move(inputs));
  for (const auto step : {describe_library, plan_enums, plan_handles, plan_constants,
                          plan_functions, plan_status, plan_owners, plan_wrappers}) {
    step(*context);
  }
  return context;
}

}  // namespace cubind::plan
