// What the steps of planning one library share: its inputs, its types, and the plan so far.
#pragma once

#include <bitset>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "history/history.hpp"
#include "plan/names/snake_case.hpp"
#include "plan/plan.hpp"
#include "spec/annotations.hpp"
#include "spec/library.hpp"
#include "spec/published.hpp"

namespace cubind::plan {

/// A set of minors of the major being planned, by their number.
using Releases = std::bitset<100>;

/// What a C type is, once its typedefs are followed.
struct Type {
  enum Kind {
    unknown,
    nothing,
    character,
    integer,
    floating,
    enumeration,
    handle,
    record,
    pointer
  };
  Kind kind = unknown;
  std::string cpp;  ///< Of an enumeration or a handle.
  bool is_flags = false;
  const ir::Record* fields = nullptr;  ///< Of a record, in its newest form.
};

/// One form of a function, with the comment facts of the newest release that has that form.
struct FunctionForm {
  const ir::Function* function;
  Releases releases;
  bool deprecated;
  std::string name;  ///< In C++, unqualified.
};

struct Inputs {
  const spec::Library& spec;
  const spec::Library& version_source;  ///< The spec whose macro gives the toolkit's version.
  const history::History& history;
  const spec::Annotations& annotations;
  const std::vector<std::string>& whole_words;
  const spec::Published& published;  ///< Of this major; empty for one that is new.
  const spec::Published& others;     ///< Of the other majors, merged, the nearest winning.
  const spec::Published& nearest;    ///< Of the nearest other major.
  std::vector<const class Context*> dependencies;
};

class Context {
 public:
  explicit Context(Inputs given);

  Inputs inputs;
  Naming naming;
  Library plan;
  spec::Published published;  ///< What this plan would publish.

  std::unordered_map<std::string, Type> types;  ///< By C name; flags of macros by their C++ name.
  std::multimap<std::string, FunctionForm> functions;  ///< By C name, oldest form first.
  /// For each owner, by name: its note, and the library that declares it.
  std::map<std::string, std::pair<spec::OwnerNote, const Context*>> owners;

  Releases all() const { return all_; }
  Releases releases(const history::Range& range) const;
  /// The condition for `releases`, for text that already stands under the condition for `within`.
  std::string guard(Releases releases, Releases within) const;
  std::string guard(Releases releases) const { return guard(releases, all_); }
  ir::Release since(Releases releases) const;
  std::string until(Releases releases) const;  ///< Empty if the newest release is among them.

  Type type_of(const std::string& c_type) const;
  std::string qualified(const std::string& name) const { return plan.name + "::" + name; }
  /// The form of a function that some of `releases` have, the newest if several do.
  const FunctionForm* function(const std::string& c_name, Releases releases) const;

  /// Settles the C++ name of `c_name` in a scope: `proposed`, unless specs/ renames it. Throws if
  /// something else has that name in any of the same releases.
  std::string claim(const std::string& scope, const std::string& c_name, std::string proposed,
                    Releases releases);
  [[noreturn]] void fail_on_collision(const std::string& holder, const std::string& c_name,
                                      const std::string& key) const;
  /// What is published under this key, in this major or else in another; null if nothing is.
  const std::string* pinned(std::map<std::string, std::string> spec::Published::*map,
                            const std::string& key) const;

  void report(const std::string& subject, std::string message, std::string advice = {});
  /// Reports a note about C names that this major lacks, unless that is old news.
  void report_gone(const std::string& pattern, const Node& note);

 private:
  Releases all_;
  std::unordered_map<std::string, std::string> typedefs_;
  std::unordered_multimap<std::string, std::pair<std::string, Releases>> claims_;
};

}  // namespace cubind::plan
