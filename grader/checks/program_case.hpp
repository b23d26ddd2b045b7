// One run of an answer that is a whole program, as the exercise's tests describe it.
#pragma once

#include <array>
#include <map>

#include "checks/output_comparison.hpp"
#include "support/files.hpp"

namespace forkjoin {

// See <forkjoin/program.hpp>.
struct ProgramCase {
  std::string name;  // If it comes from files.
  Strings arguments;
  std::string input;
  std::map<std::string, std::string> files;
  int ranks = 0;  // 0 without MPI.
  std::string expected;
  int exit_code = 0;
  OutputRules rules;
  std::string advice;
  std::array<double, 3> budget = {-1, -1, -1};  // Messages, bytes and rounds. -1 is no limit.

  std::size_t bytes_to_read() const;
};

struct ProgramTest {
  std::string name;
  std::string suite;
  std::vector<ProgramCase> cases;
};

// From the records of a run of the file `tests`, and the folder that it ran in. Throws for a case
// that is not valid.
std::vector<ProgramTest> read_program_tests(const std::vector<Strings>& records,
                                            const fs::path& folder, const fs::path& tests,
                                            bool has_ranks);

// Writes its input and its files, and nothing of what is expected. Returns the variable that tells
// the harness, which must start in that folder.
std::string lay_out_case(const ProgramCase& run, const fs::path& folder);

// What it gives the program, as a student should see it.
std::vector<Fact> facts_of(const ProgramCase& run);

}  // namespace forkjoin
