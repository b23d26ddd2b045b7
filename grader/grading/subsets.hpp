// Runs subsets of an exercise's tests, for partial credit.
//
// Each subset gets processes of its own, and every check that its tests belong to. So a test that
// crashes, hangs or fails cannot keep the tests of another subset from running. A data race is
// recorded apart from the verdict. It can itself make a test fail, so the tests of a racy answer
// are repeated on one core, where threads rarely overlap.
#pragma once

#include "grading/grade.hpp"
#include "grading/plan.hpp"

namespace forkjoin {

struct ListedTest {
  fs::path file;     // test.cpp, or hidden tests.
  std::string name;  // "Suite.Name"

  bool operator==(const ListedTest&) const = default;
};

using TestSubset = std::vector<ListedTest>;

// For one answer, which is built once. It uses the seed and the device of the options.
class SubsetRunner {
 public:
  SubsetRunner(const Machine& machine, const Exercise& exercise, const fs::path& file,
               const GradeOptions& options);

  // Nothing if this machine cannot run them with this answer.
  std::optional<TestSubset> list(const fs::path& tests);

  // If the answer is known to have a race, the checks that look for races are left out.
  SubsetResult run(const TestSubset& subset, bool has_race);

 private:
  SubsetResult run_once(const TestSubset& subset, bool has_race, const std::vector<int>& cores);

  const Exercise& exercise_;
  std::uint64_t seed_;
  Model model_;
  Programs programs_;
};

// The check that has the test's suite to itself, or else `tests`.
Check check_of_test(const std::string& name);

}  // namespace forkjoin
