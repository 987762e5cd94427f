// What is expected of every wrapper.
#include "exercise.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

namespace exercise {
namespace {

constexpr int failure_code = 2;  // A failure in each library, and not "not ready".
constexpr std::size_t usual_length = 5;

struct Call {
  std::string c_name;
  std::vector<Mark> marks;
  std::vector<Mark> written;   // What the stand-in wrote through its pointers, in order.
  std::vector<Mark> pointees;  // What those held before.
};

std::vector<Call> log;
int next_status = 0;
std::set<std::string> exercised;
std::string under_test;

std::map<std::string, std::string>& second_names() {
  static std::map<std::string, std::string> symbols;
  return symbols;
}

bool has(const std::vector<Mark>& marks, Mark mark) {
  return std::find(marks.begin(), marks.end(), mark) != marks.end();
}

// The last call of the function; a query makes one before it, to learn the size.
const Call* last_call(const std::string& c_name) {
  const auto found = std::find_if(log.rbegin(), log.rend(),
                                  [&](const Call& call) { return call.c_name == c_name; });
  return found == log.rend() ? nullptr : &*found;
}

Outcome call(const Calls& calls, Arguments& arguments, bool throwing, int status) {
  log.clear();
  next_status = status;
  Outcome outcome;
  try {
    calls.call(calls, arguments, throwing, outcome);
  } catch (const cubind::error& error) {
    EXPECT_TRUE(throwing) << error.what();
    note_error(error, outcome);
  }
  return outcome;
}

// Some spans must have a length that follows from another's; a refusal says which, and how long.
bool adjust_length(const Facts& facts, const std::string& message, Arguments& arguments) {
  const auto has_at = message.find(" has ");
  const auto needs_at = message.rfind("needs ");
  if (has_at == std::string::npos || needs_at == std::string::npos) return false;
  EXPECT_EQ(last_call(facts.c_name), nullptr) << "a refused call reached the library";
  const auto name_at = message.rfind(' ', has_at - 1);
  const std::string names = std::string(" ") + facts.parameter_names + ",";
  const auto before = names.substr(0, names.find(message.substr(name_at, has_at - name_at) + ","));
  const auto position = static_cast<std::size_t>(std::count(before.begin(), before.end(), ','));
  arguments.given.at(position).length = std::stoul(message.substr(needs_at + 6));
  return true;
}

void check_arguments(const Call& made, const Arguments& arguments) {
  auto from = made.marks.begin();
  for (const auto& given : arguments.given) {
    if (given.mark == 0 || has(made.pointees, given.mark)) continue;  // Passed by address.
    const auto position = &given - arguments.given.data();
    if (given.keeps_order) {
      from = std::find(from, made.marks.end(), given.mark);
      ASSERT_NE(from, made.marks.end()) << "argument " << position << " is lost or out of order";
    }
    EXPECT_TRUE(has(made.marks, given.mark)) << "argument " << position << " is lost";
    if (given.length == usual_length) {
      EXPECT_TRUE(has(made.marks, given.length)) << "the length of " << position << " is lost";
    }
  }
  // Spans may move behind other parameters, but never past each other.
  from = made.marks.begin();
  for (const auto& given : arguments.given) {
    if (given.length == 0) continue;
    from = std::find(from, made.marks.end(), given.mark);
    ASSERT_NE(from, made.marks.end()) << "spans are out of order";
  }
}

void check_results(const Facts& facts, const Call& made, const Outcome& outcome) {
  const bool is_owner = *facts.released_by != '\0';
  auto from = made.written.begin();
  for (const Mark result : outcome.results) {
    if (is_owner && has(made.marks, result)) continue;  // It owns what it was given.
    if (result == 0 && made.written.empty()) continue;  // Through a void*, of unknown size.
    from = std::find(from, made.written.end(), result);
    ASSERT_NE(from, made.written.end())
        << "a result is not what the library wrote, or out of order";
    ++from;
  }
  const auto later = static_cast<std::size_t>(&log.back() - &made);
  ASSERT_EQ(later, is_owner ? 1U : 0U) << "calls after the result's end";
  if (!is_owner) return;
  const Call& release = log.back();
  EXPECT_EQ(release.c_name, facts.released_by);
  const bool names_it =
      has(release.marks, outcome.results.at(0)) || has(release.pointees, outcome.results[0]);
  for (const Mark mark : release.marks) {
    const bool is_address_of_it = names_it && !release.pointees.empty();
    EXPECT_TRUE(mark == outcome.results[0] || has(made.marks, mark) || is_address_of_it)
        << "the release function got something that the creating one never saw";
  }
}

void check_failure(const Facts& facts, const Calls& calls, Arguments& arguments) {
  for (const bool throwing : {false, true}) {
    const Outcome outcome = call(calls, arguments, throwing, failure_code);
    ASSERT_TRUE(outcome.failed) << "the status is not checked";
    EXPECT_EQ(outcome.code, failure_code);
    EXPECT_EQ(outcome.function, log.at(0).c_name);
    EXPECT_EQ(last_call(facts.released_by), nullptr) << "released what was never made";
  }
}

class LibraryTest : public testing::Test {
 public:
  LibraryTest(std::size_t functions, void (*exercise_all)())
      : functions_(functions), exercise_all_(exercise_all) {}

  void TestBody() override {
    exercised.clear();
    exercise_all_();
    EXPECT_EQ(exercised.size(), functions_);
  }

 private:
  std::size_t functions_;
  void (*exercise_all_)();
};

}  // namespace

Mark Arguments::value(std::size_t position) { return given[position].mark = 101 + position; }

std::size_t Arguments::length(std::size_t position) {
  if (given[position].length == 0) given[position].length = usual_length;
  return given[position].length;
}

void* Arguments::memory(std::size_t position, std::size_t size, bool keeps_order) {
  void* block = nullptr;
  if (posix_memalign(&block, 128, size) != 0) std::abort();
  blocks.push_back(std::memset(block, 0, size));
  given[position].mark = mark_of(block);
  given[position].keeps_order = keeps_order;
  return block;
}

Arguments::~Arguments() {
  for (void* block : blocks) std::free(block);
}

void note_error(const cubind::error& error, Outcome& outcome) {
  outcome = {true, error.code(), error.function(), error.what(), {}};
}

bool note_second_name(const char* c_name, const char* symbol) noexcept {
  return second_names().emplace(c_name, symbol).second;
}

int record(const char* c_name, const char* symbol, std::initializer_list<Received> arguments) {
  const auto second = second_names().find(under_test);
  Call call{
      second != second_names().end() && second->second == symbol ? under_test : c_name, {}, {}, {}};
  for (const Received& argument : arguments) {
    call.marks.push_back(argument.mark);
    if (argument.writable == nullptr) continue;
    const std::size_t width = std::min(argument.size, sizeof(Mark));
    std::memcpy(&call.pointees.emplace_back(), argument.writable, width);
    // Small, since some outputs are the length of the next call's array.
    const Mark mark = argument.is_text ? mark_of(&"text"[0]) : 10 + call.marks.size();
    std::memset(argument.writable, 0, argument.size);
    std::memcpy(argument.writable, &mark, width);
    call.written.push_back(mark);
  }
  log.push_back(std::move(call));
  return next_status;
}

void check(const Facts& facts, const Calls& calls) {
  SCOPED_TRACE(facts.c_name);
  exercised.insert(under_test = facts.c_name);
  Arguments arguments;
  Outcome outcome = call(calls, arguments, false, 0);
  for (int tries = 0;
       outcome.failed && tries < 4 && adjust_length(facts, outcome.message, arguments); ++tries) {
    outcome = call(calls, arguments, false, 0);
  }
  ASSERT_FALSE(outcome.failed) << outcome.message;
  const Call* made = last_call(facts.c_name);
  ASSERT_NE(made, nullptr) << "it called another function";
  check_arguments(*made, arguments);
  if (!facts.returns_status) return;
  check_results(facts, *made, outcome);
  const std::size_t calls_made = log.size();
  EXPECT_FALSE(call(calls, arguments, true, 0).failed);
  EXPECT_EQ(log.size(), calls_made) << "the throwing wrapper does something else";
  check_failure(facts, calls, arguments);
}

bool register_library(const char* name, std::size_t functions, void (*exercise_all)()) {
  return testing::RegisterTest("EveryWrapper", name, nullptr, nullptr, __FILE__, __LINE__,
                               [=]() -> testing::Test* {
                                 return new LibraryTest(functions, exercise_all);
                               }) != nullptr;
}

}  // namespace exercise
