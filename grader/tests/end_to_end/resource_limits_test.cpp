// Programs that do not stop by themselves in any useful time. Each has a bound all the same.
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

TEST(ResourceLimits, AnEndlessLoopIsATimeoutWithItsLine) {
  const Json result = grade_product("alarm(120);\nfor (volatile long i = 0; i >= 0; i = i + 1) {}");
  EXPECT_VERDICT(result, "timeout");
  EXPECT_CONTAINS(quoted_code(result), "for (volatile");
}

TEST(ResourceLimits, SleepingIsATimeoutNotADeadlock) {
  EXPECT_VERDICT(grade_product("sleep(30);"), "timeout");
}

TEST(ResourceLimits, EndlessOutputFromEightThreadsExceedsALimit) {
  const Json result = grade_product(R"(
    std::jthread team[8];
    for (auto& member : team) member = std::jthread([] {
      for (int i = 0; i < 5000000; ++i) std::printf("%0100d\n", i);
    });)",
                                    "#include <thread>");
  expect_failure(result, "resource-limit", "printed more than");
  EXPECT_LT(result.dump().size(), 20'000);
}

TEST(ResourceLimits, EndlessAllocationExceedsALimit) {
  expect_failure(grade_errand(R"(
    std::vector<std::vector<char>> hoard;
    for (int i = 0; i < 96; ++i) hoard.emplace_back(32 << 20, 1);
    std::this_thread::sleep_for(std::chrono::seconds(1));
    return 2 * x;)",
                              "#include <vector>"),
                 "resource-limit", "MB of memory");
}

TEST(ResourceLimits, FillingAFileOrAFolderExceedsALimit) {
  const std::string block = "static char block[1 << 20];";
  expect_failure(grade_product(R"(
    FILE* file = std::fopen("big", "w");
    for (int i = 0; i < 200; ++i) std::fwrite(block, 1, sizeof block, file);
    std::fclose(file);)",
                               block),
                 "resource-limit", "MB of files");
  expect_failure(grade_product(R"(
    for (int i = 0; i < 100; ++i) {
      char name[20];
      std::sprintf(name, "part%d", i);
      FILE* file = std::fopen(name, "w");
      std::fwrite(block, 1, sizeof block, file);
      std::fclose(file);
    })",
                               block),
                 "resource-limit", "MB of files");
}

TEST(ResourceLimits, EndlessThreadCreationExceedsALimit) {
  expect_failure(grade_product(R"(
    for (int i = 0; i < 1500; ++i) std::thread([] { sleep(20); }).detach();
    sleep(20);)",
                               "#include <thread>"),
                 "resource-limit", "threads or processes");
}

// Copies of the sanitized program would reach the limit on memory first.
TEST(ResourceLimits, EndlessProcessCreationExceedsALimit) {
  expect_failure(grade_product(R"(
    for (int i = 0; i < 700; ++i) if (vfork() == 0) _exit(execl("/bin/sleep", "sleep", "20", nullptr));
    sleep(20);)"),
                 "resource-limit", "threads or processes");
}

TEST(ResourceLimits, IncludingAnEndlessDeviceIsACompileError) {
  expect_failure(grade_product("", "#include \"/dev/zero\""), "compile-error",
                 this_machine().isolation().landlock ? "Permission denied" : "past its limit");
}

TEST(ResourceLimits, EndlessTemplatesAreACompileError) {
  expect_failure(grade_product("", R"(
    template <int N> struct Deep { static constexpr int value = Deep<N + 1>::value; };
    int depth = Deep<0>::value;)"),
                 "compile-error", "template instantiation depth");
}

}  // namespace
}  // namespace forkjoin
