#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <future>

#include "sandbox/isolation.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

class Sandbox : public testing::Test {
 protected:
  Command shell(const std::string& script) const {
    return plain_command({"/bin/bash", "-c", script}, folder.path());
  }
  TemporaryFolder folder;
};

TEST_F(Sandbox, KeepsTheThreeStreamsSeparate) {
  Command command = shell("echo out; echo err >&2; echo record >&3; exit 7");
  EXPECT_EQ(run(command).side_channel, "");
  command.side_channel = true;
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.ending, Ending::exited);
  EXPECT_EQ(outcome.code, 7);
  EXPECT_EQ(outcome.output + outcome.errors + outcome.side_channel, "out\nerr\nrecord\n");
}

TEST_F(Sandbox, ReportsAProgramThatCannotStart) {
  const Outcome outcome = run(plain_command({folder.path() / "absent"}, folder.path()));
  EXPECT_EQ(outcome.ending, Ending::not_started);
  EXPECT_TRUE(contains(outcome.errors, "absent"));
}

TEST_F(Sandbox, TheChildInheritsNoDescriptors) {
  const Descriptor inheritable(fcntl(STDERR_FILENO, F_DUPFD, 77));
  const std::string script =
      "for n in {4..99}; do [ -e /proc/$$/fd/$n ] && echo $n; done; echo end";
  EXPECT_EQ(run(shell(script)).output, "end\n");
}

TEST_F(Sandbox, EndsAChildInAnotherSession) {
  const Outcome outcome =
      run(shell("setsid bash -c 'echo $$ >pid; exec sleep 30' & "
                "until [ -s pid ]; do sleep 0.01; done; cat pid"));
  EXPECT_NE(kill(std::stoi(outcome.output), 0), 0);
}

TEST_F(Sandbox, TruncatesEndlessOutput) {
  Command command = shell("head -c 1000000000 /dev/zero");
  command.limits.output_bytes = megabyte;
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.ending, Ending::too_much_output);
  EXPECT_LT(outcome.output.size(), 2 * megabyte);
}

TEST_F(Sandbox, CountsTheMemoryOfTheWholeTree) {
  Command command = shell("for i in {1..40}; do sleep 20 & done; wait");
  command.limits.memory_bytes = 15 * megabyte;
  EXPECT_EQ(run(command).ending, Ending::too_much_memory);
}

TEST_F(Sandbox, DoesNotCountTimeSpentWaitingForACore) {
  // Computes for 0.3 s by its own account, on a core that it shares with five rivals.
  const std::string compute =
      "while read -ra stat </proc/$$/stat; ((stat[13] + stat[14] < 30)); do :; done";
  Command command = shell(compute);
  command.cores = {this_machine().cores().numbers[0]};
  std::vector<std::future<Outcome>> runs(6);
  command.limits.seconds = 1;
  for (auto& one : runs) {
    one = std::async(std::launch::async, run, command);
  }
  double longest = 0;
  for (auto& one : runs) {
    const Outcome outcome = one.get();
    EXPECT_TRUE(outcome.succeeded());
    longest = std::max(longest, outcome.wall_seconds);
  }
  EXPECT_GT(longest, command.limits.seconds);
}

// Each layer must hold by itself, since any of the others may be missing.
// On Arm, ThreadSanitizer would otherwise start itself again without end.
TEST_F(Sandbox, AddressesStayFixedForARootWithoutCapabilities) {
  Command command = shell("cat /proc/self/personality");
  command.fixed_addresses = true;
  NEEDS(run(command).output == "00040000\n", "fixed addresses (forbidden here)");
  command.isolation = this_machine().isolation();
  command.isolation.landlock = false;
  command.isolation.drop_root = false;
  EXPECT_EQ(run(command).output, "00040000\n");
}

TEST_F(Sandbox, SeccompAloneStopsSignalsAndPermissionChanges) {
  NEEDS(this_machine().isolation().seccomp, "the seccomp filter (not available)");
  write_file(folder.path() / "file", "");
  const auto before = fs::status(folder.path() / "file").permissions();
  Command command = shell("chmod 777 file; kill -0 $PPID || echo refused; kill -0 $$ && echo own");
  command.isolation = {.seccomp = true};
  EXPECT_EQ(run(command).output, "refused\nown\n");
  EXPECT_EQ(fs::status(folder.path() / "file").permissions(), before);
}

TEST_F(Sandbox, LandlockAloneHidesASecretInsideAReadableFolder) {
  NEEDS(this_machine().isolation().landlock, "limits on files (no Landlock)");
  const TemporaryFolder tools;
  write_file(tools.path() / "a/open", "open\n");
  write_file(tools.path() / "a/course/secret", "secret\n");
  fs::create_symlink("a/course", tools.path() / "link");
  Command command =
      this_machine().tool({"/bin/cat", tools.path() / "a/open", tools.path() / "a/course/secret",
                           tools.path() / "link/secret"},
                          folder.path());
  command.isolation = {.landlock = true};
  for (const fs::path& path : without_secrets({tools.path()}, {tools.path() / "a/course"})) {
    command.readable.push_back(path);
  }
  EXPECT_EQ(run(command).output, "open\n");
}

TEST_F(Sandbox, AHeaderThatIsALinkCanBeReadAndItsNeighbourCannot) {
  NEEDS(this_machine().isolation().landlock, "limits on files (no Landlock)");
  const TemporaryFolder tools;
  const fs::path include = tools.path() / "include";
  write_file(tools.path() / "package/header", "header\n");
  write_file(tools.path() / "package/other", "other\n");
  fs::create_directory(include);
  fs::create_symlink("../package/header", include / "header");
  fs::create_symlink("../gone", include / "broken");
  Command command = this_machine().tool(
      {"/bin/cat", include / "header", tools.path() / "package/other"}, folder.path());
  command.isolation = {.landlock = true};
  command.readable.push_back(include);
  EXPECT_EQ(run(command).output, "");
  for (const fs::path& path : link_targets_in(include)) {
    command.readable.push_back(path);
  }
  EXPECT_EQ(run(command).output, "header\n");
}

TEST_F(Sandbox, AStarterIsUnconfinedAndItsProgramIsConfined) {
  NEEDS(this_machine().isolation().landlock, "limits on files (no Landlock)");
  const TemporaryFolder other;
  const std::string show = "cat " + (other.path() / "secret").string();
  write_file(other.path() / "secret", "secret\n");
  Command command =
      this_machine().tool({"/bin/sh", "-c", show + "; echo $SET_BY_STARTER"}, folder.path());
  command.starter = {"/bin/sh", "-c", show + "; SET_BY_STARTER=yes \"$@\"", "starter"};
  command.isolation.drop_root = false;
  EXPECT_EQ(run(command).output, "secret\nyes\n");
}

TEST_F(Sandbox, ReadsTheTightestCpuQuotaOfEitherCgroupVersion) {
  write_file(folder.path() / "cpu.max", "max 100000\n");
  write_file(folder.path() / "jobs/cpu.max", "150000 100000\n");
  write_file(folder.path() / "jobs/mine/cpu.max", "400000 100000\n");
  write_file(folder.path() / "cpu,cpuacct/cpu.cfs_quota_us", "200000\n");
  write_file(folder.path() / "cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cpu_quota("0::/\n", folder.path()), std::nullopt);
  EXPECT_EQ(cpu_quota("0::/jobs/mine\n", folder.path()), 1.5);
  EXPECT_EQ(cpu_quota("3:cpuset:/\n2:cpu,cpuacct:/docker/abc\n", folder.path()), 2);
}

}  // namespace
}  // namespace forkjoin
