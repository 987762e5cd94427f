#include "plan/wrappers/signature.hpp"

#include <algorithm>

#include "plan/wrappers/fitting.hpp"
#include "plan/wrappers/slot.hpp"
#include "support/text.hpp"

namespace cubind::plan {
namespace {

bool is_result(const Argument& argument) {
  return has_word({argument.role}, {"out", "out_record", "exchange", "array", "array_up_to", "text",
                                    "query", "query_text", "view", "adopted", "returned"});
}

bool is_parameter(const Argument& argument) {
  return argument.role == "exchange" ||
         !(is_result(argument) || has_word({argument.role}, {"count", "count_of", "too_small"}));
}

std::string describe(const Wrapper& wrapper, const std::vector<std::size_t>& indices) {
  Words parts;
  for (const auto index : indices) {
    const Argument& argument = wrapper.arguments[index];
    const bool is_as_in_c =
        has_word({argument.role}, {"value", "reserved", "untyped", "unclassified"});
    parts.push_back((is_as_in_c ? "" : argument.role + " ") +
                    (argument.owner.empty() ? argument.type : argument.owner));
  }
  return join(parts, ", ");
}

// NVIDIA may respell a parameter; a member of a result keeps the name that it was published with.
void pin_members(Context& context, Wrapper& wrapper) {
  for (const auto index : wrapper.results) {
    Argument& member = wrapper.arguments[index];
    const std::string key = wrapper.c_name + "." + std::to_string(index) + "." + member.role;
    const auto published = context.inputs.published.names.find(key);
    if (published != context.inputs.published.names.end()) member.member = published->second;
    member.member = context.published.names.emplace(key, member.member).first->second;
  }
}

}  // namespace

void plan_signature(const Context& context, const FunctionForm& form, Wrapper& wrapper) {
  auto& arguments = wrapper.arguments;
  const std::string& returns = form.function->returns;
  wrapper.returns_status = returns == context.plan.status.c_type;
  if (!wrapper.returns_status && returns != "void") {
    Argument returned{.role = "returned", .name = "returned", .is_passed = false};
    set_value(context, returned, returns);
    if (returned.element == "const char *") {
      returned.conversion = "text";
      returned.type = "std::string";
    }
    arguments.push_back(std::move(returned));
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].role == "c")
      throw Misfit("the count " + arguments[i].c_name + " counts nothing");
    if (is_parameter(arguments[i])) wrapper.parameters.push_back(i);
    if (is_result(arguments[i])) {
      wrapper.results.push_back(i);
      arguments[i].member = arguments[i].name;
    }
  }
  if (!wrapper.not_ready.empty() && (!wrapper.results.empty() || !wrapper.returns_status)) {
    throw Misfit("\"not_ready\" is for a function that returns nothing but a status");
  }
  // With the optional ones last, a call reads the same where a newer major has added one.
  // Reserved flags that end the C list stay behind them, or an integer meant for one would land
  // there.
  auto end = wrapper.parameters.end();
  while (end != wrapper.parameters.begin() && arguments[end[-1]].role == "reserved") --end;
  std::stable_partition(wrapper.parameters.begin(), end,
                        [&](std::size_t i) { return !arguments[i].goes_last; });
  bool is_trailing = true;
  for (auto i = wrapper.parameters.rbegin(); i != wrapper.parameters.rend(); ++i) {
    is_trailing = arguments[*i].has_default = is_trailing && arguments[*i].has_default;
  }
}

void publish_signature(Context& context, const FunctionForm& form,
                       const std::vector<Wrapper>& earlier, Wrapper& wrapper) {
  if (wrapper.results.size() > 1) {
    pin_members(context, wrapper);
    wrapper.result_struct = wrapper.name + "_result";
    context.claim("", "the result of " + wrapper.c_name, wrapper.result_struct, form.releases);
    wrapper.declares_result_struct = earlier.empty() || earlier.back().guard != wrapper.guard ||
                                     earlier.back().result_struct != wrapper.result_struct;
  }
  // Each shorter call that defaults allow is a promise too.
  const std::string results =
      wrapper.not_ready.empty() ? describe(wrapper, wrapper.results) : "bool";
  for (auto given = wrapper.parameters;; given.pop_back()) {
    context.published.signatures.insert(wrapper.name + "(" + describe(wrapper, given) + ")" +
                                        (results.empty() ? "" : " -> " + results));
    if (given.empty() || !wrapper.arguments[given.back()].has_default) break;
  }
}

}  // namespace cubind::plan
