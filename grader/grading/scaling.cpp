#include "grading/scaling.hpp"

#include <fmt/format.h>

namespace forkjoin {
namespace {

ScaleRun scale_one(const Setting& setting, Programs& programs, bool timed) {
  ScaleRun run = count_on_each_team(setting, programs.tests().programs.at(Variant::checked));
  if (timed && run.tests.status == Status::passed) {
    run.tests = time_on_each_team(setting, programs.unsanitized_tests(), run.points);
  }
  return run;
}

}  // namespace

std::variant<Scaling, CheckResult> compare_scaling(const Setting& setting, Programs& answer,
                                                   bool timing) {
  const int cores = ranks_to_time(setting.machine);
  const bool timed = timing && cores >= 2;
  ScaleRun own = scale_one(setting, answer, timed);
  if (own.tests.status != Status::passed) {
    return std::move(own.tests);
  }
  Programs reference(setting.machine, setting.model, setting.exercise,
                     read_file(setting.exercise.reference()), false);
  ScaleRun theirs = scale_one(setting, reference, timed);
  if (theirs.tests.status != Status::passed || theirs.points.empty()) {
    throw std::runtime_error("the suite Scale gives nothing for the reference: " +
                             theirs.tests.summary);
  }
  Scaling scaling{.answer = std::move(own.points), .reference = std::move(theirs.points)};
  if (!timing) {
    scaling.untimed = "Not timed: --no-timing.";
  } else if (cores < scaling.reference.back().ranks) {
    scaling.untimed = fmt::format("Not timed on more than {}: each needs a core of its own.",
                                  count_of(cores, "rank"));
  }
  return scaling;
}

}  // namespace forkjoin
