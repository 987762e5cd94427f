// inja's own renderer copies every list that it loops over, has no limits, and trusts its
// functions' arguments. So statements are walked here, by reference, and inja computes the
// functions.
#include "render/template.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <inja/inja.hpp>
#include <set>

#include "render/template_limits.hpp"
#include "support/activity.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cubind::render {

using nlohmann::json;

struct Template::Parsed {
  std::string file;
  inja::Template tree;
};

namespace {

using Operation = inja::FunctionStorage::Operation;
constexpr auto none = std::string_view::npos;
constexpr const char* see_manual = "docs/templates.md has the syntax";

// inja's usual delimiters all occur in C++; these do not. Parsing changes an environment.
inja::Environment& environment() {
  thread_local inja::Environment made = [] {
    inja::Environment ours;
    ours.set_expression("<$", "$>");
    ours.set_statement("<%", "%>");
    ours.set_comment("<#", "#>");
    ours.set_line_statement("%%");
    ours.set_search_included_templates_in_files(false);
    ours.add_callback("markdown", 1, [](inja::Arguments& arguments) {
      return markdown_text(arguments[0]->get<std::string>());
    });
    return ours;
  }();
  return made;
}

[[noreturn]] void fail_at(const std::string& file, std::string_view before,
                          std::string_view cause) {
  const auto line = 1 + std::ranges::count(before, '\n');
  throw InputError(fmt::format("{}:{}: {}", file, line, cause));
}

// inja does not say where a literal is no JSON. It is where the shortest such beginning ends.
std::string_view before_bad_literal(std::string_view text) {
  std::size_t good = 0;
  for (std::size_t bad = text.size(); bad - good > 1;) {
    const std::size_t middle = (good + bad) / 2;
    const auto line_end = text.find('\n', middle - 1);
    try {
      environment().parse(text.substr(0, line_end));
      good = middle;
    } catch (const inja::InjaError&) {
      good = middle;
    } catch (const json::exception&) {
      bad = middle;
    }
  }
  return text.substr(0, good);
}

/// A part of the data or of the template, or something computed, which `owner` then keeps.
struct Value {
  const json* data = nullptr;
  std::shared_ptr<const json> owner = {};

  const json& operator*() const { return *data; }
  const json* operator->() const { return data; }
};

Value computed(json value) {
  auto owner = std::make_shared<const json>(std::move(value));
  return {owner.get(), owner};
}

Value truth(bool holds) {
  static const json yes = true;
  static const json no = false;
  return {holds ? &yes : &no};
}

bool is_true(const json& value) {
  if (value.is_boolean()) return value.get<bool>();
  return value.is_number() ? value != 0 : !value.empty();
}

// Follows a path such as `results.0.name`; null where it leads nowhere.
const json* follow(const json* at, std::string_view path) {
  while (at != nullptr && !path.empty()) {
    const std::string_view key = path.substr(0, path.find('.'));
    path.remove_prefix(std::min(key.size() + 1, path.size()));
    if (at->is_array()) {
      std::size_t index = 0;
      const auto [end, error] = std::from_chars(key.begin(), key.end(), index);
      at = error == std::errc() && end == key.end() && index < at->size() ? &(*at)[index] : nullptr;
    } else {
      const auto found = at->find(key);
      at = found != at->end() ? &*found : nullptr;
    }
  }
  return at;
}

// The steps that it takes to copy or compare a value.
std::size_t weight(const json& value) {
  if (value.is_string()) return value.get_ref<const std::string&>().size() / 4;
  std::size_t sum = 0;
  if (value.is_structured()) {
    for (const auto& item : value) sum += 8 + weight(item);
  }
  return sum;
}

void collect_keys(const json& data, std::set<std::string>& keys) {
  if (!data.is_structured()) return;
  for (const auto& item : data.items()) {
    if (data.is_object()) keys.insert(item.key());
    collect_keys(item.value(), keys);
  }
}

json compute_with_inja(const inja::FunctionNode& node, const json& arguments) {
  auto call = std::make_shared<inja::FunctionNode>(node);
  call->pos = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    call->arguments[i] = std::make_shared<inja::DataNode>(std::to_string(i), 0);
  }
  json result;
  auto keep = std::make_shared<inja::FunctionNode>("keep", 0);
  keep->arguments = {call};
  keep->callback = [&](inja::Arguments& given) { return result = *given[0], json(); };
  auto statement = std::make_shared<inja::ExpressionListNode>(0);
  statement->root = keep;
  inja::Template alone(" ");
  alone.root.nodes = {statement};
  environment().render(alone, arguments);
  return result;
}

class Expansion : public inja::NodeVisitor {
 public:
  Expansion(const Template::Parsed& source, const json& data) : source_(source), data_(data) {}

  std::string run() {
    visit(source_.tree.root);
    return std::move(output_);
  }

 private:
  struct Loop {
    std::size_t index;
    std::size_t size;
  };

  [[noreturn]] void fail(const inja::AstNode& node, std::string_view cause) const {
    fail_at(source_.file, std::string_view(source_.tree.content).substr(0, node.pos), cause);
  }

  void spend(const inja::AstNode& node, std::size_t steps) {
    steps_ += steps;
    if (steps_ <= max_steps) return;
    fail(node, fmt::format("takes more than the limit of {} steps; check its loops", max_steps));
  }

  void print(const inja::AstNode& node, std::string_view text) {
    output_ += text;
    if (output_.size() <= max_output_size) return;
    fail(node, fmt::format("expands to more than the limit of {} MiB; check its loops",
                           max_output_size >> 20U));
  }

  // Expressions.

  json loop_data(std::size_t depth) const {
    const auto [index, size] = loops_[depth - 1];
    json loop;
    loop["index"] = index;
    loop["index1"] = index + 1;
    loop["is_first"] = index == 0;
    loop["is_last"] = index + 1 == size;
    if (depth > 1) loop["parent"] = loop_data(depth - 1);
    return loop;
  }

  Value look_up(const inja::DataNode& node) {
    const std::string_view path = node.name;
    const std::string_view name = path.substr(0, path.find('.'));
    Value found;
    if (name == "loop" && !loops_.empty()) {
      spend(node, 20 * loops_.size());
      found = computed(loop_data(loops_.size()));
    } else if (const auto variable = variables_.find(name); variable != variables_.end()) {
      found = variable->second;
    }
    found.data = follow(found.data, path.substr(std::min(name.size() + 1, path.size())));
    return found.data != nullptr ? found : Value{follow(&data_, path)};
  }

  /// Null for a variable that does not exist.
  Value try_evaluate(const inja::ExpressionNode& node) {
    spend(node, 1);
    node.accept(*this);
    return std::move(value_);
  }

  Value evaluate(const inja::ExpressionNode& node) {
    Value value = try_evaluate(node);
    if (value.data != nullptr) return value;
    const std::string& path = dynamic_cast<const inja::DataNode&>(node).name;
    std::set<std::string> keys;
    collect_keys(data_, keys);
    fail(node, fmt::format(R"(variable '{}' not found; did you mean "{}"?)", path,
                           nearest(path.substr(path.rfind('.') + 1), {keys.begin(), keys.end()})));
  }

  Value evaluate(const inja::ExpressionListNode& list, const inja::AstNode& statement) {
    if (!list.root) fail(statement, fmt::format("empty expression; {}", see_manual));
    return evaluate(*list.root);
  }

  // These need not evaluate all of their arguments, or can do without a copy of them.
  Value apply(const inja::FunctionNode& node) {
    const auto operand = [&](std::size_t index) -> const inja::ExpressionNode& {
      if (index >= node.arguments.size())
        fail(node, fmt::format("a value is missing; {}", see_manual));
      return *node.arguments[index];
    };
    const auto holds = [&](std::size_t index) { return is_true(*evaluate(operand(index))); };
    switch (node.operation) {
      case Operation::Not:
        return truth(!holds(0));
      case Operation::And:
        return truth(holds(0) && holds(1));
      case Operation::Or:
        return truth(holds(0) || holds(1));
      case Operation::Equal:
      case Operation::NotEqual:
      case Operation::Greater: {
        const Value left = evaluate(operand(0));
        const Value right = evaluate(operand(1));
        spend(node, weight(*right));
        if (node.operation == Operation::Greater) return truth(*left > *right);
        return truth((*left == *right) == (node.operation == Operation::Equal));
      }
      case Operation::Length: {
        const Value of = evaluate(operand(0));
        return computed(of->is_string() ? of->get_ref<const std::string&>().size() : of->size());
      }
      case Operation::Default: {
        const Value given = try_evaluate(operand(0));
        return given.data != nullptr ? given : evaluate(operand(1));
      }
      case Operation::Exists:
        return truth(follow(&data_, evaluate(operand(0))->get<std::string>()) != nullptr);
      case Operation::At: {
        const Value of = evaluate(operand(0));
        const Value key = evaluate(operand(1));
        return {
            of->is_object() ? &of->at(key->get<std::string>()) : &of->at(key->get<std::size_t>()),
            of.owner};
      }
      case Operation::AtId: {
        const Value of = evaluate(operand(0));
        const auto* key = dynamic_cast<const inja::DataNode*>(&operand(1));
        if (key == nullptr) fail(node, fmt::format("a name must follow the dot; {}", see_manual));
        return {&of->at(key->name), of.owner};
      }
      default:
        return call(node);
    }
  }

  Value call(const inja::FunctionNode& node) {
    json arguments = json::array();
    for (const auto& argument : node.arguments) arguments.push_back(*evaluate(*argument));
    spend(node, 100 + weight(arguments));
    const json& first = arguments.empty() ? arguments : arguments.front();
    const json& last = arguments.empty() ? arguments : arguments.back();
    const auto is = [&](std::initializer_list<std::string_view> names) {
      return std::ranges::count(names, node.name) != 0;
    };
    if (is({"first", "last", "min", "max"}) && first.empty()) {
      fail(node, node.name + " is given an empty list; test its length first");
    }
    if (node.operation == Operation::Modulo && last.get<long long>() == 0) {
      fail(node, "% is given zero as its divisor; test for that first");
    }
    if ((node.operation == Operation::Modulo || is({"divisibleBy"})) && last == -1) {
      arguments.back() = 1;  // The same remainder, and the smallest integer cannot overflow.
    }
    if (is({"range"}) && (first < 0 || first >= max_range)) {
      fail(node, fmt::format("range takes a number below {}, and no negative one", max_range));
    }
    if (is({"capitalize"}) && first == "") return computed("");
    // Their results can be as large as the product of their arguments.
    if (is({"join"})) spend(node, first.size() * weight(last));
    if (is({"replace"})) {
      const auto text = first.get<std::string>();
      const auto from = arguments[1].get<std::string>();
      if (from.empty()) return computed(text);
      spend(node, static_cast<std::size_t>(std::ranges::count(text, from[0])) * (1 + weight(last)));
      return computed(replace_all(text, from, last.get<std::string>()));
    }
    try {
      Value result = computed(compute_with_inja(node, arguments));
      spend(node, weight(*result));
      return result;
    } catch (const inja::InjaError& error) {
      fail(node, fmt::format("{}; {}", error.message, see_manual));
    } catch (const std::logic_error&) {
      fail(node,
           fmt::format("{} is given {}, which is no number that it can hold", node.name,
                       first.dump(-1, ' ', false, json::error_handler_t::replace).substr(0, 60)));
    }
  }

  void visit(const inja::LiteralNode& node) override { value_ = {&node.value}; }
  void visit(const inja::DataNode& node) override { value_ = look_up(node); }
  void visit(const inja::FunctionNode& node) override {
    with_types_checked(node, [&] { value_ = apply(node); });
  }

  template <class Action>
  void with_types_checked(const inja::AstNode& node, Action action) {
    try {
      action();
    } catch (const json::exception& error) {
      fail(node,
           fmt::format("a value does not fit its use ({}); docs/templates.md describes the data",
                       error.what()));
    }
  }

  // Statements.

  void visit(const inja::BlockNode& block) override {
    for (const auto& node : block.nodes) node->accept(*this);
  }

  void visit(const inja::TextNode& node) override {
    print(node, std::string_view(source_.tree.content).substr(node.pos, node.length));
  }

  void visit(const inja::ExpressionListNode& node) override {
    const Value value = evaluate(node, node);
    if (value->is_string()) return print(node, value->get_ref<const std::string&>());
    if (!value->is_null()) print(node, value->dump(-1, ' ', false, json::error_handler_t::replace));
  }

  void visit(const inja::IfStatementNode& node) override {
    visit(is_true(*evaluate(node.condition, node)) ? node.true_statement : node.false_statement);
  }

  void repeat(const inja::ForStatementNode& node, const std::string* key, const std::string& name) {
    const Value items = evaluate(node.condition, node);
    if (key != nullptr ? !items->is_object() : !items->is_array()) {
      fail(node, fmt::format("this loop needs an {}, and is given a value of type {}; {}",
                             key != nullptr ? "object" : "array", items->type_name(), see_manual));
    }
    Value& variable = variables_[name];
    loops_.push_back({0, items->size()});
    for (auto item = items->begin(); item != items->end(); ++item, ++loops_.back().index) {
      spend(node, key != nullptr ? 10 : 1);
      if (key != nullptr) variables_[*key] = computed(item.key());
      variable = {&*item, items.owner};
      visit(node.body);
    }
    loops_.pop_back();
    // As in inja, the variable outlives its loop, emptied.
    variable = computed(variable.data != nullptr ? variable->type() : json::value_t::null);
  }

  void visit(const inja::ForArrayStatementNode& node) override {
    repeat(node, nullptr, node.value);
  }
  void visit(const inja::ForObjectStatementNode& node) override {
    repeat(node, &node.key, node.value);
  }

  void visit(const inja::SetStatementNode& node) override {
    const Value value = evaluate(node.expression, node);
    const auto dot = node.key.find('.');
    Value& variable = variables_[node.key.substr(0, dot)];
    if (dot == none) return void(variable = value);
    json whole = variable.data != nullptr ? *variable : json();
    spend(node, 20 + weight(whole) + weight(*value));
    with_types_checked(node, [&] {
      whole[json::json_pointer(replace_all(node.key.substr(dot), ".", "/"))] = *value;
    });
    variable = computed(std::move(whole));
  }

  void visit(const inja::BlockStatementNode& node) override { visit(node.block); }
  void visit(const inja::IncludeStatementNode& node) override { fail(node, "there is no include"); }
  void visit(const inja::ExtendsStatementNode& node) override { fail(node, "there is no extends"); }

  // No node is of these kinds alone.
  void visit(const inja::ExpressionNode& /*node*/) override {}
  void visit(const inja::StatementNode& /*node*/) override {}
  void visit(const inja::ForStatementNode& /*node*/) override {}

  const Template::Parsed& source_;
  const json& data_;
  std::map<std::string, Value, std::less<>> variables_;
  std::vector<Loop> loops_;
  Value value_;  ///< Of the expression that was visited last.
  std::string output_;
  std::size_t steps_ = 0;
};

}  // namespace

Template::Template(const std::string& file, const std::string& text) {
  check_template_limits(file, text);
  const Activity parsing(file, "look for a tag that is no whole expression");
  try {
    parsed_ = std::make_unique<Parsed>(Parsed{file, environment().parse(text)});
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

std::string Template::expand(const json& data) const { return Expansion(*parsed_, data).run(); }

}  // namespace cubind::render
