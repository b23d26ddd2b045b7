#include "checks/case_description.hpp"

#include <fmt/format.h>

#include "checks/backend.hpp"
#include "checks/result_channel.hpp"
#include "sandbox/process.hpp"
#include "toolchain/describer.hpp"

namespace forkjoin {
namespace {

// The file of tests is the course's own, so it is not confined. It writes its cases to `folder`.
std::vector<Strings> run_describer(const CheckContext& context, const fs::path& object,
                                   const Launch& launch, const fs::path& folder) {
  Strings arguments = launch.arguments;
  arguments.at(0) = link_describer(context.machine, object);
  Command command = context.machine.tool(arguments, folder);
  command.isolation = Isolation();
  command.limits.output_bytes = 64 * megabyte;
  const std::string prefix = folder / "results-";
  command.environment =
      command.environment + Strings{"FORKJOIN_DESCRIBING=1", "FORKJOIN_CHANNEL=" + prefix,
                                    "FORKJOIN_SEED=" + std::to_string(context.seed)};
  // Only what a case may depend on.
  for (const std::string& variable : launch.environment) {
    const std::string_view name = before(variable, "=");
    if (name == "FORKJOIN_SHUFFLE" || name == "FORKJOIN_TIMED_CORES" || name == "OMP_NUM_THREADS") {
      command.environment.push_back(variable);
    }
  }
  const ResultChannel channel(prefix + "0", command.limits.output_bytes);
  const Outcome outcome = run(command);
  std::vector<Strings> records = channel.read().records;
  const Transcript transcript = read_transcript(records);
  std::optional<Finding> problem =
      transcript.failures.empty() ? transcript.fault : transcript.failures[0];
  if (!problem && !(transcript.finished && outcome.succeeded())) {
    problem =
        limit_finding(outcome, command.limits)
            .value_or(Finding{.message = "it crashed", .advice = excerpt(outcome.errors, 600)});
  }
  if (problem) {
    throw std::runtime_error(fmt::format("the exercise cannot describe its cases: {}. {}",
                                         problem->message, problem->advice));
  }
  return records;
}

}  // namespace

std::vector<ProgramTest> describe_cases(const CheckContext& context, const fs::path& object,
                                        const fs::path& source, const Launch& launch) {
  const TemporaryFolder folder;
  return read_program_tests(run_describer(context, object, launch, folder.path()), folder.path(),
                            source, context.backend().traits().has_ranks);
}

}  // namespace forkjoin
