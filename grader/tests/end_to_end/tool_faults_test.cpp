// A failure of a compiler, a sanitizer or the simulator is inconclusive, and excuses nothing else.
#include <fmt/format.h>

#include "backends/simulator/simulation.hpp"
#include "grading/grade.hpp"
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

// With a g++ that crashes on the answer when it is given `flag`.
Json grade_with_crashing_compiler(const std::string& flag, const std::string& body) {
  const CliFixture cli;
  fs::permissions(cli.folder(), static_cast<fs::perms>(0755));
  Toolchain tools = this_machine().tools();
  tools.compiler = cli.write("bin/g++", fmt::format(R"(#!/bin/sh
case "$*" in *{}*'-c product.cpp'*)
  echo 'product.cpp:6:1: internal compiler error: Segmentation fault' >&2
  exit 4
esac
exec {} "$@"
)",
                                                    flag, tools.compiler.string()));
  fs::permissions(tools.compiler, static_cast<fs::perms>(0755));
  const Machine machine(tools, cli.folder() / "cache", {});
  const Exercise exercise =
      select_exercises(load_exercises(fixture_course(), model_names()), {"product"}).at(0);
  const fs::path file = cli.write("answer.cpp", product_answer(body));
  return result_json(grade(machine, exercise, file, {.timing = false}).at(0));
}

TEST(ToolFaults, ACompilerCrashIsInconclusive) {
  const Json result = grade_with_crashing_compiler("-fsanitize=address", "multiply(a, b, c, n);");
  EXPECT_VERDICT(result, "inconclusive");
  EXPECT_CONTAINS(check_of(result, "build").at("reason"), "the compiler crashed");
  EXPECT_EQ(result.at("unassessed"), 10);
}

TEST(ToolFaults, AnErrorOutranksACompilerCrash) {
  expect_failure(grade_with_crashing_compiler("-fsanitize=address", "multiply(a, b, c);"),
                 "compile-error", "too few arguments");
}

TEST(ToolFaults, AFailedSanitizerIsInconclusiveUnlessTheAnswerFailsWithoutIt) {
  // Only a sanitizer's allocator gives exactly the size that was asked for.
  const std::string declarations = R"(#include <malloc.h>
    static bool is_sanitized() { static void* byte = malloc(1); return malloc_usable_size(byte) == 1; }
    static void fail() {
      std::fputs("AddressSanitizer: CHECK failed: asan_thread.cpp:1 \"((t)) != (0)\"\n", stderr);
      _exit(1);
    })";
  const Json right =
      grade_product("if (is_sanitized()) fail();\nmultiply(a, b, c, n);", declarations);
  EXPECT_VERDICT(right, "inconclusive");
  EXPECT_EQ(right.at("unassessed"), 10);
  EXPECT_VERDICT(grade_product("if (is_sanitized()) fail();", declarations), "wrong-answer");
  expect_failure(grade_product("is_sanitized(); fail();", declarations), "crash", "exited early");

  const std::string hanging =
      "#include <mutex>\n" +
      replace_all(declarations, "_exit(1);", "std::mutex m; m.lock(); m.lock();");
  EXPECT_VERDICT(grade_product("if (is_sanitized()) fail();\nmultiply(a, b, c, n);", hanging),
                 "inconclusive");
}

TEST(ToolFaults, MoreMutexesThanTheDetectorCanOrderAreStillChecked) {
  const std::string body = R"(
    std::vector<std::mutex> mutexes(70);
    int total = 0;
    const auto add = [&] {
      for (std::mutex& mutex : mutexes) mutex.lock();
      total += x;
      for (std::mutex& mutex : mutexes) mutex.unlock();
      AFTERWARDS;
    };
    std::jthread other(add);
    add();
    other.join();
    return total;)";
  const std::string header = "#include <vector>\nvolatile int shared;\n#define AFTERWARDS ";
  EXPECT_VERDICT(grade_errand(body, header), "passed");
  EXPECT_VERDICT(grade_errand(body, header + "shared = 1"), "race");
}

TEST(ToolFaults, TheRaceDetectorGetsMoreTimeThanTheTests) {
  Exercise exercise =
      select_exercises(load_exercises(fixture_course(), model_names()), {"errand"}).at(0);
  exercise.manifest.time_limit = 2;
  const CliFixture cli;
  // Only the race detector's run has that variable.
  const fs::path file =
      cli.write("answer.cpp",
                errand_answer("if (x == 1 && getenv(\"TSAN_OPTIONS\")) sleep(3);\nreturn 2 * x;",
                              "#include <unistd.h>"));
  EXPECT_VERDICT(result_json(grade(this_machine(), exercise, file, {}).at(0)), "passed");
}

TEST(ToolFaults, ACrashInTheSimulatorIsInconclusiveUnlessItWasGivenAStrayPointer) {
  const auto verdict_of_main = [](const std::string& body) {
    const CliFixture cli;
    const fs::path file =
        cli.write("program.cu",
                  "extern \"C\" void _ZN6gpusim8run_gridERNS_4GridE(void*);  // gpusim::run_grid\n"
                  "int main() {\nfloat* device;\ncudaMalloc(&device, 64);\n"
                  "void* stray = reinterpret_cast<void*>(64);\n" +
                      body + "\n}\n");
    return simulate(this_machine(), file, {}).verdict;
  };
  EXPECT_EQ(verdict_of_main("_ZN6gpusim8run_gridERNS_4GridE(stray);"), Verdict::inconclusive);
  for (const auto& [call, verdict] :
       {std::pair("cudaMemcpy(device, stray, 64, cudaMemcpyHostToDevice);", "crash"),
        {"cudaMalloc(static_cast<void**>(stray), 64);", "crash"},
        {"cudaMemcpyAsync(stray, device, 64, cudaMemcpyDeviceToHost);", "crash"},
        {"*static_cast<int*>(stray) = 1;", "crash"}}) {
    EXPECT_EQ(name_of(verdict_of_main(call)), verdict) << call;
  }
}

}  // namespace
}  // namespace forkjoin
