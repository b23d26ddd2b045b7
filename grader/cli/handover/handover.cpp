// Stands in for the commands of cli/full/ in the program `forkjoin`.
//
// Those commands take as long to compile as all the others, and a student seldom needs them. So
// only a second program, `forkjoin-full`, is linked with them. Both programs parse the same
// options. Each function here builds the whole grader if necessary, and then replaces this process
// with `forkjoin-full`, which starts again from the same command line. So a command must neither
// print nor change anything before it calls one of these.
#include <unistd.h>

#include <cstdio>
#include <system_error>

#include "cli/commands.hpp"
#include "sandbox/protocol.hpp"
#include "toolchain/parts.hpp"

namespace forkjoin {
namespace {

[[noreturn]] void hand_over(const Context& context) {
  build_every_part(context.tools());
  Strings words = split(read_file("/proc/self/cmdline"), '\0');
  words.pop_back();  // The last word ends with a null character too.
  const fs::path program = program_folder() / "forkjoin-full";
  std::fflush(nullptr);
  execv(program.c_str(), c_array(words).data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + program.string());
}

}  // namespace

int check_folder(Context& context, const CheckArguments& /*arguments*/) {
  hand_over(context);
}

int quiz_answer(Context& context, const QuizArguments& /*arguments*/) {
  hand_over(context);
}

int doctor(Context& context, const DoctorArguments& /*arguments*/) {
  hand_over(context);
}

int grade_class(Context& context, const GradeArguments& /*arguments*/) {
  hand_over(context);
}

int handout(Context& context, const HandoutArguments& /*arguments*/) {
  hand_over(context);
}

int gradescope(Context& context, const GradescopeArguments& /*arguments*/) {
  hand_over(context);
}

int author_new(Context& context, const AuthorNewArguments& /*arguments*/) {
  hand_over(context);
}

int author_verify(Context& context, const AuthorVerifyArguments& /*arguments*/) {
  hand_over(context);
}

int author_calibrate(Context& context, const AuthorCalibrateArguments& /*arguments*/) {
  hand_over(context);
}

}  // namespace forkjoin
