// What a check found, as plain data.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "course/verdict.hpp"

namespace forkjoin {

// A line of the student's file.
struct Place {
  int line = 0;
  std::string note;  // What happened there.
  std::string code;
  std::string file;  // If it is another than the graded one.
};

// Sets `place.code`, if there is such a line.
void quote_line(Place& place, const Strings& lines);

// Such as {"expected", "42"}.
struct Fact {
  std::string label;
  std::string text;
};

// How far the tests had come, so that a debugger can go there again.
struct TestPoint {
  std::string name;  // Of the test, as in test.cpp.
  int input = 0;     // How many inputs it had named; for MPI, to this team.
  int team = 0;      // The number of ranks at work, and the one that is meant.
  int rank = 0;
  bool optimised = false;  // Only the second, fully optimised run went wrong.
};

struct Finding {
  Verdict verdict = Verdict::passed;  // A warning leaves it at that.
  std::string message;
  std::string test;  // The test that was running.
  std::vector<Fact> facts;
  std::vector<Place> places;
  std::string advice;
  TestPoint point;
  bool unsupported = false;  // The answer does what the simulator or the MPI layer cannot follow.
  bool in_tool = false;      // A tool of the grader failed: see tool_faults.hpp.
};

enum class Status : std::uint8_t { passed, failed, skipped };

struct CheckResult {
  Check check = Check::build;
  Status status = Status::passed;
  Verdict verdict = Verdict::passed;  // What this check alone would make of the answer.
  std::string summary;                // For a skipped check, the reason.
  std::vector<Finding> findings;      // The worst first.
  bool blocked = false;               // Skipped only because another check failed.
  bool hidden = false;                // It is of an assignment's hidden tests.
  std::string printed;                // By the student's code.
  std::string log;                    // The tools' raw output.
};

// Whether it has no result because a tool failed.
bool is_tool_fault(const CheckResult& check);

CheckResult skipped(Check check, std::string reason);

// A check that could not reach a result, and without which nothing passes.
CheckResult unsure(Check check, std::string reason);

// Failed if any finding is a fault, with the worst one's message unless there is a `summary`.
CheckResult concluded(Check check, std::vector<Finding> findings, std::string summary = "");

}  // namespace forkjoin
