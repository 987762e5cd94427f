#include "render/expression.hpp"

#include <algorithm>
#include <set>

#include "render/template_limits.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace cubind::render {
namespace {

using nlohmann::json;
using Operation = inja::FunctionStorage::Operation;

// Follows a path such as `results.0.name`.
std::optional<Data> follow(const Data& from, std::string_view path) {
  const auto dot = path.find('.');
  const auto next = from.find(path.substr(0, dot));
  return next && dot != std::string_view::npos ? follow(*next, path.substr(dot + 1)) : next;
}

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
  inja_environment().render(alone, arguments);
  return result;
}

}  // namespace

// inja's usual delimiters all occur in C++; these do not. Parsing changes an environment.
inja::Environment& inja_environment() {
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

void fail_at(const std::string& file, std::string_view before, std::string_view cause) {
  const auto line = 1 + std::ranges::count(before, '\n');
  throw InputError(fmt::format("{}:{}: {}", file, line, cause));
}

bool is_true(const Data& value) {
  if (value.boolean() != nullptr) return *value.boolean();
  if (value.list() != nullptr) return !value.list()->empty();
  const json whole = value.to_json();
  return whole.is_number() ? whole != 0 : !whole.empty();
}

void Evaluator::fail(const inja::AstNode& node, std::string_view cause) const {
  fail_at(source_->file, std::string_view(source_->tree.content).substr(0, node.pos), cause);
}

void Evaluator::spend(const inja::AstNode& node, std::size_t steps) {
  steps_ += steps;
  if (steps_ <= max_steps) return;
  fail(node, fmt::format("takes more than the limit of {} steps; check its loops", max_steps));
}

json Evaluator::whole(const inja::AstNode& node, const Data& value) {
  json copy = value.to_json();
  spend(node, weight(copy));
  return copy;
}

std::optional<Data> Evaluator::look_up(const inja::DataNode& node) {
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

std::optional<Data> Evaluator::try_evaluate(const inja::ExpressionNode& node) {
  spend(node, 1);
  node.accept(*this);
  return std::move(value_);
}

Data Evaluator::evaluate(const inja::ExpressionNode& node) {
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

Data Evaluator::evaluate(const inja::ExpressionListNode& list, const inja::AstNode& statement) {
  if (!list.root) fail(statement, fmt::format("empty expression; {}", see_manual));
  return evaluate(*list.root);
}

bool Evaluator::are_equal(const inja::AstNode& node, const Data& left, const Data& right) {
  if (left.text() == nullptr || right.text() == nullptr)
    return whole(node, left) == whole(node, right);
  spend(node, right.text()->size() / 4);
  return *left.text() == *right.text();
}

Data Evaluator::at(const inja::AstNode& node, const Data& of, const json& key) const {
  const std::string name =
      of.is_object() ? key.get<std::string>() : std::to_string(key.get<std::size_t>());
  const auto found = of.find(name);
  if (!found)
    fail(node, fmt::format("{} is out of range for this value; {}", key.dump(), see_manual));
  return *found;
}

// These need not evaluate all of their arguments, or can do without a copy of them.
Data Evaluator::apply(const inja::FunctionNode& node) {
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
      return Data::of(follow(data_, evaluate(operand(0)).to_json().get<std::string>()).has_value());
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

Data Evaluator::call(const inja::FunctionNode& node) {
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

void Evaluator::visit(const inja::LiteralNode& node) { value_ = Data::of(node.value); }
void Evaluator::visit(const inja::DataNode& node) { value_ = look_up(node); }
void Evaluator::visit(const inja::FunctionNode& node) {
  with_types_checked(node, [&] { value_ = apply(node); });
}

}  // namespace cubind::render
