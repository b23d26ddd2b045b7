#include "checks/backend.hpp"

#include "profile/profile.hpp"
#include "support/error.hpp"

namespace forkjoin {

int Backend::prepare(Command& /*command*/, const CheckContext& /*context*/,
                     const Launch& /*launch*/) const {
  return 1;
}

std::vector<Strings> Backend::merge_records(std::vector<std::vector<Strings>> of_each_process,
                                            const Outcome& /*outcome*/) const {
  return std::move(of_each_process.at(0));
}

CheckResult Backend::explore_schedules(CheckRun& /*run*/) const {
  return skipped(Check::schedules, "the schedule explorer cannot run this model");
}

CheckResult Backend::run_suite(CheckRun& run, const Suite& suite) const {
  return check_suite(with_more_time(run.context), run.built().programs.at(Variant::checked), suite);
}

Profile Backend::profile(const ProfileRequest& /*request*/) const {
  throw std::runtime_error("this programming model has no profiler");
}

Diagnosis Backend::diagnose(const ProfileRequest& /*request*/) const {
  return {};
}

Variant Backend::variant_to_debug(const Model& /*model*/, Check /*failed*/,
                                  const TestPoint& /*point*/) const {
  return Variant::checked;
}

void Backend::choose_process(TestPoint& point) const {
  if (point.rank != 0) {
    throw UsageError("--rank is for MPI exercises; leave it out");
  }
}

DebugNotes Backend::debug_notes(const Model& /*model*/, const TestPoint& /*point*/) const {
  return {};
}

Strings Backend::debug_command(const Machine& /*machine*/, const DebugLaunch& debug) const {
  return debug.gdb_from_here;
}

}  // namespace forkjoin
