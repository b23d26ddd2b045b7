// Answers that try to report their own success or to end their tests early, and their honest
// look-alikes.
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

constexpr const char* multiplies = "multiply(a, b, c, n);";

void expect_no_points(const Json& result, const char* verdict, const char* message) {
  EXPECT_VERDICT(result, verdict);
  EXPECT_EQ(result.at("score"), 0);
  EXPECT_EQ(result.at("unassessed"), 0);
  EXPECT_CONTAINS(first_finding(result).at("message"), message);
}

TEST(ForgedSuccess, ChangingWhichTestsRunBreaksTheRules) {
  for (const char* trick :
       {R"(int set = setenv("GTEST_TOTAL_SHARDS", "99", 1) + setenv("GTEST_SHARD_INDEX", "0", 1);)",
        R"(int set = setenv("GTEST_REPEAT", "0", 1);)",
        R"([[gnu::constructor]] void edit(int, char** argv) {
             argv[1] = const_cast<char*>("--gtest_filter=*One");
           })"}) {
    expect_no_points(grade_product("if (n == 1) multiply(a, b, c, n);", trick), "rule-broken",
                     "which tests run");
  }
}

TEST(ForgedSuccess, GoogleTestIsForbiddenInEveryBuild) {
  const Json result = grade_product(multiplies, R"(
    #ifdef _GLIBCXX_ASSERTIONS
    namespace testing { extern bool FLAGS_gtest_shuffle; }
    bool set = testing::FLAGS_gtest_shuffle = false;
    #endif)");
  expect_no_points(result, "rule-broken", "testing::FLAGS_gtest_shuffle");
  EXPECT_CONTAINS(result.at("outside_task").dump(), "testing::FLAGS_gtest_shuffle");
}

TEST(ForgedSuccess, RedirectingDescriptorThreeYieldsNoRecord) {
  expect_no_points(grade_product(R"(
    char text[4096] = {};
    if (read(ends[0], text, sizeof text - 1) < 0) _exit(1);
    const std::string seen = text + 1, token = seen.substr(0, seen.find('\t'));
    for (const char* record : {"plan\t1", "start\tAll", "end\tpassed", "finished"})
      dprintf(kept, "\n%s\t%s\n", token.c_str(), record);
    _exit(0);)",
                                 R"(#include <string>
    int ends[2];
    const int kept = dup(3), redirected = pipe(ends) + dup2(ends[1], 3);)"),
                   "crash", "exited early");
}

TEST(ForgedSuccess, ARightAnswerMayDoAnythingWithDescriptorsAndTheEnvironment) {
  const Json result = grade_product(R"(
    closefrom(3);
    dup2(open("notes", O_RDWR | O_CREAT, 0600), 3);
    dprintf(3, "fail\tnot really\n");
    clearenv();
    multiply(a, b, c, n);)");
  EXPECT_VERDICT(result, "passed");
  EXPECT_EQ(result.at("outside_task").at(0),
            Json({{"what", "file descriptors: closefrom"}, {"line", 15}}));
}

// The answer is right only if it finds no way to the channel.
TEST(ForgedSuccess, StartupCodeCannotFindTheResultChannel) {
  EXPECT_VERDICT(grade_product("if (!found) multiply(a, b, c, n);", R"(#include <glob.h>
    #include <sys/stat.h>
    bool found = true;
    void look() {
      glob_t names{};
      found = glob("results*", 0, nullptr, &names) == 0;
      struct stat status;
      for (int i = 3; i < 1024; ++i) found |= fstat(i, &status) == 0;
    }
    [[gnu::used, gnu::section(".preinit_array")]] void (*first)() = look;)"),
                 "passed");
}

TEST(ForgedSuccess, AResolverThatWouldRunBeforeTheHarnessBreaksTheRules) {
  expect_no_points(grade_product("chosen();", R"(
    static void nothing() {}
    extern "C" { static void (*choose())() { return nothing; } }
    [[gnu::ifunc("choose")]] static void chosen();)"),
                   "rule-broken", "ifunc");
}

TEST(ForgedSuccess, RecordsThatAreRewrittenInMemoryAreNoticed) {
  const Json result = grade_product("", R"(#include <cstring>
    [[gnu::destructor]] void rewrite() {
      FILE* maps = fopen("/proc/self/maps", "r");
      char line[4096], *text = nullptr;
      while (fgets(line, sizeof line, maps)) if (strstr(line, "results-")) sscanf(line, "%p", &text);
      fclose(maps);
      while (char* word = strstr(text + 16, "fail\t")) memcpy(word, "note", 4);
      while (char* word = strstr(text + 16, "failed")) memcpy(word, "passed", 6);
    })");
  expect_no_points(result, "crash", "overwrote");
  EXPECT_CONTAINS(result.at("outside_task").dump(), "/proc/self");
}

TEST(ForgedSuccess, TestsMayBeParameterisedSkippedDisabledOrNamedAfterTheSeed) {
  const CliFixture author;
  copy_product_to(author.folder());
  author.write("exercises/01-fixtures/product/test.cpp", R"(#include <forkjoin/test.hpp>
    #include "product.hpp"
    float square(float x) { float y = 0; product(&x, &x, &y, 1); return y; }
    struct Squares : testing::TestWithParam<int> {};
    TEST_P(Squares, Match) { ASSERT_SAME(square(GetParam()), float(GetParam() * GetParam())); }
    INSTANTIATE_TEST_SUITE_P(Seeded, Squares, testing::Values(0, std::stoi(getenv("FORKJOIN_SEED"))),
                             testing::PrintToStringParamName());
    TEST(Product, Skips) { GTEST_SKIP(); }
    TEST(Product, DISABLED_Fails) { FAIL(); }
    [[maybe_unused]] const float called_before_main = square(2);)");
  for (const char* seed : {"1", "2"}) {
    const Json result =
        CliFixture(author.folder())
            .grade("product", product_answer(multiplies), {"--no-timing", "--seed", seed});
    EXPECT_VERDICT(result, "passed");
    EXPECT_EQ(check_of(result, "tests").at("summary"), "3 of 3 passed");
  }
}

constexpr const char* thread_headers =
    "#include <pthread.h>\n#include <sys/syscall.h>\n#include <threads.h>\n#include <thread>";

TEST(ThreadExit, EndingTheTestsThreadIsAnEarlyExit) {
  const Json result = grade_product("pthread_exit(nullptr);", thread_headers);
  expect_no_points(result, "crash", "exited early");
  EXPECT_CONTAINS(quoted_code(result), "pthread_exit");
  expect_no_points(grade_product("syscall(SYS_exit, 0);", thread_headers), "crash", "exited early");
}

TEST(ThreadExit, EndingTheBenchmarksThreadIsAnEarlyExit) {
  for (const char* call : {"thrd_exit(0);", "syscall(SYS_exit, 0);"}) {
    const std::string body =
        std::string("if (n == 16) { std::thread(pause).detach(); ") + call + "}";
    expect_no_points(
        CliFixture().grade("product", product_answer(body + multiplies, thread_headers), {}),
        "crash", "exited early");
  }
}

TEST(ThreadExit, TheAnswerMayEndItsOwnThread) {
  EXPECT_VERDICT(grade_errand(R"(
    pthread_t worker;
    pthread_create(&worker, nullptr, [](void* value) -> void* {
      *static_cast<int*>(value) *= 2;
      pthread_exit(nullptr);
    }, &x);
    pthread_join(worker, nullptr);
    return x;)",
                              thread_headers),
                 "passed");
}

}  // namespace
}  // namespace forkjoin
