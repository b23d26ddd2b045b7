// A build folder in which only the base is built, with a stand-in for cmake.
#include "toolchain/parts.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <future>

#include "support/error.hpp"
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

class Parts : public testing::Test {
 protected:
  Parts() {
    on_build("true");
    fs::create_directories(build / "bin");
    for (const char* name : {"forkjoin", "forkjoin-warden"}) {
      fs::copy_file(program_folder() / name, build / "bin" / name);
    }
    // Later lines take precedence.
    write_file(build / "bin/toolchain.txt",
               read_file(program_folder() / "toolchain.txt") +
                   fmt::format("build_folder={}\ncmake={}\n", build.string(), cmake.string()));
    tools = load_toolchain(build / "bin/toolchain.txt");
    cli.environment = {"FORKJOIN_CACHE=" + this_machine().cache().string()};
  }

  void on_build(const std::string& action) const {
    write_file(cmake, fmt::format("#!/bin/sh\ncd \"$2\"\nshift 5\necho \"$*\" >>targets\n"
                                  "echo Compiling\n{}\n",
                                  action));
    fs::permissions(cmake, static_cast<fs::perms>(0755));
  }

  // A line for each build so far.
  std::string targets() const { return try_read_file(build / "targets").value_or(""); }

  Command command(const Strings& arguments) const {
    Command command = cli.command(arguments);
    command.arguments[0] = build / "bin/forkjoin";
    return command;
  }

  CliFixture cli;
  fs::path build = cli.folder() / "my build";
  fs::path cmake = cli.folder() / "cmake";
  Toolchain tools;
};

TEST_F(Parts, HelpCompletionAndAnUntimedCheckBuildNothing) {
  EXPECT_CONTAINS(run(command({"grade", "--help"})).output, "--slurm");
  EXPECT_CONTAINS(run(command({"__complete", "author", "ver"})).output, "verify");
  const Outcome checked = run(command({"check", "product", "--solution", "--no-timing"}));
  EXPECT_EQ(checked.code, 0) << checked.output;
  EXPECT_EQ(checked.errors, "");
  EXPECT_EQ(targets(), "");
}

TEST_F(Parts, ACheckBuildsItsLibrariesOnceAndSaysSoOnStandardError) {
  const Strings check = {"check", "product", "--solution", "--json"};
  const Outcome first = run(command(check));
  EXPECT_EQ(Json::parse(first.output).at("results").size(), 1);
  EXPECT_CONTAINS(first.errors, "Building the grader's harness-benchmark");
  EXPECT_EQ(run(command(check)).errors, "");
  EXPECT_EQ(targets(), "harness-benchmark\n");
}

TEST_F(Parts, AnInstructorsCommandBuildsEverythingAndKeepsItsArguments) {
  on_build(fmt::format("cp '{}' bin", (program_folder() / "forkjoin-full").string()));
  cli.write("my work/product.cpp", product_answer("multiply(a, b, c, n);"));
  const Outcome outcome = run(command({"check", "--from", "my work", "--no-timing", "--github"}));
  EXPECT_EQ(outcome.code, 0) << outcome.output << outcome.errors;
  EXPECT_CONTAINS(outcome.errors, "Building the rest of the grader");
  EXPECT_EQ(outcome.output.rfind("::stop-commands::"), 0);
  expect_refusal(run(command({"author", "verify", "--only", "two words", ""})), "'two words'");
  EXPECT_EQ(targets(), "grader\n");
}

TEST_F(Parts, AFailedBuildIsNotTheAnswersFaultAndIsTriedAgain) {
  on_build("echo FAILED: no space; exit 1");
  const Outcome outcome = run(command({"check", "product", "--solution", "--json"}));
  const Json result = Json::parse(outcome.output).at("results").at(0);
  EXPECT_VERDICT(result, "grader-error");
  EXPECT_CONTAINS(outcome.output, "FAILED: no space");
  on_build("true");
  fs::remove(build / "targets");
  build_parts(tools, {tools.harness_benchmark});
  EXPECT_EQ(targets(), "harness-benchmark\n");
}

TEST_F(Parts, AnInterruptedBuildLeavesNoMarkAndNoLock) {
  on_build("sleep 300");
  auto building = std::async(std::launch::async, [&] { build_parts(tools, {tools.simulator}); });
  while (targets().empty()) {
    ASSERT_EQ(building.wait_for(std::chrono::milliseconds(10)), std::future_status::timeout);
  }
  {
    const Cancellation cancellation;
    EXPECT_THROW(building.get(), Interrupted);
  }
  on_build("true");
  build_parts(tools, {tools.simulator});
  EXPECT_EQ(targets(), "gpusim\ngpusim\n");
}

TEST_F(Parts, TwoCommandsAtOnceBuildOnceAndBothWaitForIt) {
  on_build("sleep 0.2; touch built");
  const auto need_simulator = [&] {
    build_parts(tools, {tools.simulator, tools.harness_core});
    return fs::exists(build / "built");
  };
  auto other = std::async(std::launch::async, need_simulator);
  EXPECT_TRUE(need_simulator());
  EXPECT_TRUE(other.get());
  EXPECT_EQ(targets(), "gpusim\n");
}

TEST_F(Parts, AReadOnlyFolderServesWhatItHasAndNamesWhatItLacks) {
  fs::copy_file(program_folder() / "forkjoin-full", build / "bin/forkjoin-full");
  Command verify = command({"author", "verify", "--only", "some"});
  verify.isolation.drop_root = geteuid() == 0;
  verify.folder = cli.folder() / "tmp";
  fs::permissions(build, static_cast<fs::perms>(0555));
  const Outcome lacking = run(verify);
  EXPECT_EQ(lacking.code, 3);
  EXPECT_CONTAINS(lacking.errors, "read-only");
  EXPECT_CONTAINS(lacking.errors, "forkjoin doctor");

  fs::permissions(build, static_cast<fs::perms>(0755));
  write_file(build / "ready/everything", "");
  fs::permissions(build, static_cast<fs::perms>(0555));
  expect_refusal(run(verify), "--only takes core or corpus");
  EXPECT_EQ(targets(), "");
}

}  // namespace
}  // namespace forkjoin
