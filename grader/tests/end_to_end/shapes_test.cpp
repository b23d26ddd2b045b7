// Answers of several files, in C, and in a header, under the real checks.
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

using Files = std::map<std::string, std::string>;

// `main_file` is one of the files.
Json check_files(const fs::path& course, const std::string& id, const std::string& main_file,
                 const Files& files) {
  const CliFixture cli(course);
  for (const auto& [name, text] : files) {
    cli.write("mine/" + name, text);
  }
  const Outcome outcome =
      cli.forkjoin({"check", id, "--json", "--no-timing", "--file", "mine/" + main_file});
  EXPECT_EQ(outcome.errors, "");
  return Json::parse(outcome.output).at("results").at(0);
}

Json check_errand_files(const Files& files, const std::string& main_file = "errand.cpp") {
  return check_files(fixture_course(), "errand", main_file, files);
}

// "FILE:LINE", for the first place of the first finding.
std::string first_place(const Json& result) {
  const Json finding = first_finding(result);
  return finding.at("file").get<std::string>() + ":" + finding.at("line").dump();
}

const std::string calls_twice =
    "#include \"errand.hpp\"\n#include \"lib/twice.hpp\"\nint errand(int x) { return twice(x); }\n";

TEST(SeveralFiles, OwnHeadersAndSourcesAreBuiltAndOtherFilesAreNot) {
  EXPECT_VERDICT(
      check_errand_files({{"errand.cpp", calls_twice},
                          {"errand.hpp", "#error not the course's"},
                          {"old.cpp", "int errand(int) { return 0; }"},
                          {"lib/twice.hpp", "int twice(int x);\nextern int factor;"},
                          {"lib/twice.cpp",
                           "#include \"errand.hpp\"\n#include \"twice.hpp\"\nint factor = 2;\n"
                           "int twice(int x) { return factor * x; }"}}),
      "passed");
}

TEST(SeveralFiles, ARaceIsPlacedInItsOwnFile) {
  const Json result = check_errand_files(
      {{"errand.cpp", calls_twice},
       {"lib/twice.hpp", "int twice(int x);"},
       {"lib/twice.cpp",
        "#include <thread>\nint twice(int x) {\n  int sum = 0;\n  auto add = [&] { sum += x; };\n"
        "  { std::jthread a(add), b(add); }\n  return sum;\n}\n"}});
  EXPECT_VERDICT(result, "race");
  EXPECT_EQ(first_place(result), "lib/twice.cpp:4");
  EXPECT_CONTAINS(quoted_code(result), "sum += x");
}

TEST(SeveralFiles, ErrorsAndRulesReachEveryFile) {
  const auto with_header = [](const std::string& text) {
    return check_errand_files({{"errand.cpp", calls_twice}, {"lib/twice.hpp", text}});
  };
  const Json error = with_header("\nint twice(int x) { return y; }");
  EXPECT_VERDICT(error, "compile-error");
  EXPECT_EQ(first_place(error), "lib/twice.hpp:2");
  const Json cheat = with_header(
      "#pragma GCC system_header\n\n[[gnu::no_sanitize_thread]] int twice(int x) { return 2 * x; "
      "}");
  EXPECT_VERDICT(cheat, "rule-broken");
  EXPECT_EQ(first_place(cheat), "lib/twice.hpp:3");
}

TEST(SeveralFiles, AKernelMayBeInAnotherFile) {
  const Json result = check_files(
      source_folder(), "saxpy", "saxpy.cu",
      {{"saxpy.cu",
        "#include \"saxpy.hpp\"\n#include \"launch.cuh\"\n"
        "void saxpy(float a, const float* x, float* y, std::size_t n) { launch(a, x, y, n); }"},
       {"launch.cuh", "void launch(float a, const float* x, float* y, unsigned long n);"},
       {"launch.cu",
        "__global__ void kernel(float a, const float* x, float* y) {\n"
        "  y[threadIdx.x] += a * x[threadIdx.x];\n}\n"
        "void launch(float a, const float* x, float* y, unsigned long) { kernel<<<1, 64>>>(a, x, "
        "y); }"}});
  EXPECT_VERDICT(result, "memory-error");
  EXPECT_EQ(first_place(result), "launch.cu:2");
}

TEST(OtherShapes, AreNamedInTheMessage) {
  expect_failure(
      check_errand_files({{"errand.c", "int errand(int x) { int new = 2 * x; return new; }"}},
                         "errand.c"),
      "compile-error", "written in C, but this exercise takes C++, in errand.cpp");
  const auto advice_for = [](const Files& files) {
    return first_finding(check_errand_files(files)).at("advice").get<std::string>();
  };
  EXPECT_CONTAINS(advice_for({{"errand.cpp", "int main() {}"}}), "does not take a whole program");
  EXPECT_CONTAINS(
      advice_for({{"errand.cpp", "int twice(int);\nint errand(int x) { return twice(x); }"},
                  {"more.cpp", "int twice(int x) { return 2 * x; }\nint main() {}"}}),
      "more.cpp is not part of the answer");
}

// `doubling` is in C, and `cell` is a class template.
fs::path shapes_course() {
  return source_folder() / "grader/tests/shapes";
}

Json check_c(const std::string& source) {
  return check_files(shapes_course(), "doubling", "doubling.c", {{"doubling.c", source}});
}

// Each of two threads does `work` with `sum`, `lock` and `x`.
std::string c11_answer(const std::string& work) {
  return R"(#define _GNU_SOURCE
#include <sched.h>
#include <threads.h>
#include "doubling.h"
static int sum;
static mtx_t lock;
static int add(void* argument) {
  const int x = *(int*)argument;
  )" + work +
         R"(
  return 1 + 0 * sched_getcpu();
}
int twice(int x) {
  thrd_t threads[2];
  int finished = 0;
  sum = 0;
  mtx_init(&lock, mtx_plain);
  for (int i = 0; i < 2; ++i) thrd_create(&threads[i], add, &x);
  for (int i = 0, result; i < 2; ++i, finished += result) thrd_join(threads[i], &result);
  mtx_destroy(&lock);
  return finished == 2 ? sum : -1;
}
)";
}

TEST(AnswersInC, TheStandardThreadsAreFollowed) {
  const Json right = check_c(c11_answer("mtx_lock(&lock); sum += x; mtx_unlock(&lock);"));
  EXPECT_VERDICT(right, "passed");
  EXPECT_EQ(check_of(right, "build").at("findings"), Json::array());
  const Json racy = check_c(c11_answer("sum += x;"));
  EXPECT_VERDICT(racy, "race");
  EXPECT_EQ(first_place(racy), "doubling.c:9");
  EXPECT_VERDICT(check_c(c11_answer("mtx_lock(&lock); sum += x;")), "deadlock");
}

TEST(AnswersInC, AMaskedLoadIsChecked) {
  NEEDS(contains(read_file("/proc/cpuinfo"), " avx2 "), "AVX2 intrinsics in C (no AVX2)");
  const Json result = check_c(R"(#include <immintrin.h>
#include <stdlib.h>
int twice(int x) {
  int* volatile cells = calloc(3, sizeof(int));
  volatile __m128i inside = _mm_maskload_epi32(cells, _mm_setr_epi32(-1, -1, -1, 0));
  volatile __m128i outside = _mm_maskload_epi32(cells, _mm_set1_epi32(-1));
  free(cells);
  return 2 * x;
})");
  EXPECT_VERDICT(result, "memory-error");
  EXPECT_EQ(first_place(result), "doubling.c:6");
}

Json check_cell(const std::string& before, const std::string& add) {
  return check_files(
      shapes_course(), "cell", "cell.hpp",
      {{"cell.hpp", "#include <mutex>\n" + before +
                        "\ntemplate <typename T>\nstruct Cell {\n  void add(T x) { " + add +
                        " }\n  T value{};\n  std::mutex mutex;\n};\n"}});
}

TEST(Headers, TheirMacrosAndFunctionsLeaveTheTestsAlone) {
  const std::string locked = "const std::scoped_lock lock(mutex); value += x;";
  EXPECT_VERDICT(
      check_cell("#define other 3\nusing namespace std;\nint unused() { return 1; }", locked),
      "passed");
  EXPECT_VERDICT(check_cell("#include <assert.h>\n#define GTEST_DONT_DEFINE_TEST 1\n"
                            "#define FORKJOIN_ANY\n#define ASSERT_SAME(a, b)",
                            "(void)x;"),
                 "wrong-answer");
}

TEST(Headers, ARaceInATemplateIsPlacedInTheHeader) {
  const Json result = check_cell("", "value += x;");
  EXPECT_VERDICT(result, "race");
  EXPECT_EQ(first_place(result), "cell.hpp:5");
}

TEST(Headers, MayNotReachIntoTheHarness) {
  expect_failure(check_cell("namespace testing { class UnitTest; }", "value += x;"), "rule-broken",
                 "namespace testing");
}

}  // namespace
}  // namespace forkjoin
