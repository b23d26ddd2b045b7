// `grade --slurm`: runs `grade --shard` as a job array.
#include <fmt/format.h>

#include "classroom/slurm.hpp"
#include "cli/full/grade_steps.hpp"
#include "sandbox/process.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t students_per_shard = 25;

Strings shard_command(const GradeArguments& arguments, const Assignment& assignment,
                      std::uint64_t seed) {
  Strings command = {
      program_folder() / "forkjoin",       "grade",
      fs::absolute(arguments.submissions), "--out=" + fs::absolute(arguments.out).string(),
      fmt::format("--seed={}", seed),      "--device=" + arguments.grading.device};
  if (arguments.assignment.file) {
    command.push_back("--assignment=" + fs::absolute(*arguments.assignment.file).string());
  } else {
    command.push_back("--exercises=" + join(assignment.ids(), ","));
  }
  if (arguments.jobs > 0) {
    command.push_back(fmt::format("--jobs={}", arguments.jobs));
  }
  for (const auto& [flag, is_set] : {std::pair("--no-timing", arguments.grading.no_timing),
                                     {"--retry", arguments.retry},
                                     {"--fresh", arguments.fresh},
                                     {"--allow-unconfined", arguments.allow_unconfined},
                                     {"--allow-network", arguments.allow_network}}) {
    if (is_set) {
      command.emplace_back(flag);
    }
  }
  return command;
}

}  // namespace

std::size_t grade_on_slurm(const GradeArguments& arguments, const Assignment& assignment,
                           const Store& store, const std::vector<Job>& jobs,
                           const MarkingOptions& options, Submissions& work) {
  const std::size_t count =
      arguments.shards > 0 ? arguments.shards
                           : (work.students.size() + students_per_shard - 1) / students_per_shard;
  const std::vector<std::size_t> due = unfinished_shards(store, jobs, count, options);
  if (due.empty()) {
    return 0;
  }
  fmt::print(stderr, "Submitting {} of {} to Slurm, and waiting ...\n", due.size(),
             count_of(count, "shard"));
  run_on_slurm({count, shard_command(arguments, assignment, options.seed), arguments.passed_on},
               due, store, options.timing);
  throw_if_interrupted();
  const std::size_t lost = unfinished_shards(store, jobs, count, {.timing = options.timing}).size();
  if (lost > 0) {
    work.warnings.push_back(
        fmt::format("{} did not finish. The logs are in {}; run this command again for the rest.",
                    count_of(lost, "shard"), display_path(store.folder() / "slurm")));
  }
  return lost;
}

}  // namespace forkjoin
