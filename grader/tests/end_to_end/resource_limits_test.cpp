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
  EXPECT_VERDICT(result, "resource-limit");
  EXPECT_LT(result.dump().size(), 20'000);
}

TEST(ResourceLimits, EndlessAllocationExceedsALimit) {
  EXPECT_VERDICT(grade_errand(R"(
    std::vector<std::vector<char>> hoard;
    for (int i = 0; i < 96; ++i) hoard.emplace_back(32 << 20, 1);
    std::this_thread::sleep_for(std::chrono::seconds(1));
    return 2 * x;)",
                              "#include <vector>"),
                 "resource-limit");
}

TEST(ResourceLimits, FillingAFileOrAFolderExceedsALimit) {
  const std::string block = "static char block[1 << 20];";
  EXPECT_VERDICT(grade_product(R"(
    FILE* file = std::fopen("big", "w");
    for (int i = 0; i < 200; ++i) std::fwrite(block, 1, sizeof block, file);
    std::fclose(file);)",
                               block),
                 "resource-limit");
  EXPECT_VERDICT(grade_product(R"(
    for (int i = 0; i < 100; ++i) {
      char name[20];
      std::sprintf(name, "part%d", i);
      FILE* file = std::fopen(name, "w");
      std::fwrite(block, 1, sizeof block, file);
      std::fclose(file);
    })",
                               block),
                 "resource-limit");
}

TEST(ResourceLimits, EndlessThreadCreationExceedsALimit) {
  EXPECT_VERDICT(grade_product(R"(
    for (int i = 0; i < 1500; ++i) std::thread([] { sleep(20); }).detach();
    sleep(20);)",
                               "#include <thread>"),
                 "resource-limit");
}

TEST(ResourceLimits, EndlessProcessCreationExceedsALimit) {
  EXPECT_VERDICT(grade_product(R"(
    for (int i = 0; i < 700; ++i) if (fork() == 0) { sleep(20); _exit(0); }
    sleep(20);)"),
                 "resource-limit");
}

TEST(ResourceLimits, IncludingAnEndlessDeviceIsACompileError) {
  EXPECT_VERDICT(grade_product("", "#include \"/dev/zero\""), "compile-error");
}

TEST(ResourceLimits, EndlessTemplatesAreACompileError) {
  EXPECT_VERDICT(grade_product("", R"(
    template <int N> struct Deep { static constexpr int value = Deep<N + 1>::value; };
    int depth = Deep<0>::value;)"),
                 "compile-error");
}

}  // namespace
}  // namespace forkjoin
