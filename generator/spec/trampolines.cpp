#include "spec/trampolines.hpp"

#include <array>

#include "ir/format.hpp"
#include "spec/annotations.hpp"
#include "support/text.hpp"

namespace cubind::spec {
namespace {

constexpr int format = 1;

// What the entry says of all the names that it forwards.
TrampolineNote read_entry(const Node& entry) {
  entry.allow({"reason", "deprecated", "notice", "removed", "forward", "parameters"});
  require_reason(entry);
  TrampolineNote note{.source = entry};
  for (const Stage stage : {Stage::deprecated, Stage::notice, Stage::removed}) {
    const auto node = entry.find(word_of(stage));
    if (!node) continue;
    if (!note.schedule.empty() && ir::read_release(*node) <= note.schedule.back().second) {
      node->fail(
          fmt::format(R"(this stage must start after "{}", which is at {}; give a later release)",
                      word_of(note.schedule.back().first), note.schedule.back().second.text()));
    }
    note.schedule.emplace_back(stage, ir::read_release(*node));
  }
  if (!entry.find("parameters")) return note;
  note.parameters.emplace();
  for (const auto& node : entry.items("parameters")) {
    // These reach generated code, so they are held to names and stars.
    const std::string letters = replace_all(replace_all(node.text(), "*", ""), " ", "");
    if (!is_identifier(letters)) node.fail(R"(expected a C type, such as "const char *")");
    note.parameters->push_back(ir::Type::parse(node.text()));
  }
  if (note.schedule.empty() || entry["forward"].size() != 1) {
    entry["parameters"].fail(R"("parameters" is for an entry with stages that forwards one name)");
  }
  return note;
}

}  // namespace

const char* word_of(Stage stage) {
  return std::array{"alias", "deprecated", "notice", "removed"}.at(static_cast<std::size_t>(stage));
}

std::vector<TrampolineNote> read_trampolines(const Node& root) {
  root.check_format(format);
  root.allow({"format", "trampolines"});
  std::vector<TrampolineNote> notes;
  for (const auto& entry : root["trampolines"].items()) {
    const TrampolineNote common = read_entry(entry);
    for (const auto& [c_name, target] : entry["forward"].members()) {
      if (!is_identifier(c_name) || c_name == target.identifier()) {
        target.fail("expected the old function's C name, and then that of its replacement");
      }
      for (const auto& earlier : notes) {
        if (earlier.c_name == c_name) target.fail(c_name + " has a trampoline already; drop one");
      }
      notes.push_back({c_name, target.text(), common.schedule, common.parameters, target});
    }
  }
  return notes;
}

}  // namespace cubind::spec
