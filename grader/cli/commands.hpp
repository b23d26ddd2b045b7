// The commands. Each is a function from its own parsed arguments to an exit code. Those that
// are defined in cli/full/ have a stand-in in cli/handover/ too.
#pragma once

#include "cli/arguments.hpp"
#include "cli/context.hpp"

namespace forkjoin {

struct NoArguments {};
int continue_course(Context& context, const NoArguments& arguments);
int author_compile_commands(Context& context, const NoArguments& arguments);

struct ExerciseArguments {
  std::string name;  // Empty for the exercise that the student is on.
};
int start(Context& context, const ExerciseArguments& arguments);
int hint(Context& context, const ExerciseArguments& arguments);
int reset(Context& context, const ExerciseArguments& arguments);

struct FormatArguments {
  bool json = false;
};
int list(Context& context, const FormatArguments& arguments);

struct DoctorArguments : FormatArguments {
  bool get_nvcc = false;
};
int doctor(Context& context, const DoctorArguments& arguments);

struct CheckArguments {
  Strings names;  // Of exercises and chapters.
  bool all = false;
  bool solution = false;
  std::optional<std::string> file;
  std::optional<std::string> from;
  GradingArguments grading;
  ReportArguments reports;
  bool verbose = false;

  bool is_own_work() const { return !file && !solution && !from; }
};
int check(Context& context, const CheckArguments& arguments);
int check_folder(Context& context, const CheckArguments& arguments);  // With --from.

struct ScaleArguments {
  std::string name;
  bool solution = false;
  std::optional<std::string> file;
  std::string out;
  GradingArguments grading;
  bool json = false;
};
int scale(Context& context, const ScaleArguments& arguments);

struct ProfileArguments {
  std::string name;
  bool solution = false;
  std::optional<std::string> file;
  bool reference = false;
  bool yes = false;
  std::optional<std::string> out;
  GradingArguments grading;
  bool json = false;
};
int profile_answer(Context& context, const ProfileArguments& arguments);

struct QuizArguments {
  std::string name;
  bool solution = false;
  std::optional<std::string> file;
  std::size_t questions = 3;
  GradingArguments grading;
  bool list = false;
  bool json = false;

  // For a class.
  std::optional<std::string> results;
  std::optional<std::string> assignment;
  std::string student;
  std::size_t jobs = 0;
  bool allow_unconfined = false;
  bool allow_network = false;
};
int quiz_answer(Context& context, const QuizArguments& arguments);

struct WatchArguments {
  std::string name;
  GradingArguments grading;
};
int watch(Context& context, const WatchArguments& arguments);

struct SolutionArguments {
  std::string name;
  bool yes = false;
};
int solution(Context& context, const SolutionArguments& arguments);

struct DebugArguments {
  std::string name;
  std::optional<std::string> seed;
  std::string test;
  std::optional<int> rank;
  bool print = false;
};
int debug(Context& context, const DebugArguments& arguments);

struct InitArguments {
  std::string folder;
};
int init(Context& context, const InitArguments& arguments);

struct RunArguments {
  std::string name;
  Strings passed_on;  // To the example.
};
int run_example(Context& context, const RunArguments& arguments);

// For `simulate` and `explore`.
struct ProgramArguments {
  std::string file;
  Strings passed_on;  // To the program.
  double time_limit = 60;
  bool allow_unconfined = false;
  bool json = false;
  bool verbose = false;
};
int simulate_file(Context& context, const ProgramArguments& arguments);

// The same, for a file that has headers in other folders too.
int simulate_with_headers(Context& context, const ProgramArguments& arguments,
                          const Paths& folders);

struct ExploreArguments : ProgramArguments {
  std::string seed = "0";
  double effort = 2;
  std::string replay;
};
int explore_file(Context& context, const ExploreArguments& arguments);

struct SelftestArguments {
  bool full = false;
};
int selftest(Context& context, const SelftestArguments& arguments);

struct GradeArguments {
  std::string submissions;
  std::string out;
  AssignmentArguments assignment;
  GradingArguments grading;
  ReportArguments reports;
  std::size_t jobs = 0;
  bool allow_unconfined = false;
  bool allow_network = false;

  // What is graded again.
  std::string student;
  bool retry = false;
  bool fresh = false;
  std::string accept_lower;
  bool close = false;

  // How the work is shared among machines.
  std::string shard;
  Strings merge;
  bool slurm = false;
  std::size_t shards = 0;
  Strings passed_on;  // To sbatch.
};
int grade_class(Context& context, const GradeArguments& arguments);

struct HandoutArguments {
  AssignmentArguments assignment;
  std::string out;
  bool no_timing = false;
};
int handout(Context& context, const HandoutArguments& arguments);

struct GradescopeArguments {
  AssignmentArguments assignment;
  std::string out;
  std::string run;
};
int gradescope(Context& context, const GradescopeArguments& arguments);

struct AuthorNewArguments {
  std::string id;
  std::string chapter;
  std::string model;
  std::string shape = "function";
  std::string language = "cpp";
  bool timed = false;
};
int author_new(Context& context, const AuthorNewArguments& arguments);

struct AuthorVerifyArguments {
  Strings names;  // Empty for all.
  std::string only;
  GradingArguments grading;
};
int author_verify(Context& context, const AuthorVerifyArguments& arguments);

struct AuthorCalibrateArguments {
  Strings names;  // Empty for all.
  bool fresh = false;
  GradingArguments grading;
  std::string card;
};
int author_calibrate(Context& context, const AuthorCalibrateArguments& arguments);

}  // namespace forkjoin
