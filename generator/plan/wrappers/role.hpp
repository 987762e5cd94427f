// What a parameter is for. Each role is one file of roles/, and the build lists them all.
#pragma once

#include <concepts>
#include <variant>

#include "plan/wrappers/all_roles.hpp"

namespace cubind::plan {

/// No role yet: a parameter as the header declares it.
struct Open {
  static constexpr std::string_view word{};
  static std::string_view key() { return "c"; }
  static Flow flow() { return Flow::as_in_c; }
  static void fit(Fitting& fitting) { fitting.require(false, "given a role"); }
};

template <class R>
concept IsRole = requires(R role, Fitting& fitting) {
  { R::word } -> std::convertible_to<std::string_view>;  // In annotations; empty if none gives it.
  { role.key() } -> std::same_as<std::string_view>;      // Its entry in templates/roles.json.
  { role.flow() } -> std::same_as<Flow>;
  role.fit(fitting);
};

/// What a role with a word has too.
template <class R>
concept IsReadable = requires(const spec::RoleNote& note) {
  { R::options } -> std::convertible_to<std::string_view>;  // "count= optional"
  { R::read(note) } -> std::same_as<R>;
};

// Checked one by one, or GCC would not say which role lacks what.
template <IsRole R>
using Checked = R;
template <class... Roles>
using OneOf = std::variant<Checked<Roles>...>;

using Role = OneOf<Open, CUBIND_ALL_ROLES>;

/// Throws InputError for an unknown word or option.
Role read_role(const spec::RoleNote& note);

}  // namespace cubind::plan
