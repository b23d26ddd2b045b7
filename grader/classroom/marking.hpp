// Grades a class's files: builds and tests side by side, then the timings one by one, and then the
// groups of tests for partial credit.
#pragma once

#include "classroom/store.hpp"
#include "grading/grade.hpp"

namespace forkjoin {

enum class Redo : std::uint8_t { nothing, open, all };

struct MarkingOptions {
  std::uint64_t seed = 0;
  bool timing = true;
  DeviceChoice device = DeviceChoice::automatic;
  std::size_t workers = 1;
  Redo redo = Redo::nothing;       // A grader-error and an outdated result are always redone.
  bool tries_hidden_tests = true;  // And the groups of tests, before any student meets them.
  // Called by one thread at a time.
  std::function<void(const std::string& phase, std::size_t done, std::size_t all)> on_progress =
      [](const std::string&, std::size_t, std::size_t) {};

  // mark() sets these for its machine.
  std::optional<Gpu> gpu;
  bool has_nvcc = false;
};

struct Consent {
  bool unconfined = false;
  bool network = false;
};

// Throws UsageError if other people's code would run with less around it than was agreed to.
void require_isolation(const Isolation& isolation, const Assignment& assignment, Consent consent);

// Throws UsageError if the reference fails the exercise's hidden tests.
void try_hidden_tests(const Machine& machine, const Assigned& assigned,
                      const MarkingOptions& options);

// Whether groups of tests must still run on an answer that has a result.
bool lacks_credit(const Store& store, const Job& job);

bool needs_marking(const Store& store, const Job& job, const MarkingOptions& options);

// Does what the store lacks, and returns how many files that was.
std::size_t mark(const Machine& machine, const Store& store, const std::vector<Job>& jobs,
                 MarkingOptions options);

}  // namespace forkjoin
