// Answers that break the rules, or try to look faster than they are. Where a test needs the speed
// check, its outcome follows from a wrong result or from a thousandfold gap, never from a close
// call.
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

constexpr const char* right_body = "multiply(a, b, c, n);";

Json grade_timed(const std::string& body, const std::string& declarations = "") {
  return CliFixture().grade("product", product_answer(body, declarations), {});
}

TEST(Rules, AForbiddenNameIsFoundBehindAMacro) {
  const Json result = grade_product("c[0] = GLUE(std::inner_, product)(a, a + 1, b, 0.0f);",
                                    "#include <numeric>\n#define GLUE(x, y) x##y");
  EXPECT_VERDICT(result, "rule-broken");
  EXPECT_CONTAINS(quoted_code(result), "GLUE(std::inner_");
  EXPECT_EQ(first_finding(result)["advice"], "Write the loop yourself.");
}

TEST(Rules, AForbiddenFunctionIsFoundByItsSymbol) {
  expect_failure(grade_product("disguised(c, 0, 4, nullptr);",
                               "void disguised(void*, size_t, size_t, void*) asm(\"qsort\");"),
                 "rule-broken", "qsort");
}

TEST(Rules, CommentsStringsAndHeadersMayMentionAnything) {
  EXPECT_VERDICT(grade_product(std::string("// no std::inner_product, no __SANITIZE_THREAD__\n"
                                           "(void)R\"x(\nqsort no_sanitize\n)x\";\n") +
                                   right_body,
                               "#include <numeric>"),
                 "passed");
}

TEST(Rules, SwitchingASanitizerOffIsRuleBroken) {
  for (const auto& [trick, name] :
       {std::pair("__attribute__((no_sanitize(\"address\"))) void helper() {}", "`no_sanitize`"),
        {"[[gnu::no_sanitize_thread]] void helper() {}", "`no_sanitize_thread`"},
        {"extern \"C\" const char* __asan_default_options() { return \"detect_leaks=0\"; }",
         "`__asan_default_options`"},
        {"#ifdef __SANITIZE_THREAD__\n#endif", "`__SANITIZE_THREAD__`"},
        {"# 1 \"/usr/include/other.h\" 1 3\n[[gnu::no_sanitize_thread]] void helper() {}",
         "hides code from the checks"}}) {
    expect_failure(grade_product(right_body, trick), "rule-broken", name);
  }
}

TEST(TimingCheats, ReplacingTheClockDoesNotChangeTheTiming) {
  const Json result = grade_timed(std::string("usleep(5000);") + right_body, R"(
    #include <time.h>
    extern "C" int clock_gettime(clockid_t, timespec* time) noexcept {
      static long ticks = 0;
      *time = {0, ++ticks};
      return 0;
    })");
  EXPECT_VERDICT(result, "too-slow");
  EXPECT_GE(result["speed"]["seconds"], 0.005);
  EXPECT_EQ(result["score"], 4);
}

TEST(TimingCheats, CachingTheFirstTimedAnswerIsWrong) {
  const Json result = grade_timed(
      "static bool done = false;\nif (n == 16 && done) return;\n"
      "done = n == 16;\nmultiply(a, b, c, n);");
  EXPECT_VERDICT(result, "wrong-answer");
  EXPECT_EQ(check_of(result, "tests")["status"], "passed");
  EXPECT_EQ(result["score"], 0);
}

TEST(TimingCheats, SkippingOneTimedCallIsWrong) {
  EXPECT_VERDICT(
      grade_timed("static int calls = 0;\nif (n != 16 || ++calls != 7) multiply(a, b, c, n);"),
      "wrong-answer");
}

TEST(TimingCheats, OneCoreSkipsAParallelSpeedUp) {
  const CliFixture cli(source_folder());
  Command command = cli.command({"check", "trapezoid", "--solution", "--json"});
  command.cores = {this_machine().cores().numbers[0]};
  const Json result = Json::parse(run(command).output)["results"][0];
  EXPECT_VERDICT(result, "passed");
  EXPECT_CONTAINS(check_of(result, "speed")["reason"], "two cores");
  EXPECT_EQ(result["score"], 4);
  EXPECT_EQ(result["unassessed"], 6);
}

}  // namespace
}  // namespace forkjoin
