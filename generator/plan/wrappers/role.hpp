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

/// A role that an annotation can give.
template <class R>
concept IsReadable = requires(const spec::RoleNote& note) {
  { R::options } -> std::convertible_to<std::string_view>;  // "count= optional"
  { R::read(note) } -> std::same_as<R>;
};

template <class R>
concept IsRole = requires(R role, Fitting& fitting) {
  { R::word } -> std::convertible_to<std::string_view>;  // Its word in annotations.
  requires R::word.empty() || IsReadable<R>;
  { role.key() } -> std::same_as<std::string_view>;  // Its entry in templates/roles.json.
  { role.flow() } -> std::same_as<Flow>;
  role.fit(fitting);
};

template <IsRole... Roles>
using OneOf = std::variant<Roles...>;

using Role = OneOf<Open, CUBIND_ALL_ROLES>;

/// Throws InputError for an unknown word or option.
Role read_role(const spec::RoleNote& note);

}  // namespace cubind::plan
