// Finds the tests of an assignment's groups, and runs them on answers that did not pass.
#pragma once

#include "classroom/marking.hpp"
#include "grading/subsets.hpp"

namespace forkjoin {

// By the keys of classroom/credit.hpp.
using TestSubsets = std::map<std::string, TestSubset>;

// Empty if this machine cannot run the tests. Throws UsageError for a pattern that names no test.
TestSubsets find_test_groups(const Machine& machine, const Assigned& assigned,
                             const MarkingOptions& options);

// Throws UsageError for such a pattern, and for a group that the stub passes unless it says so.
void try_test_groups(const Machine& machine, const Assigned& assigned,
                     const MarkingOptions& options);

// The same, unless the store records that these groups have been tried.
void try_test_groups_once(const Machine& machine, const Store& store, const Job& job,
                          const MarkingOptions& options);

// Adds to `result` the subsets that its partial credit needs.
void run_test_groups(const Machine& machine, const Job& job, const TestSubsets& subsets,
                     const MarkingOptions& options, Result& result);

}  // namespace forkjoin
