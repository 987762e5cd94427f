// The plan: every decision about one library in one major, as plain data for the templates.
//
// A `guard` is a preprocessor condition on the toolkit's version; "1" means every release. A
// `since` is the first release of the major that has the thing. C++ names of types are qualified
// by their library, as in `driver::stream`, so that no parameter's name can hide them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "plan/trampolines/trampoline.hpp"
#include "plan/wrappers/wrapper.hpp"

namespace cubind::plan {

struct Enumerator {
  std::string name;
  std::string c_name;
  std::string guard;
  std::string since;
  bool deprecated = false;
  std::int64_t value = 0;  ///< In the newest release that has it.
};

/// A C enum, and where it exists. An enum of flags may exist more widely, and NVIDIA may rename
/// one.
struct NativeEnum {
  std::string c_name;
  std::string guard;
};

struct Enum {
  std::string name;
  std::string c_name;  ///< Empty for a family of macros.
  std::string guard;
  std::vector<NativeEnum> natives;
  std::string since;
  std::string underlying;  ///< Empty: that of the C enum.
  bool is_flags = false;
  bool is_status = false;
  std::vector<Enumerator> enumerators;
  /// The enumerators again, so ordered that the first with a value is its best name.
  std::vector<Enumerator> by_preference;
};

struct Constant {
  std::string name;
  std::string c_name;
  std::string guard;
  std::string type;         ///< A handle or a scoped enum; empty where the C type stays.
  bool is_pointer = false;  ///< A cast, so no constant expression.
};

struct Handle {
  std::string name;
  std::string c_type;
  std::string guard;
  std::string kind;  ///< Tells integer handles apart; empty for a pointer to an opaque struct.
  bool is_implicit = false;  ///< Converts from its C value without being asked.
  bool is_nullable = true;
  bool is_address = false;      ///< Takes byte offsets.
  bool is_index = false;        ///< Converts to its C value too.
  bool is_stream = false;       ///< Takes part in the stream protocol.
  bool is_entry_point = false;  ///< Converts from a pointer to a function.
};

struct Owner {
  std::string name;
  std::string guard;
  std::string holds;    ///< The C++ type.
  std::string member;   ///< Of a struct: the member that is released.
  std::string release;  ///< The raw function.
  std::string c_release;
  bool per_mode = false;  ///< Depends on the default stream mode.
  bool zero_is_valid = false;
  std::vector<Argument> arguments;  ///< Of the release function; those with role `value` are kept.
};

struct RawFunction {
  std::string name;
  std::string c_name;
  std::string guard;
  std::string since;
  std::string symbol;
  std::string per_thread_symbol;
  int needs = 0;  ///< The oldest library that has it, as a version number.
  int per_thread_needs = 0;
  std::string driver_since;  ///< Its ABI version as a release; empty if there is none.
  bool deprecated = false;
  std::string returns;
  std::vector<Argument> parameters;  ///< Role `c`: as the header declares them.
};

struct Group {
  std::string name;
  std::vector<Wrapper> wrappers;
};

/// Something that a person should look at.
struct Finding {
  std::string subject;  ///< The C name.
  std::string message;
  std::string advice;     ///< Spec text that would settle it; may be empty.
  bool reviewed = false;  ///< Its subject is published as it stands.
};

struct Omission {
  std::string name;
  std::string reason;
};

struct Status {
  std::string c_type;
  std::string library;  ///< The library that declares the type.
  std::string success;
  std::string refused;  ///< The status of arguments that a wrapper refuses.
  std::string missing_function;
  std::string missing_library;
  std::string stub;        ///< Empty if there is none.
  bool has_names = false;  ///< Whether there is a scoped enum `status`.
  std::string describe;    ///< A raw function, or empty.
  bool describe_returns_text = false;
  std::string installed_version;  ///< A raw function, or empty.
};

struct Counts {
  int functions = 0;     ///< Distinct C names.
  int wrapped = 0;       ///< Those with a checked wrapper.
  int unclassified = 0;  ///< Those with a parameter that nothing has classified.
  int untyped = 0;       ///< Those with a pointer that specs/ leaves as it is, with a reason.
  int enums = 0;
  int enumerators = 0;
};

struct Library {
  std::string name;
  int major = 0;
  std::vector<std::string> releases;
  int first_version = 0;
  std::vector<std::string> headers;
  std::vector<std::string> depends;
  std::string version_header;
  std::string version_macro;
  std::string per_thread_macro;  ///< Empty if no function depends on it.
  std::vector<std::string> linux_names;
  std::vector<std::string> windows_names;
  std::string link_name;
  bool always_linked = false;
  bool system_library = false;
  Status status;

  std::vector<Enum> enums;
  std::vector<Constant> constants;
  std::vector<Handle> handles;
  std::vector<Owner> owners;
  std::vector<RawFunction> functions;
  std::vector<Group> groups;
  std::vector<Trampoline> trampolines;

  std::vector<Finding> findings;
  std::vector<Omission> omissions;
  Counts counts;
};

}  // namespace cubind::plan
