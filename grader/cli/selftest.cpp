// The command `selftest`: builds the project's tests and runs them through CTest. Once installed,
// it grades the course's known answers instead.
#include <fmt/format.h>

#include <set>

#include "authoring/verify.hpp"
#include "cli/commands.hpp"
#include "sandbox/process.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

void build_everything(const Toolchain& tools) {
  // The launcher takes the same lock.
  const Descriptor lock = lock_file(tools.build_folder / "build.lock", throw_if_interrupted);
  if (run_attached({tools.cmake, "--build", tools.build_folder, "--parallel",
                    std::to_string(usable_cores().numbers.size())}) != 0) {
    throw std::runtime_error("the build failed; the compiler's messages are above");
  }
}

int test_installation(Context& context, bool full) {
  const int code =
      author_verify(context, {.only = full ? "" : "core", .grading = {.no_timing = true}});
  fmt::print("\nNot checked: speed, {}and the grader's own tests, which need a clone.\n",
             full ? "" : "mistakes and alternatives (--full), ");
  return code;
}

}  // namespace

int selftest(Context& context, const SelftestArguments& arguments) {
  const Toolchain& tools = context.tools();
  context.exercises();  // A bad manifest is one clear line here, not a failure in every test.
  if (tools.is_installed()) {
    return test_installation(context, arguments.full);
  }
  if (!fs::exists(tools.source_folder / "grader/tests")) {
    throw UsageError("a handout has no tests of the grader; `forkjoin doctor` checks this machine");
  }
  build_everything(tools);
  const fs::path log = tools.build_folder / "Testing/Temporary/LastTest.log";
  fs::remove(log);
  const int failed = run_attached(
      Strings{tools.ctest, "--test-dir", tools.build_folder, "--output-on-failure",
              "--no-tests=error", "--parallel", std::to_string(usable_cores().numbers.size())} +
      (arguments.full ? Strings{} : Strings{"--label-exclude", "corpus"}));

  std::set<std::string> unchecked;
  for (const std::string& line : lines_of(try_read_file(log).value_or(""))) {
    if (line.starts_with(not_checked_prefix) && !contains(line, "(--no-timing)")) {
      unchecked.emplace(after(line, not_checked_prefix));
    }
  }
  fmt::print("\nNot checked on this machine:\n");
  for (const std::string& line : unchecked) {
    fmt::print("  {}\n", line);
  }
  fmt::print("  speed, which selftest leaves to `forkjoin author calibrate`\n");
  if (!arguments.full) {
    fmt::print("  mistakes and alternatives, which --full adds\n");
  }
  return failed == 0 ? 0 : 1;
}

}  // namespace forkjoin
