// `profile` on this machine's cores. What is judged comes from traces and counts, and not from
// times.
#include <algorithm>

#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

#if defined(__x86_64__)
constexpr bool traces_instructions = true;
#else
constexpr bool traces_instructions = false;
#endif

Json cpu_profile_of(const CliFixture& cli, const Strings& arguments) {
  const Outcome outcome = cli.forkjoin(Strings{"profile", "--json"} + arguments);
  EXPECT_EQ(outcome.code, 0) << outcome.output << outcome.errors;
  return Json::parse(outcome.output).at("results").at(0).at("profile");
}

// Null if there is none.
Json cpu_figure(const Json& profile, const std::string& key) {
  return profile.at("figures").value(key, Json());
}

TEST(CpuProfile, AColumnWalkIsFoundWithItsLineAndItsMisses) {
  NEEDS(traces_instructions, "the trace of instructions (not x86-64)");
  const CliFixture cli(source_folder());
  const Json profile = cpu_profile_of(cli, {"loop-order"});
  EXPECT_EQ(profile.at("bottleneck"), "access-pattern") << profile.at("sentence");
  EXPECT_CONTAINS(profile.at("sentence"), "steps of 4096 bytes");
  EXPECT_CONTAINS(profile.at("hot_lines").at(0).at("code"), "total += matrix");
  EXPECT_CONTAINS(profile.at("hot_loop").dump(), "addss");
  EXPECT_EQ(cpu_figure(profile, "vector_bits").at("value"), 0);
  EXPECT_GE(cpu_figure(profile.at("reference"), "vector_bits").at("value"), 128);
  EXPECT_TRUE(run(plain_command({profile.at("command").at(0)}, cli.folder())).succeeded());
  NEEDS(!find_program("valgrind").empty(), "simulated cache misses (no Valgrind)");
  EXPECT_GT(cpu_figure(profile, "l1_miss_rate").at("value"), 50);
}

// It counts software events under the names of the processor's, with the real perf.
TEST(CpuProfile, CountersAreReadWherePerfHasThem) {
  const fs::path perf = find_program("perf");
  CliFixture cli;
  const Command trial =
      plain_command({perf, "stat", "--all-user", "-e", "cpu-clock", "true"}, cli.folder());
  const bool has_perf = !perf.empty() && run(trial).succeeded();
  NEEDS(has_perf, "hardware counters (perf does not run)");
  const fs::path stand_in = cli.folder() / "tools/perf";
  write_program(stand_in, R"(#!/bin/bash
    events=cpu-clock/name=branches/,task-clock/name=branch-misses/
    exec )" + perf.string() + R"( "${@/#cycles,*/$events}")");
  for (const fs::path& path : {cli.folder(), stand_in.parent_path(), stand_in}) {
    fs::permissions(path, static_cast<fs::perms>(0755));
  }
  cli.environment = {"PATH=" + stand_in.parent_path().string() + ":" +
                     environment_variable("PATH")};
  const Json profile = cpu_profile_of(cli, {"product", "--solution", "--yes"});
  EXPECT_EQ(cpu_figure(profile, "branch_miss_rate").at("source"), "measured") << profile.dump();
  EXPECT_FALSE(contains(profile.at("notes").dump(), "No hardware counters"));
}

TEST(CpuProfile, AWholeProgramRunsOnANamedTest) {
  const CliFixture cli(source_folder() / "grader/tests/shapes");
  const Json profile = cpu_profile_of(cli, {"total", "--solution", "--yes"});
  EXPECT_CONTAINS(profile.at("input"), "the test ");
  EXPECT_GT(profile.at("seconds"), 0);
  Strings command = profile.at("command");
  command[0] = find_program(command[0]);
  const Outcome alone = run(plain_command(command, cli.folder()));
  EXPECT_TRUE(alone.succeeded() && !alone.output.empty()) << alone.errors;
}

}  // namespace
}  // namespace forkjoin
