#include "ir/type.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "support/text.hpp"

namespace cubind::ir {

struct Type::Node {
  Kind kind = Kind::named;
  bool is_const = false;
  bool is_volatile = false;
  std::string word;  ///< A name, or an array's length.
  std::optional<Type> target;
  std::vector<Type> parameters;
  std::string spelling;
  std::string declaration;
};

class Type::Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  std::optional<Type> whole() {
    constexpr std::size_t longest = 4096;  // Which bounds the depth of the tree.
    if (text_.size() > longest) return std::nullopt;
    const Type read = type();
    return is_sound_ && trim(text_).empty() ? std::optional(read) : std::nullopt;
  }

 private:
  bool take(char mark) {
    text_ = trim(text_);
    return text_.starts_with(mark) && (text_.remove_prefix(1), true);
  }

  // Up to the next mark. Qualifiers go into the node.
  std::string words(Node& node) {
    const std::string_view text = text_.substr(0, text_.find_first_of("*[](),"));
    text_.remove_prefix(text.size());
    Words rest = split(text, ' ');
    node.is_const = std::erase(rest, "const") != 0;
    node.is_volatile = std::erase(rest, "volatile") != 0;
    std::erase(rest, "");
    return join(rest, " ");
  }

  Type type() {
    Node named;
    named.word = words(named);
    is_sound_ = is_sound_ && !named.word.empty();
    Type read(std::move(named));
    for (Node& layer : layers()) {
      layer.target = read;
      read = Type(std::move(layer));
    }
    return read;
  }

  // A declarator's layers, innermost first: its stars, its suffixes from the right, and then what
  // stands in parentheses.
  std::vector<Node> layers() {
    std::vector<Node> found;
    while (take('*')) is_sound_ &= words(found.emplace_back(Node{Kind::pointer})).empty();
    std::vector<Node> outer;
    if (trim(text_).starts_with("(*") && take('(')) {
      outer = layers();
      is_sound_ &= take(')');
    }
    for (bool is_array = take('['); is_sound_ && (is_array || take('(')); is_array = take('[')) {
      Node suffix{is_array ? Kind::array : Kind::function};
      if (is_array) {
        suffix.word = words(suffix);
        is_sound_ &= take(']');
      } else if (!take(')')) {
        do suffix.parameters.push_back(type());
        while (is_sound_ && take(','));
        is_sound_ &= take(')');
      }
      outer.insert(outer.begin(), std::move(suffix));
    }
    found.insert(found.end(), outer.begin(), outer.end());
    return found;
  }

  std::string_view text_;
  bool is_sound_ = true;
};

Type::Type(Node node) {
  const auto made = std::make_shared<Node>(std::move(node));
  node_ = made;
  made->spelling = spell("", false);
  made->declaration = spell("", true);
}

Type Type::parse(std::string_view text) {
  // A library repeats a few hundred types, and sharing one makes comparing it free.
  thread_local std::map<std::string, Type, std::less<>> known;
  if (const auto found = known.find(text); found != known.end()) return found->second;
  const auto read = Parser(text).whole();
  return known.emplace(text, read ? *read : named(text)).first->second;
}

Type Type::named(std::string_view name) {
  thread_local const Type none{Node{}};
  return name.empty() ? none : Type(Node{.word = std::string(name)});
}

Type::Kind Type::kind() const { return node_->kind; }
bool Type::is_const() const { return node_->is_const; }
const Type& Type::target() const { return node_->target.value(); }
const std::string& Type::length() const { return node_->word; }
const std::vector<Type>& Type::parameters() const { return node_->parameters; }
const std::string& Type::spelling() const { return node_->spelling; }
const std::string& Type::declare() const { return node_->declaration; }
const Type& Type::base() const { return kind() == Kind::named ? *this : target().base(); }

const std::string& Type::name() const {
  static const std::string none;
  return kind() == Kind::named ? node_->word : none;
}

const Type* Type::pointee() const {
  const bool is_data =
      kind() == Kind::pointer && (target().kind() == Kind::named || target().pointee());
  return is_data ? &target() : nullptr;
}

std::vector<std::string> Type::names() const {
  Words found = kind() == Kind::named ? split(name(), ':') : target().names();
  for (const Type& parameter : parameters()) {
    for (auto& one : parameter.names()) found.push_back(std::move(one));
  }
  std::erase(found, "");
  return found;
}

Type Type::with_const(bool is_const) const {
  if (kind() == Kind::array && is_const) return with_parts(target().with_const());
  if (is_const == node_->is_const || kind() == Kind::function) return *this;
  Node changed = *node_;
  changed.is_const = is_const;
  return Type(std::move(changed));
}

Type Type::pointer_to() const { return Type(Node{.kind = Kind::pointer, .target = *this}); }

Type Type::with_parts(Type target, std::vector<Type> parameters) const {
  Node changed = *node_;
  changed.target = std::move(target);
  changed.parameters = std::move(parameters);
  return Type(std::move(changed));
}

// C declarators read inside out, so `declarator` holds what has been unwrapped so far.
std::string Type::spell(std::string declarator, bool is_cpp) const {
  const std::string qualifiers =
      std::string(node_->is_const ? "const " : "") + (node_->is_volatile ? "volatile " : "");
  const bool touches = declarator.empty() || (declarator.starts_with('[') && !is_cpp);
  const auto before = [&](const std::string& text) {
    return text + (touches ? "" : " ") + declarator;
  };
  if (kind() == Kind::named) return before(qualifiers + name());
  if (is_cpp && pointee() != nullptr) {
    return before(target().declare() + std::string(trim("* " + qualifiers)));
  }
  if (kind() == Kind::pointer) {
    const bool is_last = declarator.empty() || declarator.starts_with('[');
    declarator = fmt::format("*{}{}", is_last ? trim(qualifiers) : qualifiers, declarator);
    const bool binds_tighter = target().kind() == Kind::array || target().kind() == Kind::function;
    return target().spell(binds_tighter ? "(" + declarator + ")" : declarator, is_cpp);
  }
  if (kind() == Kind::array) return target().spell(declarator + "[" + length() + "]", is_cpp);
  Words spellings;
  for (const Type& parameter : parameters()) spellings.push_back(parameter.spelling());
  return target().spell(declarator + "(" + join(spellings, ", ") + ")", is_cpp);
}

std::string Type::declare(std::string_view name) const { return spell(std::string(name), true); }

// The spelling is a function of the tree, and tells any two trees apart.
bool Type::operator==(const Type& other) const {
  return node_ == other.node_ || spelling() == other.spelling();
}

}  // namespace cubind::ir
