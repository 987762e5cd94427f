// How a library says that a call failed, and how to ask it what that means.
#include <algorithm>
#include <bit>

#include "ir/type_text.hpp"
#include "plan/declarations/symbols.hpp"
#include "plan/steps.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cubind::plan {
namespace {

// The oldest form of the enum that holds the success value, and the library that declares it.
std::pair<const ir::Enum*, const Context*> find_status(const Context& context, const Context& in) {
  for (const auto& entry : in.inputs.history.enums) {
    for (const auto& enumerator : entry.declaration.enumerators) {
      if (enumerator.name == context.inputs.spec.status.success) return {&entry.declaration, &in};
    }
  }
  for (const Context* dependency : in.inputs.dependencies) {
    if (const auto found = find_status(context, *dependency); found.first != nullptr) return found;
  }
  return {nullptr, &context};
}

// The largest value that the enum can hold without undefined behaviour. No enumerator has it,
// unless the enum is full; then it is at least a failure.
std::string spare_value(const ir::Enum* status) {
  if (status == nullptr) return "-1";
  std::int64_t largest = 1;
  for (const auto& enumerator : status->enumerators) largest = std::max(largest, enumerator.value);
  const auto full = std::bit_ceil(static_cast<std::uint64_t>(largest) + 1) - 1;
  return std::to_string(std::min<std::uint64_t>(full, std::numeric_limits<int>::max()));
}

bool declares(const ir::Enum* status, const std::string& name) {
  return status != nullptr && std::any_of(status->enumerators.begin(), status->enumerators.end(),
                                          [&](const auto& known) { return known.name == name; });
}

// `const char* f(status)` or `status f(status, const char**)`, in every release.
bool describes(const Context& in, const FunctionForm& form, const std::string& status) {
  const auto& parameters = form.function->parameters;
  if (form.releases != in.all() || parameters.empty() || parameters[0].type != status) return false;
  return parameters.size() == 1 ? form.function->returns == "const char *"
                                : parameters.size() == 2 && parameters[1].type == "const char **";
}

// What a spec names but the headers lack is done without, since an older major may lack it.
void report_unknown(Context& context, const char* key, const std::string& name,
                    const Words& known) {
  if (!is_identifier(name) || has_word(known, {name})) return;
  context.plan.findings.push_back(
      {name, std::string("is the spec's \"") + key +
                 "\", but the headers have nothing of the kind by that name; did you mean \"" +
                 nearest(name, known) + "\"?"});
}

void require_declared(Context& context) {
  const auto& wanted = context.inputs.spec.status;
  Words returned;
  for (const auto& [c_name, form] : context.functions) returned.push_back(form.function->returns);
  if (!returned.empty() && !has_word(returned, {wanted.type})) {
    throw InputError("the spec of " + context.plan.name + ": no function returns \"" + wanted.type +
                     "\"; did you mean \"" + nearest(wanted.type, returned) +
                     "\" as the status type?");
  }
  const std::string& prefix = context.inputs.spec.prefix;
  const auto first = context.functions.lower_bound(prefix);
  if (!returned.empty() &&
      (first == context.functions.end() || !first->first.starts_with(prefix))) {
    throw InputError("the spec of " + context.plan.name + ": no function starts with \"" + prefix +
                     "\"; set \"prefix\" to the start of names such as " +
                     context.functions.begin()->first);
  }
  Words values;
  for (const auto& entry : context.inputs.history.constants) {
    values.push_back(entry.declaration.name);
  }
  for (const auto& planned : context.plan.enums) {
    for (const auto& enumerator : planned.enumerators) values.push_back(enumerator.c_name);
  }
  if (context.plan.status.library == context.plan.name) {
    report_unknown(context, "missing_function", wanted.missing_function, values);
    report_unknown(context, "missing_library", wanted.missing_library, values);
    report_unknown(context, "refused", wanted.refused, values);
    Words describing;
    for (const auto& [c_name, form] : context.functions) {
      if (describes(context, form, wanted.type)) describing.push_back(c_name);
    }
    report_unknown(context, "describe", wanted.describe, describing);
  }
  if (!context.plan.status.has_names && is_identifier(wanted.success) &&
      !has_word(values, {wanted.success})) {
    throw InputError("the spec of " + context.plan.name + ": the headers have no \"" +
                     wanted.success + "\"; did you mean \"" + nearest(wanted.success, values) +
                     "\" as the success value?");
  }
}

void plan_describe(const Context& in, Status& status) {
  const std::string& named = in.inputs.spec.status.describe;
  for (const auto& [c_name, form] : in.functions) {
    const bool is_wanted =
        named.empty() ? has_word(in.naming.words(c_name), {"string"}) : c_name == named;
    if (!is_wanted || !describes(in, form, status.c_type)) continue;
    status.describe = in.qualified("raw::" + form.name);
    status.describe_returns_text = form.function->parameters.size() == 1;
    return;
  }
}

}  // namespace

void plan_status(Context& context) {
  const auto [declared, home] = find_status(context, context);
  const spec::Status& spec = context.inputs.spec.status;
  const spec::Status& home_spec = home->inputs.spec.status;
  const auto value = [&, status = declared](const std::string& own, const std::string& inherited) {
    const std::string& given = own.empty() ? inherited : own;
    const bool is_declared =
        status != nullptr ? declares(status, given) : is_c_value(context.inputs.history, given);
    const bool is_usable = !given.empty() && (!is_identifier(given) || is_declared);
    return is_usable ? given : spare_value(status);
  };
  const std::string& stub = home->inputs.spec.stub_status;
  Status& status = context.plan.status;
  status = {.c_type = spec.type,
            .library = home->plan.name,
            .success = spec.success,
            .refused = value(spec.refused, home_spec.refused),
            .missing_function = value(spec.missing_function, home_spec.missing_function),
            .missing_library = value(spec.missing_library, home_spec.missing_library),
            .stub = declares(declared, stub) ? stub : "",
            .has_names = declared != nullptr};
  require_declared(context);
  plan_describe(*home, status);
  const FunctionForm* version = home->function(home->inputs.spec.version_function, home->all());
  if (version != nullptr && version->releases == home->all() &&
      version->function->parameters.size() == 1 &&
      version->function->parameters[0].type == "int *") {
    status.installed_version = home->qualified("raw::" + version->name);
  }
}

}  // namespace cubind::plan
