// nvrtc::compile: from source to CUBIN, PTX, lowered names and the log, in one call.
#pragma once

#include <cubind/arguments.hpp>
#include <cubind/nvrtc/native.hpp>
#include <cubind/result.hpp>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace cubind {
inline namespace CUBIND_TOOLKIT_NAMESPACE {
namespace nvrtc {

/// A braced list of strings, or a container of `std::string`, `std::string_view` or `const char*`.
class CUBIND_ABI_OF_BOTH string_list {
 public:
  string_list() = default;
  string_list(std::initializer_list<std::string> items) : items_(items) {}

  template <class Range, class = decltype(std::string_view(*std::declval<const Range&>().begin()))>
  string_list(const Range& items) : items_(items.begin(), items.end()) {}

  const std::vector<std::string>& items() const noexcept { return items_; }

 private:
  std::vector<std::string> items_;
};

/// A file that the source can `#include` by its name.
struct CUBIND_ABI_OF_STRING header {
  std::string name;
  std::string text;
};

class CUBIND_ABI_OF_BOTH compilation;

/// `name_expressions` are C++ names such as "scale<float>": each is instantiated, and
/// `lowered_name` gives its symbol. `file_name` is what the log calls the source. A failure carries
/// the log, in `log()` and in `what()`.
[[nodiscard]] compilation compile(c_string source, const string_list& options = {},
                                  const std::vector<header>& headers = {},
                                  const string_list& name_expressions = {},
                                  c_string file_name = {});
result<compilation> try_compile(c_string source, const string_list& options = {},
                                const std::vector<header>& headers = {},
                                const string_list& name_expressions = {}, c_string file_name = {});

/// All that a compilation made. It is a plain value, and holds nothing of NVRTC's.
class compilation {
 public:
  // Which of these three exist depends on the options. Asking for one that does not is an error.
  const std::vector<char>& cubin() const { return check_cubin().value(), cubin_; }
  const std::string& ptx() const { return check_ptx().value(), ptx_; }
  const std::vector<char>& ltoir() const { return check_ltoir().value(), ltoir_; }
  result<std::vector<char>> try_cubin() const;
  result<std::string> try_ptx() const;
  result<std::vector<char>> try_ltoir() const;

  /// The symbol of one of the name expressions, spelled as it was given.
  std::string lowered_name(std::string_view name_expression) const;
  result<std::string> try_lowered_name(std::string_view name_expression) const;

  /// The compiler's warnings; empty if it had nothing to say.
  const std::string& log() const noexcept { return log_; }

 private:
  friend result<compilation> try_compile(c_string, const string_list&, const std::vector<header>&,
                                         const string_list&, c_string);

  struct name {
    std::string expression;
    std::string lowered;
  };

  result<void> check_cubin() const;
  result<void> check_ptx() const;
  result<void> check_ltoir() const;

  std::vector<char> cubin_;
  std::string ptx_;
  std::vector<char> ltoir_;
  std::vector<name> names_;
  std::string log_;
};

}  // namespace nvrtc
}  // namespace CUBIND_TOOLKIT_NAMESPACE
}  // namespace cubind
