// The commands, each a function from its parsed arguments to an exit code.
#pragma once

#include <cstdint>
#include <optional>

#include "cli/context.hpp"
#include "grading/grade.hpp"

namespace forkjoin {

// The options that only instructors use.
struct ClassArguments {
  std::optional<std::string> assignment;
  std::string student;
  std::string shard;
  std::string run;
  std::string accept_lower;
  Strings merge;
  std::size_t jobs = 0;
  std::size_t shards = 0;
  bool retry = false;
  bool close = false;
  bool slurm = false;
  bool allow_unconfined = false;
  bool allow_network = false;
};

// Every option of every command.
struct Arguments {
  Strings names;  // Of exercises and chapters.
  std::string name;
  Strings passed_on;  // To an example, a simulated program, or sbatch.
  std::optional<std::string> file;
  std::optional<std::string> seed;
  std::optional<std::string> from;
  std::optional<std::string> junit;
  std::string device = "auto";
  std::string chapter;
  std::string model = "serial";
  std::string only;
  std::string out;
  std::string test;
  std::optional<int> rank;
  int repeat = 1;
  double time_limit = 60;
  bool all = false;
  bool solution = false;
  bool json = false;
  bool verbose = false;
  bool no_timing = false;
  bool full = false;
  bool timed = false;
  bool fresh = false;
  bool yes = false;
  bool print = false;
  bool github = false;
  ClassArguments classroom;
};

// Throws UsageError, with a suggestion.
void require_readable(const fs::path& file);

// Throws UsageError for a bad seed or device.
GradeOptions grade_options(const Arguments& arguments);

// The command `simulate`, for a file that has headers in other folders too.
int simulate_with_headers(Context& context, const Arguments& arguments, const Paths& folders);

int continue_course(Context& context, const Arguments& arguments);
int check(Context& context, const Arguments& arguments);
int scale(Context& context, const Arguments& arguments);
int watch(Context& context, const Arguments& arguments);
int hint(Context& context, const Arguments& arguments);
int solution(Context& context, const Arguments& arguments);
int reset(Context& context, const Arguments& arguments);
int debug(Context& context, const Arguments& arguments);
int start(Context& context, const Arguments& arguments);
int list(Context& context, const Arguments& arguments);
int init(Context& context, const Arguments& arguments);
int doctor(Context& context, const Arguments& arguments);
int run_example(Context& context, const Arguments& arguments);
int simulate_file(Context& context, const Arguments& arguments);
int selftest(Context& context, const Arguments& arguments);
int grade_class(Context& context, const Arguments& arguments);
int handout(Context& context, const Arguments& arguments);
int gradescope(Context& context, const Arguments& arguments);
int author_new(Context& context, const Arguments& arguments);
int author_verify(Context& context, const Arguments& arguments);
int author_calibrate(Context& context, const Arguments& arguments);
int author_compile_commands(Context& context, const Arguments& arguments);

}  // namespace forkjoin
