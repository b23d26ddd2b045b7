// What an assignment gives for an answer that does not pass.
#pragma once

#include "course/course.hpp"

namespace forkjoin {

struct Field;

struct TestGroup {
  std::string name;
  Strings patterns;  // They may name hidden tests, so students must not see them.
  double points = 0;
  bool stub_passes = false;  // The instructor knows that the untouched stub earns it.
  std::string place;         // "hw1.yaml:12"
};

struct PartialCredit {
  std::vector<TestGroup> groups;
  double race_penalty = 100;  // In per cent.

  bool is_offered() const { return !groups.empty() || race_penalty < 100; }
};

// The exercise's points without those for speed, which only a passing answer can earn.
double points_for_correctness(const Manifest& manifest);

// `exercise` has the assignment's points. Throws UsageError, which starts with the file and line.
std::vector<TestGroup> read_test_groups(const Field& field, const Exercise& exercise);

// Whether the pattern is the test's "Suite.Name", its suite or its name. * and ? are wildcards.
bool names_test(const std::string& pattern, const std::string& test);

}  // namespace forkjoin
