// Times an answer's benchmark against the reference's. Also on other numbers of threads, for
// `scale`.
#pragma once

#include <functional>
#include <variant>

#include "checks/measurements.hpp"
#include "checks/program_run.hpp"

namespace forkjoin {

struct SpeedResult {
  CheckResult check;
  std::optional<Speed> speed;
};

// How many cores this exercise is timed on, and which are used for a number of threads.
int timing_cores(const CheckContext& context);
std::vector<int> cores_for_timing(const CheckContext& context, int count);

CheckResult conclude_speed(const Speed& speed);

// `shortfall` is the factor by which the answer must become faster.
CheckResult too_slow(const std::string& figures, double shortfall, bool is_estimated);
CheckResult unaccounted_time();

// `on_waiting` is called while another grader on this machine is timing. In a handout, `reference`
// is the stub, and the answer is judged by the practice target.
SpeedResult time_against_reference(const CheckContext& context, const fs::path& answer,
                                   const fs::path& reference,
                                   const std::function<void()>& on_waiting,
                                   const IsEnough& is_enough = {});

// Takes the timing lock, and says so while another grader holds it.
Descriptor wait_for_timing_lock(
    const std::function<void(const std::string& activity)>& on_progress);

// Times both on the speed check's problem, from one thread to one for each core. Gives the fault
// of any run that fails.
std::variant<Speedups, Finding> time_speedups(
    const CheckContext& context, const fs::path& answer, const fs::path& reference,
    const std::function<void(const std::string& activity)>& on_progress);

// Runs a benchmark once, to see that it works, and ignores the time.
std::optional<Finding> try_benchmark(const CheckContext& context, const fs::path& program);

}  // namespace forkjoin
