// Choosing and fetching nvcc, with scripts that stand in for nvcc and its installer.
#include "cli/nvcc_setup.hpp"

#include "tests/support.hpp"

namespace forkjoin {
namespace {

constexpr const char* working_nvcc = R"(#!/bin/sh
echo "#\$ _HERE_=${0%/*}" >&2
echo '#$ g++ -D__CUDACC_VER_MAJOR__=13 -D__CUDACC_VER_MINOR__=0 -D__CUDACC_VER_BUILD__=88' >&2
)";
constexpr const char* refusing_nvcc = R"(#!/bin/sh
echo 'host_config.h:1:2: error: #error -- unsupported GNU version!' >&2
exit 1
)";

class NvccFetching : public testing::Test {
 protected:
  void SetUp() override {
    fs::permissions(folder(), static_cast<fs::perms>(0755));
    tools.nvcc = tools.gpu_probe = fs::path();
    setup = {.places = {.own = {folder() / "work/cuda"}},
             .installer = {script("installer", R"(#!/bin/sh
here=${0%/*}
echo "$1" >>"$here/calls"
mkdir -p "$2/bin" && cp "$here/served" "$2/bin/nvcc" && cp "$here/served" "$2/bin/g++" &&
  touch "$2/ready"
)")}};
    script("served", working_nvcc);
  }

  const fs::path& folder() const { return folder_.path(); }
  std::string calls() const { return try_read_file(folder() / "calls").value_or(""); }

  fs::path script(const fs::path& name, std::string_view text) const {
    write_program(folder() / name, text);
    return folder() / name;
  }

  Toolchain set_up(NvccConsent consent, std::string answer = "\n") {
    const std::unique_ptr<std::FILE, void (*)(std::FILE*)> answers(
        fmemopen(answer.data(), answer.size(), "r"), [](std::FILE* file) { std::fclose(file); });
    setup.answers = answers.get();
    setup.consent = consent;
    return set_up_nvcc(Machine(tools, folder() / "cache", {folder() / "work"}), setup);
  }

  Toolchain tools = this_machine().tools();
  NvccSetup setup;

 private:
  TemporaryFolder folder_;
};

TEST_F(NvccFetching, FetchesOnceAndRunsConfinedInsideTheWorkspace) {
  const Toolchain fetched = set_up(NvccConsent::ask);
  EXPECT_EQ(fetched.cuda_folder, fs::canonical(setup.places.own.toolkit()));
  EXPECT_EQ(fetched.nvcc_version, "13.0.88");
  EXPECT_TRUE(fetched.gpu_probe.empty() && fetched.cuda_runtime.empty());
  EXPECT_EQ(set_up(NvccConsent::required).nvcc, fetched.nvcc);
  EXPECT_EQ(calls(), "toolkit\n");
}

TEST_F(NvccFetching, FetchesNothingWithoutConsent) {
  for (const auto consent : {NvccConsent::unknown, NvccConsent::offline, NvccConsent::forbidden}) {
    EXPECT_TRUE(set_up(consent).nvcc.empty());
  }
  EXPECT_EQ(calls(), "");
  EXPECT_EQ(why_nvcc_was_not_fetched(setup.places.own), "");
}

TEST_F(NvccFetching, RefusalIsRememberedUntilUndone) {
  set_up(NvccConsent::ask, "n\n");
  set_up(NvccConsent::ask, "y\n");
  set_up(NvccConsent::assumed);
  EXPECT_EQ(calls(), "");
  EXPECT_FALSE(set_up(NvccConsent::required).nvcc.empty());
  EXPECT_EQ(why_nvcc_was_not_fetched(setup.places.own), "");
}

TEST_F(NvccFetching, FailureIsTriedOnceAndIsFatalOnlyIfRequired) {
  fs::remove(folder() / "served");
  EXPECT_TRUE(set_up(NvccConsent::assumed).nvcc.empty());
  set_up(NvccConsent::assumed);
  EXPECT_EQ(calls(), "toolkit\n");
  EXPECT_THROW(set_up(NvccConsent::required), std::runtime_error);
}

TEST_F(NvccFetching, UnusableToolkitIsReplacedAndTurnsOffTheGpu) {
  tools.nvcc = tools.gpu_probe = script("system/bin/nvcc", refusing_nvcc);
  EXPECT_CONTAINS(set_up(NvccConsent::forbidden).nvcc_problem, "unsupported GNU version");
  const Toolchain fetched = set_up(NvccConsent::assumed);
  EXPECT_TRUE(is_fetched(fetched.cuda_folder));
  EXPECT_TRUE(fetched.gpu_probe.empty());
}

TEST_F(NvccFetching, UsableToolkitKeepsTheGpuAndIsTriedOnlyOnce) {
  tools.nvcc = tools.gpu_probe = script("system/bin/nvcc", working_nvcc);
  EXPECT_EQ(set_up(NvccConsent::required).gpu_probe, tools.gpu_probe);
  EXPECT_EQ(calls(), "");
  write_file(entries_of(folder() / "cache/nvcc").at(0), "\nremembered\n/");
  EXPECT_EQ(set_up(NvccConsent::forbidden).nvcc_version, "remembered");
  script("system/bin/nvcc", refusing_nvcc);
  EXPECT_TRUE(set_up(NvccConsent::forbidden).nvcc.empty());
}

TEST_F(NvccFetching, FetchesAnOlderHostCompilerIfNvccAcceptsNone) {
  tools.compiler_version = "16.1.0";
  script("served",
         working_nvcc + std::string(R"(case $2 in */g++-14/bin/g++) ;; *) exit 1 ;; esac)"));
  EXPECT_EQ(set_up(NvccConsent::assumed).nvcc_host_compiler,
            setup.places.own.host_compiler() / "bin/g++");
  EXPECT_EQ(calls(), "toolkit\ng++\n");
}

TEST(NvccInstaller, PassesItsOwnTests) {
  const fs::path python = find_program("python3");
  NEEDS(!python.empty(), "the download of nvcc (no python3)");
  const TemporaryFolder folder;
  const Outcome outcome = run(plain_command(
      {python, "-B", source_folder() / "grader/tests/unit/fetch_nvcc_test.py"}, folder.path()));
  EXPECT_TRUE(outcome.succeeded()) << outcome.errors;
}

}  // namespace
}  // namespace forkjoin
