// The score of an answer that does not pass, where the assignment gives partial credit.
//
// An answer earns each group whose tests all pass. If it has a race, it earns those groups or what
// it would earn without the race and without speed, whichever is more, less the race's penalty.
// The score is the better of this credit and the usual score. It is a function of the stored
// results of the subsets, so other points or another penalty need no run.
#pragma once

#include "classroom/jobs.hpp"
#include "grading/combine.hpp"
#include "grading/result.hpp"

namespace forkjoin {

// The key of the subset of nearly every test, which shows whether a race is the only fault.
constexpr const char* all_tests_key = "all";

// Groups that name the same tests have the same key.
std::string subset_key(const TestGroup& group);

struct GroupCredit {
  const TestGroup* group = nullptr;
  Verdict verdict = Verdict::inconclusive;  // Apart from a race.

  bool is_assessed() const { return !is_undecided(verdict); }
};

struct Credit {
  std::vector<GroupCredit> groups;  // Empty if they were not needed.
  bool has_race = false;
  Verdict without_race = Verdict::race;  // If the race's penalty leaves something.
  double before_penalty = 0;
  double earned = 0;
  double most = 0;     // If all that is unassessed passes.
  Strings missing;     // The keys of the subsets that must still run.
  std::string denied;  // Why the answer earns none, where a student could expect some.

  bool applies() const { return !groups.empty() || without_race != Verdict::race; }
};

Credit credit_for(const Result& result, const Job& job);

// Sets the verdict and the scores, with the job's points and partial credit.
void score_with_credit(Result& result, const Job& job);

}  // namespace forkjoin
