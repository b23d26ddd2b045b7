// What the grader's tests share: this build's machine, and ways to run the real program.
#pragma once

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

#include "report/json.hpp"
#include "sandbox/process.hpp"
#include "toolchain/machine.hpp"

// Skips the test, with a line that `selftest` lists.
#define NEEDS(condition, what) \
  if (!(condition))            \
  GTEST_SKIP() << "\nnot checked: " << (what)

#define EXPECT_CONTAINS(text, part) EXPECT_PRED2(contains, std::string(text), part)

namespace forkjoin {

const Machine& this_machine();
const Machine& machine_without_nvcc();
fs::path source_folder();

// Small exercises with short time limits: `product` is serial and timed, `errand` is threaded, and
// `chorus` uses MPI.
fs::path fixture_course();

// An unconfined command with this process's PATH.
Command plain_command(const Strings& arguments, const fs::path& folder);

// A folder in which to be a user of the course, with a workspace of its own.
class CliFixture {
 public:
  explicit CliFixture(fs::path course = fixture_course()) : course_(std::move(course)) {}

  const fs::path& folder() const { return folder_.path(); }
  fs::path write(const fs::path& name, std::string_view content) const;

  Command command(const Strings& arguments) const;
  Outcome forkjoin(const Strings& arguments) const { return run(command(arguments)); }

  // The one result of `check EXERCISE --file ... --json`, after checking the exit code, that the
  // maximum score is as ever, and that no file is left behind.
  Json grade(const std::string& exercise, std::string_view source,
             const Strings& more = {"--no-timing"}) const;

  Strings environment;

 private:
  fs::path course_;
  TemporaryFolder folder_;
};

// Stores a result that has only a verdict in the workspace's progress.
void record_verdict(const fs::path& workspace, const std::string& id, Verdict verdict);

// The check of that name in a result.
Json check_of(const Json& result, const std::string& name);

// `text` with a few random bytes changed, added, removed or repeated.
std::string mutated(std::string text, std::mt19937& random);

template <typename Property>
void for_mutations_of(const std::string& text, Property property) {
  std::mt19937 random(3 + testing::GTEST_FLAG(random_seed));  // 0 without --gtest_random_seed.
  for (int trial = 0; trial < 2000 && !testing::Test::HasFailure(); ++trial) {
    const std::string input = mutated(text, random);
    SCOPED_TRACE(input);
    property(input);
  }
}

}  // namespace forkjoin
