// A library spec: one file of specs/libraries/, or a user's own `--spec`.
#pragma once

#include <string>
#include <vector>

#include "ir/type.hpp"
#include "support/json.hpp"

namespace cubind::spec {

struct Status {
  ir::Type type;
  std::string success;
  /// What a raw call returns when the function or the whole library is missing: an enumerator or a
  /// number. Where the spec gives none, the plan chooses a value that no enumerator has.
  std::string missing_function;
  std::string missing_library;
  std::string refused;   ///< Likewise, for arguments that a wrapper refuses.
  std::string describe;  ///< The function that gives a status's description.
};

struct Library {
  std::string library;
  std::vector<std::string> headers;
  std::string prefix;
  Status status;
  std::vector<std::string> linux_names;  ///< `{major}` stands for the toolkit's major.
  std::vector<std::string> windows_names;

  /// Included headers whose declarations belong to this library too; `*` matches any text.
  std::vector<std::string> owns_headers;
  /// Other included headers that must come from the toolkit, never from the system.
  std::vector<std::string> support_headers;
  /// Included headers that no declaration needs; the parser saves time by not reading them.
  std::vector<std::string> unread_headers;
  /// Headers of the system that it needs, each with the package that has it.
  std::vector<std::pair<std::string, std::string>> system_headers;
  /// Libraries whose types this one uses.
  std::vector<std::string> depends;
  /// Prefixes of types and constants, beside `prefix`, that C++ names drop.
  std::vector<std::string> other_prefixes;
  std::string group_prefix;  ///< What the identifiers of its documentation groups start with.

  /// The macro that gives the toolkit's version and the header that defines it. A library that has
  /// none borrows those of the first built-in library that does.
  std::string version_header;
  std::string version_macro;
  std::string version_function;  ///< Gives the installed library's version in the same encoding.
  std::string abi_header;        ///< Holds one `PFN_` typedef for each ABI version.
  std::string per_thread_macro;  ///< Selects the per-thread default stream variants.

  bool always_linked = false;   ///< Never loaded at run time.
  bool system_library = false;  ///< Ships with the driver, so Windows looks only in System32.
  std::string link_name;        ///< As given to the linker, without "lib".
  std::string stub_status;      ///< The status by which a link-time stub gives itself away.

  std::optional<Node> source;
  /// Fails at the line of this key, or of the spec's beginning if it has none.
  [[noreturn]] void fail(std::string_view key, const std::string& message) const;
};

/// The names with `{major}` filled in.
std::vector<std::string> for_major(std::vector<std::string> names, int major);

Library read_library_spec(const Node& root);

}  // namespace cubind::spec
