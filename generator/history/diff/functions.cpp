// Changes to functions. Source follows a function's name, and compiled code its symbol.
#include "history/diff/sides.hpp"
#include "support/text.hpp"

namespace cubind::history {
namespace {

// `accepts` says that every old call still compiles, and means what it did.
Relation relate_calls(const Comparison& sides, const ir::Function& was, const ir::Function& now) {
  const Relation result = sides.relate(was.returns, now.returns);
  const bool same_count =
      was.parameters.size() == now.parameters.size() && was.variadic == now.variadic;
  const bool was_void = was.returns == ir::builtin::void_type;
  Relation all{.same = result.same && same_count,
               .same_bytes = result.same_bytes && same_count,
               .accepts = (result.yields || was_void) && (!was.variadic || now.variadic) &&
                          was.parameters.size() <= now.parameters.size()};
  for (std::size_t i = 0; i < now.parameters.size(); ++i) {
    const ir::Parameter& parameter = now.parameters[i];
    if (i >= was.parameters.size()) {
      all.accepts = all.accepts && !parameter.default_value.empty();
      continue;
    }
    const Relation one = sides.relate(was.parameters[i].type, parameter.type);
    const std::string& old_default = was.parameters[i].default_value;
    const bool same_default = old_default == parameter.default_value;
    all.same = all.same && one.same && same_default;
    all.same_bytes = all.same_bytes && one.same_bytes;
    all.accepts = all.accepts && one.accepts && (same_default || old_default.empty());
  }
  return all;
}

const std::string& per_thread_binding(const ir::Function& function) {
  return function.per_thread_symbol.empty() ? function.symbol : function.per_thread_symbol;
}

class Functions {
 public:
  Functions(Comparison& sides, bool keeps_symbols) : sides_(sides), keeps_symbols_(keeps_symbols) {
    for (const auto& function : sides.after.library().functions) {
      by_symbol_.emplace(function.symbol, &function);
      by_symbol_.emplace(per_thread_binding(function), &function);
    }
  }

  std::vector<Detail> compare(const ir::Function& was, const ir::Function* now) const {
    std::vector<Detail> details;
    const ir::Function* heir = now;
    if (now == nullptr ||
        (now->symbol != was.symbol && per_thread_binding(*now) != per_thread_binding(was))) {
      heir = holder(was.symbol);
    }
    const bool misbehaves = heir != nullptr && !relate_calls(sides_, was, *heir).same_bytes;
    if (misbehaves) {
      details.push_back({Impact::silent, "", "signature", signature(was), signature(*heir),
                         "under the same symbol, " + was.symbol});
    }
    if (now == nullptr) {
      details.push_back(sides_.removal(was.name));
      if (heir != nullptr) details.back().note = heir->name + " now has its symbol";
      return details;
    }
    if (const Relation calls = relate_calls(sides_, was, *now);
        !calls.same && !(misbehaves && heir == now)) {
      details.push_back({calls.accepts ? Impact::compatible : Impact::source, "", "signature",
                         signature(was), signature(*now), ""});
    }
    compare_symbols("symbol", was.symbol, now->symbol, details);
    if (was.symbol == now->symbol) {
      compare_symbols("per-thread symbol", per_thread_binding(was), per_thread_binding(*now),
                      details);
    }
    if (was.deprecated != now->deprecated) {
      details.push_back(now->deprecated ? Detail{Impact::deprecation, "", "deprecated"}
                                        : Detail{Impact::compatible, "", "no longer deprecated"});
    }
    return details;
  }

 private:
  const ir::Function* holder(const std::string& symbol) const {
    const auto found = by_symbol_.find(symbol);
    return found == by_symbol_.end() ? nullptr : found->second;
  }

  void compare_symbols(const char* aspect, const std::string& was, const std::string& now,
                       std::vector<Detail>& details) const {
    if (was == now) return;
    const bool stays = keeps_symbols_ || holder(was) != nullptr;
    details.push_back({stays ? Impact::compatible : Impact::binary, "", aspect, was, now,
                       stays ? "the library keeps the old one" : ""});
  }

  const Comparison& sides_;
  bool keeps_symbols_;
  std::map<std::string, const ir::Function*> by_symbol_;
};

}  // namespace

std::string signature(const ir::Function& function) {
  std::vector<std::string> parameters;
  for (const auto& parameter : function.parameters) {
    parameters.push_back(parameter.type.spelling());
    if (!parameter.default_value.empty()) parameters.back() += " = " + parameter.default_value;
  }
  if (function.variadic) parameters.emplace_back("...");
  return fmt::format("{} ({})", function.returns.spelling(), join(parameters, ", "));
}

void diff_functions(Comparison& sides, bool keeps_symbols) {
  const auto& old_functions = sides.before.library().functions;
  const auto& new_functions = sides.after.library().functions;
  const Functions functions(sides, keeps_symbols);
  for (const auto& was : old_functions) {
    sides.add("function", was.name, functions.compare(was, named(new_functions, was.name)));
  }
  for (const auto& now : new_functions) {
    if (named(old_functions, now.name) != nullptr) continue;
    sides.add("function", now.name, {{Impact::addition, "", "added"}});
  }
}

}  // namespace cubind::history
