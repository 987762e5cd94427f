// inja's own renderer needs all its data as JSON, has no limits, and trusts its functions'
// arguments. So statements are walked here, and inja parses them and computes the functions.
#include "render/template.hpp"

#include <fmt/core.h>

#include <algorithm>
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

bool is_true(const Data& value) {
  if (value.boolean() != nullptr) return *value.boolean();
  if (value.list() != nullptr) return !value.list()->empty();
  const json whole = value.to_json();
  return whole.is_number() ? whole != 0 : !whole.empty();
}

// Follows a path such as `results.0.name`.
std::optional<Data> follow(const Data& from, std::string_view path) {
  const auto dot = path.find('.');
  const auto next = from.find(path.substr(0, dot));
  return next && dot != none ? follow(*next, path.substr(dot + 1)) : next;
}

struct Loop {
  std::size_t index;
  std::size_t size;
  const Loop* parent;
};

// A copy, since `set` may keep it beyond its loop.
json loop_data(const Loop& loop) {
  const bool is_last = loop.index + 1 == loop.size;
  json data{{"index", loop.index},
            {"index1", loop.index + 1},
            {"is_first", loop.index == 0},
            {"is_last", is_last},
            {"comma", is_last ? "" : ", "}};
  if (loop.parent != nullptr) data["parent"] = loop_data(*loop.parent);
  return data;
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
  Expansion(const Template::Parsed& source, const Data& data, const Template::Parts& parts)
      : source_(&source), data_(data), parts_(parts) {}

  std::string run() {
    visit(source_->tree.root);
    return std::move(output_);
  }

 private:
  [[noreturn]] void fail(const inja::AstNode& node, std::string_view cause) const {
    fail_at(source_->file, std::string_view(source_->tree.content).substr(0, node.pos), cause);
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

  json whole(const inja::AstNode& node, const Data& value) {
    json copy = value.to_json();
    spend(node, weight(copy));
    return copy;
  }

  std::optional<Data> look_up(const inja::DataNode& node) {
    const std::string_view path = node.name;
    const std::string_view name = path.substr(0, path.find('.'));
    const auto within = [&](const Data& value) {
      return name == path ? value : follow(value, path.substr(name.size() + 1));
    };
    std::optional<Data> found;
    const auto variable = std::find_if(variables_.rbegin(), variables_.rend(),
                                       [&](const auto& one) { return one.first == name; });
    if (name == "loop" && loop_ != nullptr) {
      json loop = loop_data(*loop_);
      spend(node, weight(loop));
      found = within(Data::of(std::move(loop)));
    } else if (variable != variables_.rend()) {
      found = within(variable->second);
    }
    if (!found) found = follow(data_, path);
    // Whatever it is may just have been computed.
    if (found) spend(node, 5 + (found->list() != nullptr ? found->list()->size() : 0));
    return found;
  }

  /// Nothing for a variable that does not exist.
  std::optional<Data> try_evaluate(const inja::ExpressionNode& node) {
    spend(node, 1);
    node.accept(*this);
    return std::move(value_);
  }

  Data evaluate(const inja::ExpressionNode& node) {
    if (auto value = try_evaluate(node)) return std::move(*value);
    const std::string& path = dynamic_cast<const inja::DataNode&>(node).name;
    const std::string name = path.substr(0, path.find('.'));
    if (has_word({name}, {"library", "group"}) && !data_.find(name) && data_.find("toolkit")) {
      fail(node,
           fmt::format("variable '{0}' not found; only a template with {{{0}}} in its path has it",
                       name));
    }
    std::set<std::string> keys;
    collect_keys(data_.to_json(), keys);
    fail(node, fmt::format(R"(variable '{}' not found; did you mean "{}"?)", path,
                           nearest(path.substr(path.rfind('.') + 1), {keys.begin(), keys.end()})));
  }

  Data evaluate(const inja::ExpressionListNode& list, const inja::AstNode& statement) {
    if (!list.root) fail(statement, fmt::format("empty expression; {}", see_manual));
    return evaluate(*list.root);
  }

  bool are_equal(const inja::AstNode& node, const Data& left, const Data& right) {
    if (left.text() == nullptr || right.text() == nullptr)
      return whole(node, left) == whole(node, right);
    spend(node, right.text()->size() / 4);
    return *left.text() == *right.text();
  }

  Data at(const inja::AstNode& node, const Data& of, const json& key) const {
    const std::string name =
        of.is_object() ? key.get<std::string>() : std::to_string(key.get<std::size_t>());
    const auto found = of.find(name);
    if (!found) fail(node, fmt::format("{} is out of range for this value; {}", key.dump(), see_manual));
    return *found;
  }

  // These need not evaluate all of their arguments, or can do without a copy of them.
  Data apply(const inja::FunctionNode& node) {
    const auto operand = [&](std::size_t index) -> const inja::ExpressionNode& {
      if (index >= node.arguments.size())
        fail(node, fmt::format("a value is missing; {}", see_manual));
      return *node.arguments[index];
    };
    const auto holds = [&](std::size_t index) { return is_true(evaluate(operand(index))); };
    switch (node.operation) {
      case Operation::Not:
        return Data::of(!holds(0));
      case Operation::And:
        return Data::of(holds(0) && holds(1));
      case Operation::Or:
        return Data::of(holds(0) || holds(1));
      case Operation::Equal:
      case Operation::NotEqual:
        return Data::of(are_equal(node, evaluate(operand(0)), evaluate(operand(1))) ==
                        (node.operation == Operation::Equal));
      case Operation::Greater:
        return Data::of(whole(node, evaluate(operand(0))) > whole(node, evaluate(operand(1))));
      case Operation::Length: {
        const Data of = evaluate(operand(0));
        if (of.text() != nullptr) return Data::of(of.text()->size());
        return Data::of(of.list() != nullptr ? of.list()->size() : whole(node, of).size());
      }
      case Operation::Default: {
        const auto given = try_evaluate(operand(0));
        return given ? *given : evaluate(operand(1));
      }
      case Operation::Exists:
        return Data::of(
            follow(data_, evaluate(operand(0)).to_json().get<std::string>()).has_value());
      case Operation::At:
        return at(node, evaluate(operand(0)), evaluate(operand(1)).to_json());
      case Operation::AtId: {
        const auto* key = dynamic_cast<const inja::DataNode*>(&operand(1));
        if (key == nullptr) fail(node, fmt::format("a name must follow the dot; {}", see_manual));
        return at(node, evaluate(operand(0)), key->name);
      }
      default:
        return call(node);
    }
  }

  Data call(const inja::FunctionNode& node) {
    json arguments = json::array();
    for (const auto& argument : node.arguments) arguments.push_back(evaluate(*argument).to_json());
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
    if (is({"capitalize"}) && first == "") return Data::of("");
    // Their results can be as large as the product of their arguments.
    if (is({"join"})) spend(node, first.size() * weight(last));
    if (is({"replace"})) {
      const auto text = first.get<std::string>();
      const auto from = arguments[1].get<std::string>();
      if (from.empty()) return Data::of(std::string(text));
      spend(node, static_cast<std::size_t>(std::ranges::count(text, from[0])) * (1 + weight(last)));
      return Data::of(replace_all(text, from, last.get<std::string>()));
    }
    try {
      json result = compute_with_inja(node, arguments);
      spend(node, weight(result));
      return Data::of(std::move(result));
    } catch (const inja::InjaError& error) {
      fail(node, fmt::format("{}; {}", error.message, see_manual));
    } catch (const std::logic_error&) {
      fail(node,
           fmt::format("{} is given {}, which is no number that it can hold", node.name,
                       first.dump(-1, ' ', false, json::error_handler_t::replace).substr(0, 60)));
    }
  }

  void visit(const inja::LiteralNode& node) override { value_ = Data::of(node.value); }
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
    if (dot == none) return void(target = value);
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

  const Template::Parsed* source_;
  const Data& data_;
  const Template::Parts& parts_;
  std::vector<std::pair<std::string_view, Data>> variables_;
  std::ptrdiff_t scope_ = 0;  ///< Where the variables of the innermost part start.
  std::size_t depth_ = 0;
  const Loop* loop_ = nullptr;
  std::optional<Data> value_;  ///< Of the expression that was visited last.
  bool skips_line_end_ = false;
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

std::string Template::expand(const Data& data, const Parts& parts) const {
  return Expansion(*parsed_, data, parts).run();
}

}  // namespace cubind::render
