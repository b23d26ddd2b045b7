// First come the runs that measure time, one at a time and with the machine's timing lock. The
// simulations only count, so the answer's and the reference's run side by side after those.
#include "backends/profilers/host/profiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "backends/profilers/host/machine_limits.hpp"
#include "backends/profilers/host/outside_tools.hpp"
#include "checks/benchmarks.hpp"
#include "profile/cpu/hot_loop.hpp"
#include "sandbox/process.hpp"

namespace forkjoin::cpu {
namespace {

// The answer, or the reference.
struct Subject {
  CheckContext context;
  fs::path program;
  std::optional<Observation> seen;
  ToolFindings counters;
};

void add_findings(RunProfile& profile, const ToolFindings& findings) {
  for (const Figure& figure : findings.figures) {
    if (std::ranges::count(profile.figures, figure.key, &Figure::key) == 0) {
      profile.figures.push_back(figure);
    }
  }
  profile.notes = profile.notes + findings.notes;
}

void add_threads(RunProfile& profile, const Subject& subject) {
  const Evidence& evidence = subject.seen->evidence;
  const CoreUse& use = evidence.core_use;
  const Answer& answer = subject.context.answer;
  profile.timeline = thread_timeline(evidence.samples, subject.seen->sampled);
  profile.tables = {lock_table(evidence.samples, subject.seen->sampled, answer),
                    false_sharing_table(evidence.trace, subject.seen->code, answer),
                    thread_table(profile.timeline)};
  std::erase_if(profile.tables, [](const ProfileTable& table) { return table.rows.empty(); });
  const double idle = use.unused_share + use.uneven_share + use.stalled_share;
  const double locking = total_by_activity(evidence.samples)[Activity::locking].seconds;
  profile.figures = {
      {"idle", "idle cores", 100 * std::min(idle, 1.0), "%", Origin::measured, true},
      {"imbalance", "imbalance (busiest thread / mean)", use.imbalance, "", Origin::measured, true},
      {"locks", "time on locks", 100 * share_of(locking, evidence), "%"},
      {"threads_started", "threads started in a call", evidence.call.threads_started}};
  if (evidence.speed_up > 0) {
    profile.figures.push_back({"speed_up", "speed-up over one thread", evidence.speed_up});
  }
  if (use.lost_share > 0.1) {
    profile.notes.push_back(fmt::format(
        "For {:.0f}% of the time a thread had work but no core: there are more threads than cores, "
        "or other programs were running.",
        100 * std::min(use.lost_share, 1.0)));
  }
}

// The benchmark's own figures come first, since they are the same for the answer and the reference.
Throughput throughput_of(const RecordingHeader& declared, const Simulation& simulation) {
  Throughput throughput{.bytes = declared.bytes, .flops = declared.flops};
  const bool can_scale = declared.flops > 0 && simulation.flops > 0.02 * declared.flops;
  if (throughput.bytes == 0 && (simulation.is_whole_call || can_scale)) {
    throughput.bytes =
        simulation.bytes *
        (simulation.is_whole_call ? 1 : std::max(1.0, declared.flops / simulation.flops));
    throughput.bytes_origin = simulation.is_whole_call ? Origin::simulated : Origin::estimated;
  }
  // The profiler reads a clock, and so has a few of its own.
  if (throughput.flops == 0 && simulation.is_whole_call && simulation.flops > 2000) {
    throughput.flops = simulation.flops;
    throughput.flops_origin = Origin::simulated;
  }
  return throughput;
}

RunProfile describe_run(const Subject& subject, const Workload& workload) {
  const CheckContext& context = subject.context;
  const Evidence& evidence = subject.seen->evidence;
  const ProgramCode& code = subject.seen->code;
  auto simulated = std::async(std::launch::async, [&] { return simulate_call(context, workload); });
  const HotLoop loop = find_hot_loop(evidence, code);
  RunProfile profile{.seconds = seconds_of(evidence.call),
                     .diagnosis = diagnose(evidence, code, context.answer),
                     .hot_lines = hot_lines_of(evidence.samples, context.answer),
                     .hot_loop = list_loop(loop, evidence, code, context.answer)};
  if (context.model.concurrent) {
    add_threads(profile, subject);
  }
  add_findings(profile, {loop_figures(loop)});
  const ToolFindings predicted =
      loop.places.empty()
          ? ToolFindings{.notes = {"The hot loop is missing: no loop of yours was traced."}}
          : predict_loop(context.machine, loop_assembly(loop, code));
  const Simulation simulation = simulated.get();
  add_findings(profile, subject.counters);
  if (subject.counters.figures.empty()) {
    profile.notes.emplace_back("No hardware counters can be read here.");
  }
  add_findings(profile, simulation);
  add_findings(profile, predicted);
  profile.figures.push_back({"page_faults", "page faults in a call", evidence.call.page_faults});
  profile.throughput = throughput_of(subject.seen->header, simulation);
  return profile;
}

// A slow call is too long to simulate whole. The reference's shows what the task needs.
void complete_throughput(Profile& profile) {
  Throughput& own = profile.answer.throughput;
  if (own.bytes > 0) {
    return;
  }
  const Throughput other = profile.reference ? profile.reference->throughput : Throughput();
  own.bytes = other.bytes;
  own.bytes_origin = Origin::estimated;
  if (own.flops == 0) {
    own.flops = other.flops;
    own.flops_origin = Origin::estimated;
  }
  profile.answer.notes.emplace_back(own.bytes > 0
                                        ? "No whole call of yours was simulated, so its rates are "
                                          "those of the reference's work in your time."
                                        : "GB/s is missing, since no whole call was simulated.");
}

// The bandwidth depends on which cache holds the data, so it is measured for as much data as the
// leaner of the two moves.
void add_limits(Profile& profile, const Machine& machine, const Workload& workload) {
  double bytes = profile.answer.throughput.bytes;
  if (profile.reference && profile.reference->throughput.bytes > 0) {
    const double other = profile.reference->throughput.bytes;
    bytes = bytes > 0 ? std::min(bytes, other) : other;
  }
  const MachineLimits limits = machine_limits(machine, workload.cores, bytes);
  for (RunProfile* side :
       {&profile.answer, profile.reference ? &*profile.reference : &profile.answer}) {
    side->throughput.peak_flops_per_second = limits.flops_per_second;
    side->throughput.peak_bytes_per_second = limits.bytes_per_second;
    side->throughput.limits =
        fmt::format("measured on {}, in single precision and with {:.3g} MB of data",
                    count_of(workload.cores.size(), "core"), limits.working_set / 1e6);
  }
}

}  // namespace

Profile profile_on_host(const ProfileRequest& request) {
  const CheckContext& context = request.context;
  Workload workload = workload_of(context);
  request.on_progress("building for the profiler");
  const auto subject_of = [&](Programs* programs) {
    const CheckContext own = programs->context(context.seed);
    return Subject{own, link_with_profiler(own, programs->builder(), workload)};
  };
  std::vector<Subject> subjects;
  auto reference = request.reference == nullptr
                       ? std::future<Subject>()
                       : std::async(std::launch::async, subject_of, request.reference);
  subjects.push_back(subject_of(&request.programs));
  const BuildArtifact& plain = workload.is_benchmark
                                   ? request.programs.benchmark()
                                   : request.programs.unsanitized_tests(context.tests);
  if (reference.valid()) {
    subjects.push_back(reference.get());
  }

  const Descriptor lock = wait_for_timing_lock(request.on_progress);
  choose_test(context, subjects[0].program, workload);
  for (Subject& subject : subjects) {
    request.on_progress(&subject == subjects.data() ? "sampling" : "sampling the reference");
    subject.seen.emplace(observe(subject.context, workload, subject.program));
    subject.counters = read_counters(subject.context, workload, subject.program);
  }
  request.on_progress("simulating the caches");
  auto of_last = std::async(std::launch::async, [&] {
    return subjects.size() > 1 ? std::optional(describe_run(subjects[1], workload)) : std::nullopt;
  });
  Profile profile{
      .input = describe_workload(workload),
      .machine = fmt::format("{}, {}", processor_name(), count_of(workload.cores.size(), "core")),
      .answer = describe_run(subjects[0], workload),
      .reference = of_last.get(),
      .command = keep_program(context, workload, plain.file, request.folder)};
  complete_throughput(profile);
  add_limits(profile, context.machine, workload);
  return profile;
}

Diagnosis diagnose_on_host(const ProfileRequest& request) {
  const CheckContext& context = request.context;
  const Workload workload = workload_of(context);
  const fs::path program = link_with_profiler(context, request.programs.builder(), workload);
  const Descriptor lock = wait_for_timing_lock(request.on_progress);
  const Observation seen = observe(context, workload, program);
  return diagnose(seen.evidence, seen.code, context.answer);
}

}  // namespace forkjoin::cpu
