#include "report/biography.hpp"

#include <algorithm>
#include <set>

#include "ir/type_text.hpp"
#include "render/spelling.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace cubind::report {
namespace {

using Texts = std::vector<std::string>;

// Lines by the releases in which they hold. The forms of one subject, such as a field, stay
// together.
class Timeline {
 public:
  void add(const std::string& subject, const std::string& text, std::size_t release) {
    auto line = std::find_if(lines_.begin(), lines_.end(), [&](const Line& known) {
      return known.subject == subject && known.text == text;
    });
    if (line == lines_.end()) {
      const auto sibling = std::find_if(lines_.rbegin(), lines_.rend(), [&](const Line& known) {
        return known.subject == subject;
      });
      line = lines_.insert(sibling == lines_.rend() ? lines_.end() : sibling.base(),
                           {subject, text, {}});
    }
    line->releases.insert(release);
  }

  std::vector<Fact> facts(const Texts& releases) const {
    std::vector<Fact> facts;
    for (const auto& line : lines_) {
      Texts runs;
      for (const auto index : line.releases) {
        if (!line.releases.contains(index - 1)) {
          runs.push_back(releases[index]);
        } else if (!line.releases.contains(index + 1)) {
          runs.back() += " to " + releases[index];
        }
      }
      facts.push_back({join(runs, ", "), line.text});
    }
    return facts;
  }

 private:
  struct Line {
    std::string subject;
    std::string text;
    std::set<std::size_t> releases;
  };
  std::vector<Line> lines_;
};

class Biographer {
 public:
  Biographer(const Engine& engine, std::string name)
      : spelling_(load_json(engine.file("roles.json"))), name_(std::move(name)) {}

  void visit(const plan::Context& context, ir::Release release) {
    plan_ = &context.plan;
    release_ = release;
    releases_.push_back(release.text());
    const auto& history = context.inputs.history;
    bool is_declared = false;
    ir::for_each_kind(
        [&](const char* /*kind*/, const auto& list) {
          for (const auto& entry : list) {
            if (is_declared || entry.declaration.name != name_) continue;
            is_declared = entry.range.contains(release);
            if (is_declared) describe(entry.declaration);
          }
        },
        history);
    for (const auto& [values, range] : history.enums) {
      for (const auto& one : values.enumerators) {
        if (one.name != name_ || !range.contains(release)) continue;
        kind_ = "enumerator";
        in_c("", spelt(one) + ", in " + values.name);
        spell_value(one.name);
      }
    }
    if (!is_declared) spell_trampolines();
  }

  Biography finish() const {
    return {plan_->name, kind_, name_, in_c_.facts(releases_), in_cpp_.facts(releases_)};
  }

 private:
  void in_c(const std::string& subject, const std::string& text) {
    in_c_.add(subject, text, releases_.size() - 1);
  }
  void in_cpp(const std::string& subject, const std::string& text) {
    in_cpp_.add(subject, text, releases_.size() - 1);
  }
  std::string qualified(const std::string& name) const { return plan_->name + "::" + name; }
  bool has_reached(const std::string& release) const {
    return !release.empty() && ir::Release::parse(release) <= release_;
  }
  static std::string spelt(const ir::Enumerator& one) {
    return one.name + " = " + std::to_string(one.value) + (one.deprecated ? ", deprecated" : "");
  }
  static std::string spelt(const std::string& symbol, int abi_version) {
    return symbol + (abi_version != 0 ? ", ABI version " + std::to_string(abi_version) : "");
  }

  void describe(const ir::Function& function) {
    kind_ = "function";
    Texts parameters;
    for (const auto& parameter : function.parameters) {
      parameters.push_back(ir::declare(parameter.type, parameter.name));
      if (!parameter.default_value.empty()) parameters.back() += " = " + parameter.default_value;
    }
    if (function.variadic) parameters.emplace_back("...");
    in_c("", ir::declare(function.returns, name_) + "(" + join(parameters, ", ") + ")");
    in_c("symbol", "symbol " + spelt(function.symbol, function.abi_version));
    if (!function.per_thread_symbol.empty()) {
      in_c("per thread", "per-thread symbol " +
                             spelt(function.per_thread_symbol, function.per_thread_abi_version));
    }
    if (function.deprecated) in_c("deprecated", "deprecated");
    for (const auto& group : plan_->groups) {
      for (const auto& wrapper : group.wrappers) {
        if (wrapper.c_name == name_ && has_reached(wrapper.since) && !has_reached(wrapper.until)) {
          spell(wrapper);
        }
      }
    }
    for (const auto& raw : plan_->functions) {
      if (raw.c_name == name_) in_cpp("raw", qualified("raw::" + raw.name));
    }
  }

  void spell(const plan::Wrapper& wrapper) {
    Texts parameters;
    for (const auto index : wrapper.parameters) {
      parameters.push_back(spelling_.parameter(wrapper.arguments[index], true));
    }
    std::string returns = wrapper.not_ready.empty() ? "void" : "bool";
    if (wrapper.results.size() > 1) returns = qualified(wrapper.result_struct);
    if (wrapper.results.size() == 1) {
      returns = spelling_.result_type(wrapper.arguments[wrapper.results[0]]);
    }
    in_cpp("", returns + " " + qualified(wrapper.name) + "(" + join(parameters, ", ") + ")");
  }

  void spell_trampolines() {
    for (const auto& trampoline : plan_->trampolines) {
      if (trampoline.c_name != name_) continue;
      std::string stage;
      if (has_reached(trampoline.deprecated)) stage = " warns";
      if (has_reached(trampoline.notice)) stage = " warns loudly";
      if (has_reached(trampoline.removed)) stage = " is an error";
      if (stage.empty()) continue;
      in_cpp("gone", qualified(trampoline.name) + stage + "; use " + qualified(trampoline.target));
    }
  }

  void spell_value(const std::string& c_name) {
    for (const auto& values : plan_->enums) {
      for (const auto& one : values.enumerators) {
        if (one.c_name == c_name) in_cpp(c_name, qualified(values.name + "::" + one.name));
      }
    }
    for (const auto& constant : plan_->constants) {
      if (constant.c_name == c_name) in_cpp(c_name, qualified("constants::" + constant.name));
    }
  }

  void describe(const ir::Enum& values) {
    kind_ = "enum";
    in_c("", "enum " + name_ + " : " + values.underlying.spelling());
    for (const auto& planned : plan_->enums) {
      for (const auto& native : planned.natives) {
        if (native.c_name == name_) in_cpp("", "enum class " + qualified(planned.name));
      }
    }
    for (const auto& one : values.enumerators) {
      in_c(one.name, spelt(one));
      spell_value(one.name);
    }
  }

  void describe(const ir::Record& record) {
    kind_ = record.is_union ? "union" : "struct";
    in_c("", record.opaque ? "opaque"
                           : "size " + std::to_string(record.size) + ", alignment " +
                                 std::to_string(record.align));
    describe(record.fields, "", 0);
  }

  void describe(const std::vector<ir::Field>& fields, const std::string& prefix,
                std::int64_t start) {
    for (const auto& field : fields) {
      const std::string path = prefix + field.name;
      const std::string bits = field.bit_width != 0 ? " : " + std::to_string(field.bit_width) : "";
      if (!field.name.empty()) {
        in_c(path,
             ir::declare(field.type, path) + bits + " at " + std::to_string(start + field.offset));
      }
      describe(field.fields, field.name.empty() ? prefix : path + ".", start + field.offset);
    }
  }

  void describe(const ir::Typedef& alias) {
    kind_ = "typedef";
    in_c("", "typedef " + ir::declare(alias.type, name_));
    for (const auto& handle : plan_->handles) {
      if (handle.c_type == name_) in_cpp(handle.name, "class " + qualified(handle.name));
    }
  }

  void describe(const ir::Constant& constant) {
    kind_ = "constant";
    in_c("", ir::declare(constant.type, name_) + " = " + constant.value);
    spell_value(name_);
  }

  void describe(const ir::Skipped& skipped) {
    if (kind_.empty()) kind_ = "declaration";
    in_c("", "left out: " + skipped.reason);
  }

  render::Spelling spelling_;
  std::string name_;
  std::string kind_;
  const plan::Library* plan_ = nullptr;
  ir::Release release_;
  Texts releases_;
  Timeline in_c_;
  Timeline in_cpp_;
};

}  // namespace

Biography biography(const Engine& engine, const std::vector<const plan::Context*>& majors,
                    const std::string& c_name) {
  Biographer biographer(engine, c_name);
  for (const auto* context : majors) {
    for (const auto release : context->inputs.history.releases) biographer.visit(*context, release);
  }
  return biographer.finish();
}

}  // namespace cubind::report
