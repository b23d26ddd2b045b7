// Runs an MPI answer on the first test of the suite Scale, and gathers the traces of its ranks.
#pragma once

#include "checks/program_case.hpp"
#include "checks/programs.hpp"
#include "profile/mpi/summary.hpp"

namespace forkjoin::ranks {

class TracedProgram {
 public:
  // Builds it. This and the methods throw with a reason for the student.
  TracedProgram(Programs& programs, std::uint64_t seed);

  JobSummary trace();
  double median_work_on(int ranks);

  // These are known after trace().
  const std::string& test() const { return test_; }  // "Suite.Name"
  const std::optional<ProgramCase>& program_case() const { return case_; }

 private:
  struct Passes {
    std::vector<JobTrace> traces;
    Counts counts;
  };

  Passes run_plan(const std::string& plan, int ranks);
  void run_once(const std::string& plan, int ranks, Passes& passes);
  LineOfAddress look_up(const JobTrace& trace) const;

  CheckContext context_;
  BuildArtifact program_;
  std::string test_;
  std::optional<ProgramCase> case_;  // If the answer is a whole program.
};

}  // namespace forkjoin::ranks
