// The order in which types can be declared: the names of records, then typedefs, then records.
#pragma once

#include <set>

#include "ir/type_table.hpp"

namespace cubind::plan {

class DeclarationOrder {
 public:
  /// Of those types of the table that are named.
  DeclarationOrder(const ir::TypeTable& table, const std::set<std::string>& names);

  std::vector<const ir::Typedef*> typedefs;  ///< Each after those it names.
  std::vector<const ir::Record*> records;    ///< Each after those it holds.

 private:
  void declare(const std::string& name);
  void complete(const ir::Type& type);
  void complete(const std::vector<ir::Field>& fields);

  const ir::TypeTable& table_;
  std::set<std::string> undeclared_;
  std::set<std::string> incomplete_;
};

}  // namespace cubind::plan
