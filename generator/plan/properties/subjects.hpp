// The plan of a library's properties: what has them, their types, and what is left out.
#pragma once

#include <string>
#include <vector>

#include "plan/plan.hpp"
#include "spec/properties.hpp"

namespace cubind::plan {

struct Property {
  std::string name;
  std::string c_name;  ///< An enumerator, or `record.member` where there is none.
  std::string guard;
  std::string since;
  int since_version = 0;
  bool has_id = true;
  bool deprecated = false;
  bool readable = false;
  bool writable = false;
  std::string kind;     ///< An enumerator of cubind::value_kind.
  std::string type;     ///< In C++; empty for the kinds that the templates spell.
  std::string storage;  ///< The C type that the library reads or writes; empty if it has no name.
  std::string member;   ///< Of the family's record.
  std::string until;    ///< Of a list: the value that ends it.
  std::string fixed;
  std::string other_route;
  std::string wins;
};

struct CallArgument {
  std::string role;  ///< "value", "id", "size", "self" or "part".
  std::string name;  ///< Of a part.
  std::string c_type;
  bool is_pointer = false;
  bool is_handle = false;
};

struct Call {
  std::string function;  ///< A raw function; empty if there is none.
  std::string c_name;
  std::string storage;  ///< What its prototype says of every value; empty for `void *`.
  bool takes_record = false;
  std::vector<CallArgument> arguments;
};

struct Part {
  std::string name;
  std::string type;
};

struct Triple {
  std::string name;
  std::vector<std::string> properties;
};

struct Subject {
  std::string kind;  ///< "handle", "view" or "builder".
  std::string name;
  std::string tags;
  std::string guard;
  std::string record;
  bool per_mode = false;
  std::vector<Part> parts;
  std::string via;
  std::string via_handle;
  Call get;
  Call set;
  std::vector<Property> properties;
  std::vector<Triple> triples;
  std::vector<Omission> omissions;  ///< What its family has and it lacks.
};

struct Family {
  std::string title;
  std::string c_name;
  int attributes = 0;
  int typed = 0;
  std::vector<Subject> subjects;
  std::vector<Omission> omissions;
};

struct Properties {
  std::string driver_version;      ///< A raw function.
  std::string compiled_in_status;  ///< A C enumerator.
  std::vector<Family> families;
};

class Context;

/// Comes after every other step. Adds names and findings to the context.
Properties plan_properties(Context& context, const spec::PropertySpec& spec);

}  // namespace cubind::plan
