// Whose fault a crash is, by what the compiler or the program printed.
#include "checks/tool_faults.hpp"

#include "support/encoding.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

bool is_compiler_crash(const std::string& errors) {
  return find_compiler_crash({.ending = Ending::exited, .code = 1, .errors = errors}).has_value();
}

bool is_runtime_failure(const std::string& errors) {
  return find_runtime_failure(errors, single_file_answer("sum.cpp", "")).has_value();
}

const std::string segv = "==7==ERROR: ThreadSanitizer: SEGV on unknown address 0x000000000010\n";
const std::string archer_frame = "    #0 <null> <null> (libarcher.so+0x5d2c)\n";
const std::string answer_frame = "    #1 sum(int) [clone ._omp_fn.0] sum.cpp:9 (program+0x1f00)\n";
const std::string check_failed =
    "ThreadSanitizer: CHECK failed: tsan_rtl.cpp:1 \"((a)) < ((b))\"\n";

TEST(ToolFaults, CompilerAndLinkerCrashesAreRecognised) {
  for (const char* errors :
       {"during RTL pass: expand\nsum.cpp:4:9: internal compiler error: in expand_expr\n",
        "sum.cpp:2:7: warning: unused\ncc1plus: internal compiler error: Segmentation fault\n",
        "g++: fatal error: Killed signal terminated program cc1plus\n",
        "collect2: fatal error: ld terminated with signal 11 [Segmentation fault]\n",
        "nvcc error   : 'cicc' died due to signal 11 (Invalid memory reference)\n",
        "sum.cu(3): internal error: assertion failed\n"}) {
    EXPECT_TRUE(is_compiler_crash(errors)) << errors;
  }
}

TEST(ToolFaults, AnErrorInTheAnswerIsNotACompilerCrash) {
  for (const char* errors :
       {"sum.cpp:1:2: error: #error g++: internal compiler error: none\n",
        "sum.cpp:1:2: note: '#pragma message: g++: internal compiler error: none'\n",
        "sum.cpp:1:10: fatal error: terminated with signal: No such file or directory\n",
        "sum.cpp:3:1: error: expected ';'\nsum.cpp:4:9: internal compiler error: in finish\n"}) {
    EXPECT_FALSE(is_compiler_crash(errors)) << errors;
  }
}

TEST(ToolFaults, TheInnermostFrameOutsideTheSystemsLibrariesDecides) {
  const std::string memset_frame = "    #0 memset ../src/libsanitizer/a.inc:7 (libtsan.so.2+0x3)\n";
  EXPECT_TRUE(is_runtime_failure(segv + archer_frame + answer_frame));
  EXPECT_TRUE(is_runtime_failure(segv + memset_frame + archer_frame + answer_frame));
  EXPECT_TRUE(is_runtime_failure(segv + memset_frame));
  EXPECT_FALSE(is_runtime_failure(segv + answer_frame + archer_frame));
  EXPECT_FALSE(is_runtime_failure(segv + memset_frame + answer_frame + archer_frame));
  EXPECT_FALSE(is_runtime_failure(segv + "    #0 <null> <null> (0x000000000000)\n" + archer_frame));
}

TEST(ToolFaults, OnlyTheFirstErrorCounts) {
  EXPECT_TRUE(is_runtime_failure(check_failed + segv + answer_frame));
  EXPECT_TRUE(is_runtime_failure("OMP: Error #13: Assertion failure at kmp_tasking.cpp(1).\n"));
  EXPECT_FALSE(is_runtime_failure(segv + answer_frame + check_failed));
  EXPECT_FALSE(is_runtime_failure("WARNING: ThreadSanitizer: data race\n" + archer_frame));
}

TEST(ToolFaults, AnyTextGivesNothingOrACleanInconclusiveFinding) {
  const auto property = [](const std::string& errors) {
    for (const auto& found : {find_runtime_failure(errors, single_file_answer("sum.cpp", "")),
                              find_compiler_crash({.ending = Ending::exited, .errors = errors})}) {
      if (found) {
        EXPECT_EQ(found->verdict, Verdict::inconclusive);
        EXPECT_EQ(printable(found->message), found->message);
      }
    }
  };
  for_mutations_of(segv + archer_frame + answer_frame + check_failed, property);
  for_mutations_of("sum.cpp:4:9: internal compiler error: in expand_expr\n" + check_failed,
                   property);
}

}  // namespace
}  // namespace forkjoin
