// The expressions of a template: variables, operators and functions, within a budget of steps.
#pragma once

#include <fmt/core.h>

#include <inja/inja.hpp>

#include "render/template.hpp"

namespace cubind::render {

struct Template::Parsed {
  std::string file;
  inja::Template tree;
};

inline constexpr const char* see_manual = "docs/templates.md has the syntax";

inja::Environment& inja_environment();
/// `before` is the text of the file up to the mistake.
[[noreturn]] void fail_at(const std::string& file, std::string_view before, std::string_view cause);
bool is_true(const Data& value);

struct Loop {
  std::size_t index;
  std::size_t size;
  const Loop* parent;
};

class Evaluator : public inja::NodeVisitor {
 protected:
  Evaluator(const Template::Parsed& source, const Data& data) : source_(&source), data_(data) {}

  [[noreturn]] void fail(const inja::AstNode& node, std::string_view cause) const;
  void spend(const inja::AstNode& node, std::size_t steps);
  Data evaluate(const inja::ExpressionListNode& list, const inja::AstNode& statement);
  /// A copy as JSON, which costs by its size.
  nlohmann::json whole(const inja::AstNode& node, const Data& value);

  template <class Action>
  void with_types_checked(const inja::AstNode& node, Action action) {
    try {
      action();
    } catch (const nlohmann::json::exception& error) {
      fail(node,
           fmt::format("a value does not fit its use ({}); docs/templates.md describes the data",
                       error.what()));
    }
  }

  using NodeVisitor::visit;
  void visit(const inja::LiteralNode& node) override;
  void visit(const inja::DataNode& node) override;
  void visit(const inja::FunctionNode& node) override;

  const Template::Parsed* source_;
  std::vector<std::pair<std::string_view, Data>> variables_;
  const Loop* loop_ = nullptr;

 private:
  std::optional<Data> look_up(const inja::DataNode& node);
  /// Nothing for a variable that does not exist.
  std::optional<Data> try_evaluate(const inja::ExpressionNode& node);
  Data evaluate(const inja::ExpressionNode& node);
  bool are_equal(const inja::AstNode& node, const Data& left, const Data& right);
  Data at(const inja::AstNode& node, const Data& of, const nlohmann::json& key) const;
  Data apply(const inja::FunctionNode& node);
  Data call(const inja::FunctionNode& node);

  const Data& data_;
  std::optional<Data> value_;  ///< Of the expression that was visited last.
  std::size_t steps_ = 0;
};

}  // namespace cubind::render
