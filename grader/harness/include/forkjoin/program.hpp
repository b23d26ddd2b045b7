// What test.cpp and bench.cpp use if the answer is a whole program. They only describe cases: the
// grader runs the student's program afterwards, once for each.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "forkjoin/test.hpp"

namespace forkjoin {

// The most that all ranks together may spend on a run, as docs/mpi.md counts it. -1 is no limit.
struct MpiBudget {
  std::int64_t messages = -1;
  std::int64_t bytes = -1;
  std::int64_t rounds = -1;
};

// One run of the program, and how its output is compared.
struct Case {
  std::vector<std::string> arguments = {};
  std::string input = {};                         // Standard input. With MPI, of rank 0.
  std::map<std::string, std::string> files = {};  // Names and contents, for its working folder.
  int ranks = 0;                                  // With MPI: 1 to 16, or 0 for the default of 4.

  int exit_code = 0;
  // If either is set, a number in the output is right if it is within one of them.
  double tolerance = 0;
  double relative_tolerance = 0;
  bool any_order = false;           // Of the lines.
  std::string ignored_prefix = {};  // Lines that start with it are not compared.
  std::string advice = {};          // Shown if the output is wrong, or the budget exceeded.
  MpiBudget budget = {};            // For the suite `Budget`.
};

// The program must print `expected` on standard output. White space at the end of a line or of the
// output is not compared.
void expect_output(const Case& run, const std::string& expected);

// The same for each NAME.out in a folder, with the input in NAME.in and the arguments in NAME.args.
// `path` is a string literal that names the folder, or one NAME in it, from the folder of the file
// of tests. What the files do not say comes from `common`.
void expect_output_files(const char* path, const Case& common = {});

// For bench.cpp, as in <forkjoin/bench.hpp>.
int timed_cores();
int timed_threads();

// The values as text, with `separator` between them and a newline after the last.
template <typename Values>
std::string as_text(const Values& values, const char* separator = " ") {
  std::string text;
  const char* before = "";
  for (const auto& value : values) {
    text += before;
    before = separator;
    if constexpr (std::is_convertible_v<decltype(value), std::string_view>) {
      text += value;
    } else {
      text += show(value);
    }
  }
  return text + "\n";
}

}  // namespace forkjoin
