// A C type as a tree. Its text is read once, when a header or a file is, and only written after
// that.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace cubind::ir {

/// Immutable, and cheap to copy.
class Type {
 public:
  enum class Kind { named, pointer, array, function };

  Type() : Type(named("")) {}  ///< No type at all.
  /// Reads a type such as `const T *const *` or `void (*)(int, ...)`. Other text is one name.
  static Type parse(std::string_view text);
  static Type named(std::string_view name);

  Kind kind() const;
  bool empty() const { return kind() == Kind::named && name().empty(); }
  /// Whether the object itself is const: `char *const` is, and `const char *` is not.
  bool is_const() const;
  const std::string& name() const;  ///< Empty unless it is a named type.
  /// What it points to, holds or returns. Not for a named type.
  const Type& target() const;
  const std::string& length() const;            ///< Of an array; empty if that is unknown.
  const std::vector<Type>& parameters() const;  ///< Of a function.

  /// What a data pointer points to; null for any other type, and for a pointer to an array.
  const Type* pointee() const;
  /// The named type at the end of its pointers, arrays and results.
  const Type& base() const;
  /// Every name in it. `Outer::Inner` gives both.
  std::vector<std::string> names() const;

  Type with_const(bool is_const = true) const;
  Type without_const() const { return with_const(false); }
  Type pointer_to() const;
  /// The same pointer, array or function, made of other types.
  Type with_parts(Type target, std::vector<Type> parameters = {}) const;

  /// As files have it: `const char *`.
  const std::string& spelling() const;
  /// A declaration as C++ programmers space it: `int* count`, `void (*done)(int)`.
  std::string declare(std::string_view name) const;
  const std::string& declare() const;  ///< Without a name.

  bool operator==(const Type& other) const;

 private:
  struct Node;
  class Parser;
  explicit Type(Node node);
  std::string spell(std::string declarator, bool is_cpp) const;

  std::shared_ptr<const Node> node_;
};

/// The types that rules and templates know by themselves.
namespace builtin {
inline const Type void_type = Type::parse("void");
inline const Type bool_type = Type::parse("bool");
inline const Type char_type = Type::parse("char");
inline const Type int_type = Type::parse("int");
inline const Type unsigned_type = Type::parse("unsigned int");
inline const Type size_type = Type::parse("size_t");
inline const Type text_type = Type::parse("const char *");
}  // namespace builtin

}  // namespace cubind::ir
