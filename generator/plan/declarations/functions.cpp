// The raw layer: each form that a function takes in the major, with its symbols.
#include <algorithm>

#include "plan/steps.hpp"
#include "plan/wrappers/slot.hpp"

namespace cubind::plan {
namespace {

using Entries = std::vector<const history::Versioned<ir::Function>*>;

bool same_types(const ir::Function& left, const ir::Function& right) {
  return left.returns == right.returns &&
         left.per_thread_symbol.empty() == right.per_thread_symbol.empty() &&
         std::equal(left.parameters.begin(), left.parameters.end(), right.parameters.begin(),
                    right.parameters.end(),
                    [](const auto& one, const auto& other) { return one.type == other.type; });
}

bool same_symbols(const ir::Function& left, const ir::Function& right) {
  return left.symbol == right.symbol && left.per_thread_symbol == right.per_thread_symbol &&
         same_types(left, right);
}

// A reworded comment or a renamed parameter makes no new form: the newest wording serves for all.
std::vector<FunctionForm> forms_of(Context& context, const Entries& entries,
                                   bool (*same)(const ir::Function&, const ir::Function&)) {
  std::vector<FunctionForm> forms;
  for (const auto* entry : entries) {
    const auto newest = std::find_if(entries.rbegin(), entries.rend(), [&](const auto* other) {
      return same(other->declaration, entry->declaration);
    });
    const ir::Function* function = &(*newest)->declaration;
    const bool deprecated = entry->declaration.deprecated;
    auto form = std::find_if(forms.begin(), forms.end(), [&](const auto& known) {
      return known.function == function && known.deprecated == deprecated;
    });
    if (form == forms.end()) form = forms.insert(form, {function, {}, deprecated, {}});
    form->releases |= context.releases(entry->range);
  }
  for (auto& form : forms) {
    const std::string& c_name = form.function->name;
    form.name = context.claim("", c_name, context.naming.function(c_name), form.releases);
  }
  return forms;
}

RawFunction raw_function(const Context& context, const FunctionForm& form, ir::Release since) {
  const ir::Function& function = *form.function;
  const auto needs = [&](int abi_version) {
    // A library that was seen once, and has no version of its own, may be anyone's.
    const bool is_dated = context.all().count() > 1 || !context.inputs.spec.version_macro.empty();
    return abi_version != 0 ? abi_version : (is_dated ? since.number() : 0);
  };
  return {.name = form.name,
          .c_name = function.name,
          .guard = context.guard(form.releases),
          .since = since.text(),
          .symbol = function.symbol,
          .per_thread_symbol = function.per_thread_symbol,
          .needs = needs(function.abi_version),
          .per_thread_needs = needs(function.per_thread_abi_version),
          .driver_since = function.abi_version != 0
                              ? ir::Release::from_number(function.abi_version).text()
                              : "",
          .deprecated = form.deprecated,
          .returns = function.returns,
          .parameters = c_arguments(context, function)};
}

}  // namespace

void plan_functions(Context& context) {
  std::map<std::string, Entries> by_name;
  for (const auto& entry : context.inputs.history.functions) {
    by_name[entry.declaration.name].push_back(&entry);
  }
  for (const auto& [c_name, entries] : by_name) {
    context.plan.counts.functions += 1;
    if (entries.back()->declaration.variadic) {
      context.plan.omissions.push_back({c_name, "a variadic function cannot be forwarded"});
      continue;
    }
    for (const auto& form : forms_of(context, entries, same_symbols)) {
      context.plan.functions.push_back(raw_function(context, form, entries.front()->range.since));
      if (!form.function->per_thread_symbol.empty()) {
        context.plan.per_thread_macro = context.inputs.spec.per_thread_macro;
      }
    }
    // A wrapper calls the raw function, so a new symbol alone needs no new wrapper.
    for (auto& form : forms_of(context, entries, same_types)) {
      context.functions.emplace(c_name, std::move(form));
    }
  }
}

}  // namespace cubind::plan
