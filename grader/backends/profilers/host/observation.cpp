#include "backends/profilers/host/observation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sandbox/process.hpp"

namespace forkjoin::cpu {
namespace {

// A signal costs a few microseconds, and more in a virtual machine.
constexpr double shortest_period = 50e-6;
constexpr double longest_period = 500e-6;

// A longer call is not warmed up, nor run again on one thread.
constexpr double short_call = 0.1;

// By now a sampled or traced call is cut short.
constexpr double deadline = 1.2;

std::string run_binutils(const Machine& machine, const Strings& arguments, const fs::path& folder) {
  Command command = machine.tool(arguments, folder);
  command.limits.output_bytes = 64 * megabyte;
  Outcome outcome = run(command);
  if (!outcome.succeeded()) {
    throw std::runtime_error(
        fmt::format("{} failed: {}", arguments[0], excerpt(outcome.errors, 300)));
  }
  return std::move(outcome.output);
}

void look_up_positions(const CheckContext& context, const fs::path& program,
                       const std::set<CodePlace>& places, ProgramCode& code) {
  std::string addresses;
  for (const CodePlace place : places) {
    addresses += fmt::format("{:x}\n", place);
  }
  if (places.empty()) {
    return;
  }
  write_shared(program.parent_path(), "addresses.txt", addresses);
  code.add_positions(run_binutils(context.machine,
                                  {context.machine.tools().addr2line, "--addresses", "--inlines",
                                   "--functions", "-e", program.filename(), "@addresses.txt"},
                                  program.parent_path()),
                     context.answer);
}

ProfilerSettings timing_settings() {
  return {.mode = ProfilerMode::time, .seconds = short_call, .most_calls = 12};
}

ProfilerSettings settings_for(ProfilerMode mode, double period, double call_seconds) {
  return {.mode = mode,
          .period = period,
          .seconds = 0.3,
          .deadline = deadline,
          .warm_up_calls = call_seconds < short_call ? 1 : 0,
          .most_calls = most_recorded_calls};
}

// An emulator of x86-64 may lack the trap flag. The samples are of use without the bursts.
Recording record_bursts(const CheckContext& context, const Workload& workload,
                        const fs::path& program, double call_seconds) {
  const double seconds = std::min(call_seconds, deadline / 2);
  const double bursts_per_thread = std::max(3.0, 34.0 / workload.cores.size());
  const double period = std::max(seconds / bursts_per_thread, shortest_period / 2);
  try {
    return record_run(context, workload, program,
                      {settings_for(ProfilerMode::step, period, call_seconds)})
        .recording;
  } catch (const std::runtime_error&) {
    return {};
  }
}

// An answer may need several threads, or be far slower on one core.
double measure_speed_up(const CheckContext& context, const Workload& workload,
                        const fs::path& program, double call_seconds) {
  ProfilerSettings settings = timing_settings();
  settings.period = settings.deadline = 5 * short_call;
  try {
    const Recording alone = record_run(context, workload, program, {settings, 1}).recording;
    return alone.header.is_cut_short != 0 ? 0 : seconds_of(alone.fastest_call()) / call_seconds;
  } catch (const std::runtime_error&) {
    return 0;
  }
}

}  // namespace

ProgramCode disassemble(const Machine& machine, const fs::path& program) {
  Strings arguments = {machine.tools().objdump, "--disassemble", "--no-show-raw-insn"};
#if defined(__x86_64__)
  arguments.emplace_back("--disassembler-options=intel");
#endif
  return ProgramCode(
      run_binutils(machine, arguments + Strings{program.filename()}, program.parent_path()));
}

void choose_test(const CheckContext& context, const fs::path& program, Workload& workload) {
  if (workload.is_benchmark || workload.program_case) {
    return;
  }
  const ProfilerSettings settings{.mode = ProfilerMode::sample,
                                  .period = 2 * shortest_period,
                                  .seconds = deadline,
                                  .most_calls = most_recorded_calls};
  const RecordedRun run = record_run(context, workload, program, {settings});
  ProgramCode code = disassemble(context.machine, program);
  look_up_positions(context, program, code.places_in(run.recording), code);
  std::map<std::uint32_t, double> seconds = {{0, 0}};
  for (const ThreadSample& sample : classify_samples(run.recording, code)) {
    const bool counts = !sample.is_idle() && sample.activity != Activity::driver &&
                        sample.activity != Activity::starting;
    seconds[sample.call] += counts ? sample.seconds : 0;
  }
  workload.test = run.tests.at(largest_key(seconds));
}

Observation observe(const CheckContext& context, const Workload& workload,
                    const fs::path& program) {
  const Recording timed = record_run(context, workload, program, {timing_settings()}).recording;
  const RecordedCall& call = timed.fastest_call();
  const double seconds = seconds_of(call);
  const double period = std::clamp(seconds / 200, shortest_period, longest_period);
  Observation seen{.header = timed.header,
                   .sampled = record_run(context, workload, program,
                                         {settings_for(ProfilerMode::sample, period, seconds)})
                                  .recording,
                   .code = disassemble(context.machine, program)};
  const Recording stepped = record_bursts(context, workload, program, seconds);
  std::set<CodePlace> places = seen.code.places_in(seen.sampled);
  places.merge(seen.code.places_in(stepped));
  look_up_positions(context, program, places, seen.code);

  const int cores = static_cast<int>(workload.cores.size());
  const bool is_compared = workload.is_benchmark && cores > 1 && seconds < short_call;
  Evidence& evidence = seen.evidence = {
      .cores = cores,
      .wants_vectors = context.exercise.manifest.simd,
      .has_work_for_all = workload.is_benchmark,
      .call = call,
      .page_fault_seconds = call.page_faults * timed.header.page_fault_seconds,
      .speed_up = is_compared ? measure_speed_up(context, workload, program, seconds) : 0,
      .sampled_seconds = seen.sampled.total_seconds(),
      .samples = classify_samples(seen.sampled, seen.code),
      .trace = trace_of(stepped, seen.code)};
  evidence.core_use = measure_core_use(evidence.samples, seen.sampled, cores);
  return seen;
}

}  // namespace forkjoin::cpu
