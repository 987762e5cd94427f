#include "spec/lifetimes.hpp"

#include <algorithm>

#include "spec/annotations.hpp"

namespace cubind::spec {
namespace {

std::string word_or(const Node& entry, std::string_view key, const std::string& otherwise,
                    const std::vector<std::string_view>& words) {
  const auto given = entry.find(key);
  return given ? given->one_of(words) : otherwise;
}

Abort read_abort(const Node& entry) {
  const auto given = entry.find("aborts");
  if (!given) return {};
  given->allow({"state", "busy", "with"});
  return {(*given)["state"].identifier(), (*given)["busy"].identifier(),
          (*given)["with"].identifier()};
}

void read_release(const Node& entry, Lifetimes& into) {
  entry.allow({"reason", "owners", "context", "tracking", "stream", "count", "subject",
               "upsets_capture", "waits_for_device", "selects_device", "ends_last", "limit",
               "aborts"});
  require_reason(entry);
  const ReleaseTerms terms{entry["context"].one_of({"none", "any", "outlived", "current",
                                                    "of_memory", "of_stream", "held"}),
                           word_or(entry, "tracking", "none",
                                   {"none", "context", "stream", "references", "shares", "closure",
                                    "code", "exit", "thread", "needed", "needy"}),
                           entry.identifier("stream"),
                           entry.identifier("count"),
                           entry.identifier("subject"),
                           entry.boolean("upsets_capture"),
                           entry.boolean("waits_for_device"),
                           entry.boolean("selects_device"),
                           entry.boolean("ends_last"),
                           entry.text("limit"),
                           read_abort(entry)};
  if (terms.waits_for_device &&
      (terms.context != "current" || !has_word({"none", "exit", "needy"}, {terms.tracking}))) {
    entry["waits_for_device"].fail(
        R"("waits_for_device" needs "context": "current", and no "tracking" but "exit" or "needy")");
  }
  if (!terms.stream.empty() && (terms.context != "outlived" || !terms.count.empty())) {
    entry["stream"].fail(R"("stream" needs "context": "outlived", and no "count")");
  }
  if (!terms.count.empty() && terms.tracking != "references") {
    entry["count"].fail(R"("count" needs "tracking": "references")");
  }
  if (terms.subject.empty() == (terms.tracking == "shares") ||
      (!terms.subject.empty() && !terms.stream.empty())) {
    entry.fail(R"("subject" and "tracking": "shares" need each other, and no "stream")");
  }
  for (const auto& owner : entry["owners"].items()) {
    if (std::ranges::count(into.releases, owner.identifier(), &ReleaseNote::owner) != 0) {
      owner.fail(owner.text() + R"( is in two entries of "releases"; keep one)");
    }
    into.releases.push_back({owner.text(), terms, owner});
  }
}

struct Helper {
  Moment moment;
  std::string_view name;
  std::ptrdiff_t arguments;
  std::ptrdiff_t optional_arguments = 0;
};

// As runtime/core/include/cubind/detail/hooks.hpp declares them.
constexpr Helper known_helpers[] = {{Moment::before, "finish_releases", 0},
                                    {Moment::through, "begin_capture", 0},
                                    {Moment::through, "end_capture", 0},
                                    {Moment::through, "link_with_jit_log", 0},
                                    {Moment::after, "leaves_thread", 1},
                                    {Moment::through, "load_with_jit_log", 0},
                                    {Moment::after, "needs", 2},
                                    {Moment::after, "gives_up", 2},
                                    {Moment::after, "gives_up_range", 2},
                                    {Moment::after, "regains", 2},
                                    {Moment::after, "gives_up_share", 1},
                                    {Moment::after, "capture_began", 2},
                                    {Moment::after, "capture_ended", 2},
                                    {Moment::failed, "capture_failed", 1},
                                    {Moment::failed, "with_jit_log_of", 1},
                                    {Moment::failed, "with_jit_log_of_image", 1, 3},
                                    {Moment::failed, "with_jit_log_of_file", 1},
                                    {Moment::failed, "with_log_from", 3},
                                    {Moment::failed, "after_releasing", 2}};

// The text reaches generated code, so it is one call of a known helper, with no call inside.
HookNote read_hook(Moment moment, const Node& node) {
  Words helpers;
  for (const Helper& known : known_helpers) {
    if (known.moment == moment) helpers.emplace_back(known.name);
  }
  const std::string_view text = trim(node.text());
  const std::string helper(text.substr(0, text.find('(')));
  if (!has_word(helpers, {helper})) {
    node.fail(fmt::format(R"(there is no such helper here; did you mean "{}"? The helpers: {})",
                          nearest(helper, helpers), join(helpers, ", ")));
  }
  std::string_view arguments = text.substr(helper.size());
  const bool is_call = arguments.starts_with('(') && arguments.ends_with(')');
  if (is_call) arguments = arguments.substr(1, arguments.size() - 2);
  if (!is_call || !is_tame(arguments, "_,.*&?:=-> ")) {
    node.fail("write " + helper + "(...), with names and operators between the parentheses");
  }
  const Helper& known = *std::ranges::find(known_helpers, helper, &Helper::name);
  const auto given = trim(arguments).empty() ? 0 : std::ranges::count(arguments, ',') + 1;
  if (given != known.arguments && given != known.arguments + known.optional_arguments) {
    node.fail(fmt::format("{} takes {} arguments, not {}", helper, known.arguments, given));
  }
  return {"", moment, helper, std::string(arguments), node};
}

void read_hooks(const Node& entry, Lifetimes& into) {
  entry.allow({"reason", "before", "through", "after", "failed"});
  require_reason(entry);
  const auto read = [&](std::string_view key, Moment moment) {
    for (const auto& [patterns, call] : entry.members(key)) {
      HookNote hook = read_hook(moment, call);
      for (auto& pattern : split(patterns, ' ')) {
        hook.pattern = std::move(pattern);
        if (!hook.pattern.empty()) into.hooks.push_back(hook);
      }
    }
  };
  read("before", Moment::before);
  read("through", Moment::through);
  read("after", Moment::after);
  read("failed", Moment::failed);
}

RemedyNote read_remedy(const Node& entry) {
  entry.allow({"statuses", "functions", "text", "names_file"});
  if (entry["statuses"].items().empty()) entry["statuses"].fail("name at least one status");
  for (const auto& function : entry.items("functions")) {
    std::string_view name = function.text();
    if (name.ends_with('*')) name.remove_suffix(1);
    if (!is_identifier(name)) function.fail("write a function's name, or its beginning and *");
  }
  const std::string text = entry["text"].text();
  if (trim(text).empty() || text.find('\0') != std::string::npos)
    entry["text"].fail("a remedy needs some text, without a NUL");
  return {entry.identifiers("statuses"), entry.texts("functions"), text,
          entry.boolean("names_file"), entry};
}

void read_errors(const Node& entry, ErrorNotes& into) {
  entry.allow({"reason", "log", "gone", "last_error", "remedies"});
  require_reason(entry);
  if (into.source) entry.fail(R"("errors" is also at )" + into.source->place() + "; keep one");
  into.source = entry;
  into.log = word_or(entry, "log", "none", {"none", "by_function", "by_status"});
  into.gone = entry.identifiers("gone");
  if (const auto last_error = entry.find("last_error")) {
    last_error->allow({"peek", "clear"});
    into.peek_last_error = (*last_error)["peek"].identifier();
    into.clear_last_error = (*last_error)["clear"].identifier();
  }
  for (const auto& remedy : entry.items("remedies")) into.remedies.push_back(read_remedy(remedy));
}

}  // namespace

void read_lifetimes(const Node& root, Lifetimes& into) {
  for (const auto& entry : root.items("releases")) read_release(entry, into);
  for (const auto& entry : root.items("hooks")) read_hooks(entry, into);
  if (const auto errors = root.find("errors")) read_errors(*errors, into.errors);
}

}  // namespace cubind::spec
