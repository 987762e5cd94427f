// What the names of types mean: those of some libraries, and those of C itself.
#pragma once

#include <string_view>
#include <unordered_map>

#include "ir/ir.hpp"

namespace cubind::ir {

/// It refers to the declarations that it is given. Of two with one name, the later counts.
class TypeTable {
 public:
  void add(const Typedef& alias) { typedefs_[alias.name] = &alias; }
  void add(const Record& record) { records_[record.name] = &record; }
  void add(const Enum& values) { enums_[values.name] = &values; }
  void add(const Library& library);
  /// Adds the names that this one lacks.
  void merge(const TypeTable& other);

  // Null if the name is no such thing.
  const Typedef* alias(std::string_view name) const { return find(typedefs_, name); }
  const Record* record(std::string_view name) const { return find(records_, name); }
  const Enum* enumeration(std::string_view name) const { return find(enums_, name); }

  /// With every typedef followed, at every level, the C library's too.
  Type canonical(const Type& type, int depth = 0) const;

  static constexpr int longest_chain = 32;  ///< Of typedefs; a stored file could hold a cycle.

 private:
  template <class Declaration>
  using ByName = std::unordered_map<std::string_view, const Declaration*>;

  template <class Declaration>
  static const Declaration* find(const ByName<Declaration>& map, std::string_view name) {
    const auto found = map.find(name);
    return found != map.end() ? found->second : nullptr;
  }

  ByName<Typedef> typedefs_;
  ByName<Record> records_;
  ByName<Enum> enums_;
};

/// A type of the language or of <stdint.h>, as on x86-64 Linux, which the IR describes.
struct Fundamental {
  enum Kind { nothing, character, integer, floating };
  Kind kind;
  int size;
  std::string_view stands_for = {};  ///< If it is a typedef.
};

/// Null for any other type.
const Fundamental* fundamental(const Type& type);

}  // namespace cubind::ir
