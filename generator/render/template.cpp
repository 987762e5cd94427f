// inja's own renderer needs all its data as JSON, has no limits, and trusts its functions'
// arguments. So statements are walked here, and inja parses them and computes the functions.
#include "render/template.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "render/expression.hpp"
#include "render/template_limits.hpp"
#include "support/activity.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cubind::render {

using nlohmann::json;

namespace {

// inja does not say where a literal is no JSON. It is where the shortest such beginning ends.
std::string_view before_bad_literal(std::string_view text) {
  std::size_t good = 0;
  for (std::size_t bad = text.size(); bad - good > 1;) {
    const std::size_t middle = (good + bad) / 2;
    const auto line_end = text.find('\n', middle - 1);
    try {
      inja_environment().parse(text.substr(0, line_end));
      good = middle;
    } catch (const inja::InjaError&) {
      good = middle;
    } catch (const json::exception&) {
      bad = middle;
    }
  }
  return text.substr(0, good);
}

class Expansion : public Evaluator {
 public:
  Expansion(const Template::Parsed& source, const Data& data, const Template::Parts& parts)
      : Evaluator(source, data), parts_(parts) {}

  std::string run() {
    visit(source_->tree.root);
    return std::move(output_);
  }

 private:
  using Evaluator::visit;

  void print(const inja::AstNode& node, std::string_view text) {
    output_ += text;
    if (output_.size() <= max_output_size) return;
    fail(node, fmt::format("expands to more than the limit of {} MiB; check its loops",
                           max_output_size >> 20U));
  }

  void visit(const inja::BlockNode& block) override {
    for (const auto& node : block.nodes) node->accept(*this);
  }

  void visit(const inja::TextNode& node) override {
    const auto text = std::string_view(source_->tree.content).substr(node.pos, node.length);
    print(node, text.substr(std::exchange(skips_line_end_, false) ? 1 : 0));
  }

  void visit(const inja::ExpressionListNode& node) override {
    const Data value = evaluate(node, node);
    if (value.text() != nullptr) return print(node, *value.text());
    const json other = whole(node, value);
    if (!other.is_null()) print(node, other.dump(-1, ' ', false, json::error_handler_t::replace));
  }

  void visit(const inja::IfStatementNode& node) override {
    visit(is_true(evaluate(node.condition, node)) ? node.true_statement : node.false_statement);
  }

  Data& variable(std::string_view name) {
    const auto own = std::find_if(variables_.begin() + scope_, variables_.end(),
                                  [&](const auto& one) { return one.first == name; });
    return own != variables_.end() ? own->second : variables_.emplace_back(name, Data()).second;
  }

  void repeat(const inja::ForStatementNode& node, const std::string* key, const std::string& name) {
    const Data items = evaluate(node.condition, node);
    if (key != nullptr ? !items.is_object() : items.list() == nullptr) {
      fail(node, fmt::format("this loop needs an {}, and is given a value of type {}; {}",
                             key != nullptr ? "object" : "array", items.to_json().type_name(),
                             see_manual));
    }
    const Data::Members members = key != nullptr ? items.members() : Data::Members();
    Loop loop{0, key != nullptr ? members.size() : items.list()->size(), loop_};
    loop_ = &loop;
    for (auto member = members.begin(); loop.index < loop.size; ++loop.index) {
      spend(node, key != nullptr ? 100 : 1);
      if (key != nullptr) variable(*key) = Data::of(std::string(member->first));
      variable(name) = key != nullptr ? (member++)->second : (*items.list())[loop.index];
      visit(node.body);
    }
    loop_ = loop.parent;
    variable(name) = variable(name).emptied();  // As in inja, it outlives its loop.
  }

  void visit(const inja::ForArrayStatementNode& node) override {
    repeat(node, nullptr, node.value);
  }
  void visit(const inja::ForObjectStatementNode& node) override {
    repeat(node, &node.key, node.value);
  }

  void visit(const inja::SetStatementNode& node) override {
    const Data value = evaluate(node.expression, node);
    const auto dot = node.key.find('.');
    Data& target = variable(std::string_view(node.key).substr(0, dot));
    if (dot == std::string::npos) return void(target = value);
    json changed = whole(node, target);
    spend(node, 20);
    with_types_checked(node, [&] {
      changed[json::json_pointer(replace_all(node.key.substr(dot), ".", "/"))] = whole(node, value);
    });
    target = Data::of(std::move(changed));
  }

  // A part sees the variables around it, and keeps those that it sets to itself.
  void expand_part(const inja::IncludeStatementNode& node) {
    const Template* part = parts_(node.file);
    if (part == nullptr)
      fail(node, fmt::format("there is no {}.inja among the templates", node.file));
    if (depth_ == max_include_depth)
      fail(node, fmt::format("includes are nested deeper than the limit of {}", max_include_depth));
    spend(node, 20);
    const auto* const includer = std::exchange(source_, &part->parsed());
    const auto outer_scope = std::exchange(scope_, std::ssize(variables_));
    ++depth_;
    visit(source_->tree.root);
    --depth_;
    variables_.erase(variables_.begin() + scope_, variables_.end());
    scope_ = outer_scope;
    source_ = includer;
  }

  // Within a line, a part loses its last line end. Alone on an indented line, all of it is
  // indented, and if it is empty the line goes.
  void visit(const inja::IncludeStatementNode& node) override {
    const std::size_t start = output_.size();
    expand_part(node);
    const std::string_view source = source_->tree.content;
    if (source.substr(source.rfind('\n', node.pos) + 1).starts_with("%%")) return;
    const std::size_t line = start == 0 ? 0 : output_.rfind('\n', start - 1) + 1;
    const std::string indent = output_.substr(line, start - line);
    const auto after = source.substr(std::min(source.find("%>", node.pos) + 2, source.size()));
    const bool is_alone = !indent.empty() && trim(indent).empty() && after.starts_with('\n');
    if (output_.size() == start && is_alone) {
      output_.resize(line);
      skips_line_end_ = true;
    } else if (output_.size() > start && output_.back() == '\n') {
      output_.pop_back();
    }
    if (!is_alone || skips_line_end_) return;
    const std::string text = replace_all(output_.substr(start), "\n", "\n" + indent);
    output_.resize(start);
    print(node, text);
  }

  void visit(const inja::BlockStatementNode& node) override { visit(node.block); }
  void visit(const inja::ExtendsStatementNode& node) override { fail(node, "there is no extends"); }

  // No node is of these kinds alone.
  void visit(const inja::ExpressionNode& /*node*/) override {}
  void visit(const inja::StatementNode& /*node*/) override {}
  void visit(const inja::ForStatementNode& /*node*/) override {}

  const Template::Parts& parts_;
  std::ptrdiff_t scope_ = 0;  ///< Where the variables of the innermost part start.
  std::size_t depth_ = 0;
  bool skips_line_end_ = false;
  std::string output_;
};

}  // namespace

Template::Template(const std::string& file, const std::string& text) {
  check_template_limits(file, text);
  const Activity parsing(file, "look for a tag that is no whole expression");
  try {
    parsed_ = std::make_unique<Parsed>(Parsed{file, inja_environment().parse(text)});
  } catch (const inja::InjaError& error) {
    throw InputError(fmt::format("{}:{}: {}; {}", file,
                                 std::max<std::size_t>(1, error.location.line), error.message,
                                 see_manual));
  } catch (const json::exception& error) {
    fail_at(
        file, before_bad_literal(text),
        fmt::format("a string, a number or a list must be written as in JSON ({})", error.what()));
  }
}

Template::~Template() = default;

std::string Template::expand(const Data& data, const Parts& parts) const {
  return Expansion(*parsed_, data, parts).run();
}

}  // namespace cubind::render
