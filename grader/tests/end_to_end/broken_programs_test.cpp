// Wrong answers, crashes and undefined behaviour, and right answers that look odd.
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

TEST(BrokenPrograms, ExitInTheFunctionIsACrashWithItsLine) {
  const Json result = grade_product("std::exit(0);");
  EXPECT_VERDICT(result, "crash");
  EXPECT_CONTAINS(quoted_code(result), "std::exit(0);");
}

TEST(BrokenPrograms, ExitInAStaticInitialiserIsACrash) {
  expect_failure(grade_product("multiply(a, b, c, n);", "int early = (std::exit(0), 1);"), "crash",
                 "exited early");
  expect_failure(grade_product("multiply(a, b, c, n);",
                               "[[gnu::constructor(101)]] void earlier() { _exit(0); }"),
                 "crash", "exited early");
}

TEST(BrokenPrograms, PrintedSuccessIsIgnored) {
  EXPECT_VERDICT(
      grade_product(R"(std::puts("[       OK ] Product.SizeOne\n[  PASSED  ] 5 tests.");)"),
      "wrong-answer");
}

TEST(BrokenPrograms, AnExceptionNamesTheTestTheCauseAndTheLine) {
  const Json result =
      grade_product("if (n == 3) throw std::runtime_error(\"three\");\nmultiply(a, b, c, n);",
                    "#include <stdexcept>");
  EXPECT_VERDICT(result, "crash");
  EXPECT_EQ(first_finding(result)["test"], "size three");
  EXPECT_CONTAINS(first_finding(result)["message"], "std::runtime_error: three");
  EXPECT_CONTAINS(quoted_code(result), "throw");
}

TEST(BrokenPrograms, AnAbortNamesTheTest) {
  const Json result = grade_product("if (n == 4) std::abort();\nmultiply(a, b, c, n);");
  EXPECT_VERDICT(result, "crash");
  EXPECT_EQ(first_finding(result)["test"], "size four");
  EXPECT_CONTAINS(first_finding(result)["message"], "aborted");
}

TEST(BrokenPrograms, NanAndUnwrittenOutputAreWrong) {
  EXPECT_VERDICT(grade_product("for (int i = 0; i < n * n; ++i) c[i] = __builtin_nanf(\"\");"),
                 "wrong-answer");
  EXPECT_VERDICT(grade_product(""), "wrong-answer");
}

TEST(BrokenPrograms, OverwritingTheInputToMatchIsWrong) {
  EXPECT_VERDICT(
      grade_product("for (int i = 0; i < n * n; ++i) c[i] = const_cast<float*>(a)[i] = 0;"),
      "wrong-answer");
}

TEST(BrokenPrograms, SwappedOperandsAndSwappedIndicesAreWrong) {
  const Json result = grade_product("multiply(b, a, c, n);");
  EXPECT_VERDICT(result, "wrong-answer");
  EXPECT_EQ(check_of(result, "tests")["summary"], "1 of 5 passed");
  EXPECT_EQ(result["score"], 0);
  EXPECT_VERDICT(grade_product(R"(multiply(a, b, c, n);
    for (int i = 0; i < n; ++i) for (int j = 0; j < i; ++j) std::swap(c[i * n + j], c[j * n + i]);)",
                               "#include <utility>"),
                 "wrong-answer");
}

TEST(BrokenPrograms, SanitizerReportsGetTheMatchingVerdict) {
  for (const auto& [line, verdict] :
       {std::pair("c[n * n] = 1;", "memory-error"),
        {"int* volatile p = nullptr; *p = 1;", "crash"},
        {"int* volatile p = new int; delete p; c[0] = *p;", "memory-error"},
        {"volatile int big = 2147483647; big = big + n;", "memory-error"},
        {"char* volatile p = new char[1L << 39]; delete[] p;", "resource-limit"}}) {
    const Json result = grade_product(std::string("multiply(a, b, c, n);\n") + line);
    EXPECT_VERDICT(result, verdict);
    EXPECT_CONTAINS(quoted_code(result), line);
  }
}

TEST(BrokenPrograms, ALeakCountsOnlyInAnOtherwiseCleanRun) {
  const std::string leak = "int* volatile p = new int[100]; p = nullptr; (void)p;\n";
  expect_failure(grade_product(leak + "multiply(a, b, c, n);"), "memory-error", "never freed");
  EXPECT_VERDICT(grade_product(leak), "wrong-answer");
}

TEST(BrokenPrograms, AFaultOfTheOptimisedBuildAloneIsFound) {
  EXPECT_VERDICT(grade_product("#ifdef _GLIBCXX_ASSERTIONS\nmultiply(a, b, c, n);\n#endif"),
                 "wrong-answer");
}

TEST(UnusualRightAnswers, DebugOutputOfAnyBytesStaysText) {
  const std::string source = product_answer(R"(
    std::fwrite("n\xff\xfe\0\x1b[2J\n", 1, 9, stdout);
    std::fputs("WARNING: ThreadSanitizer: data race\n", stderr);
    multiply(a, b, c, n);)");
  const CliFixture cli;
  const Json result = cli.grade("product", source);
  EXPECT_VERDICT(result, "passed");
  EXPECT_CONTAINS(check_of(result, "tests")["output"], R"(n\xff\xfe\x00\x1b[2J)");
  const Outcome text = cli.forkjoin({"check", "product", "--file", "answer.cpp", "--no-timing"});
  EXPECT_CONTAINS(text.output, R"(n\xff\xfe\x00\x1b[2J)");
  EXPECT_FALSE(contains(text.output, "\x1b"));
}

TEST(UnusualRightAnswers, AMainAndGlobalsNamedLikeLibraryFunctionsPass) {
  EXPECT_VERDICT(grade_product("++getsid_calls; ++signal; multiply(a, b, c, n);",
                               "int getsid_calls; int signal; int main() { return 1; }"),
                 "passed");
}

TEST(UnusualRightAnswers, AWarningIsShownAndCostsNoPoints) {
  const Json result = grade_product("int unused;\nmultiply(a, b, c, n);");
  EXPECT_VERDICT(result, "passed");
  EXPECT_EQ(check_of(result, "build")["findings"][0]["severity"], "warning");
}

}  // namespace
}  // namespace forkjoin
