// Runs executions, each from the same snapshot.
#pragma once

#include "explorer/execution.hpp"
#include "explorer/search/snapshot.hpp"

namespace forkjoin::explorer {

using Record = std::vector<std::string>;

// All that is left of an execution.
struct Run {
  Ending ending;
  ScheduleRules rules;
  std::string output;
  std::string errors;
  std::vector<Record> report;  // If it was traced: see report.hpp.

  Schedule schedule() const { return {rules, ending.deviations}; }
};

// While one lives, what is written to a descriptor goes to a temporary file.
class Capture {
 public:
  explicit Capture(int descriptor);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture();

  // What has been written since the last call.
  std::string take() const;

  int highest_descriptor() const { return std::max(saved_, file_); }

 private:
  int descriptor_;
  int saved_;
  int file_;
};

// It lives in the search's context. Its end puts the program back as it was.
class Runner {
 public:
  explicit Runner(Context& own_context);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() { snapshot_.restore(); }

  Run run(const Terms& terms);

 private:
  Context& own_context_;
  Capture output_;
  Capture errors_;
  Snapshot snapshot_;
};

}  // namespace forkjoin::explorer
