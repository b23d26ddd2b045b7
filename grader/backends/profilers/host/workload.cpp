#include "backends/profilers/host/workload.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/benchmarks.hpp"
#include "checks/case_description.hpp"
#include "checks/suites.hpp"

namespace forkjoin::cpu {
namespace {

// Of the benchmark's one, or the test's with the most input and output.
void choose_case(const CheckContext& context, Workload& workload) {
  const CourseObjects course(context.machine, context.model.build, context.exercise);
  const Launch launch = test_launch({}, workload.is_benchmark ? "*" : workload.test);
  const std::vector<ProgramTest> tests =
      workload.is_benchmark
          ? describe_cases(context, course.benchmark(), context.exercise.benchmark(), launch)
          : describe_cases(context, course.tests({context.tests, Variant::optimised}),
                           context.tests, launch);
  const auto size_of = [](const ProgramCase& one) {
    return one.bytes_to_read() + one.expected.size() + join(one.arguments, " ").size();
  };
  for (const ProgramTest& test : tests) {
    for (const ProgramCase& described : test.cases) {
      if (!workload.program_case || size_of(described) > size_of(*workload.program_case)) {
        workload.program_case = described;
        workload.test = test.suite + "." + test.name;
      }
    }
  }
  if (!workload.program_case) {
    throw std::runtime_error("the exercise has no case to run");
  }
}

Strings environment_of(const Workload& workload, int threads) {
  if (!workload.is_benchmark) {
    return test_launch({}, "").environment;
  }
  return {fmt::format("OMP_NUM_THREADS={}", threads), "OMP_PROC_BIND=true",
          fmt::format("FORKJOIN_TIMED_CORES={}", workload.cores.size())};
}

Strings arguments_of(const Workload& workload) {
  if (workload.program_case) {
    return workload.program_case->arguments;
  }
  return workload.is_benchmark ? Strings() : Strings{"--gtest_filter=" + workload.test};
}

}  // namespace

Workload workload_of(const CheckContext& context) {
  Workload workload{.is_benchmark = context.exercise.manifest.has(Check::speed),
                    // Those of the suite Large run on one core, and may be abandoned.
                    .test = ordinary_tests() + ":Large.*",
                    .cores = cores_for_timing(context, timing_cores(context))};
  if (context.exercise.manifest.program) {
    choose_case(context, workload);
  }
  return workload;
}

std::string describe_workload(const Workload& workload) {
  return workload.is_benchmark ? "the benchmark" : "the test " + workload.test;
}

fs::path link_with_profiler(const CheckContext& context, const Builder& builder,
                            const Workload& workload) {
  const BuildArtifact program =
      workload.is_benchmark
          ? builder.link_benchmark(Profiler::linked)
          : builder.link_tests(Variant::optimised, {context.tests, Variant::optimised},
                               Profiler::linked);
  if (!program.made()) {
    throw std::runtime_error("the program does not build: " + excerpt(program.outcome.errors, 400));
  }
  return program.file;
}

RecordedRun record_run(const CheckContext& context, const Workload& workload,
                       const fs::path& program, const RunOptions& options) {
  const TemporaryFolder fresh;
  const fs::path& folder = options.folder.empty() ? fresh.path() : options.folder;
  const int threads =
      options.threads > 0 ? options.threads : static_cast<int>(workload.cores.size());
  const ProfilerSettings& settings = options.settings;
  Launch launch{.arguments = Strings{program} + arguments_of(workload),
                .environment = environment_of(workload, threads),
                .starter = options.starter,
                .cores = {workload.cores.end() - threads, workload.cores.end()},
                .folder = folder,
                .program_case = workload.program_case ? &*workload.program_case : nullptr};
  launch.environment.push_back(fmt::format(
      "FORKJOIN_PROFILE={} {} {} {} {} {}", static_cast<int>(settings.mode), settings.period,
      settings.seconds, settings.deadline, settings.warm_up_calls, settings.most_calls));
  if (!workload.is_benchmark && !workload.program_case && !workload.test.starts_with('-')) {
    launch.arguments.push_back(
        fmt::format("--gtest_repeat={}", settings.warm_up_calls + settings.most_calls));
  }
  if (!options.emulator.empty()) {
    fs::copy_file(program, folder / "program");
    share(folder / "program", true);
    launch.arguments[0] = folder / "program";
    launch.arguments = options.emulator + launch.arguments;
    launch.environment.emplace_back("OMP_WAIT_POLICY=passive");  // It runs one thread at a time.
    launch.cores.clear();
  }
  CheckContext limited = context;
  limited.time_factor = options.time_limit / context.exercise.manifest.time_limit;
  const ProgramRun run = run_program(limited, launch);
  if (run.fault) {
    throw std::runtime_error(
        fmt::format("on {}, {}", describe_workload(workload), run.fault->message));
  }
  return {read_recording(read_program_output(folder / recording_name)), test_names_in(run.records)};
}

Strings keep_program(const CheckContext& context, const Workload& workload, const fs::path& program,
                     const fs::path& folder) {
  const fs::path copy = folder / context.exercise.id;
  write_program(copy, read_file(program));
  Strings settings;
  if (workload.is_benchmark && context.model.timed_on_all_cores) {
    settings = {fmt::format("OMP_NUM_THREADS={}", workload.cores.size())};
  }
  if (workload.program_case) {
    settings =
        Strings{"-C", folder} + settings + Strings{lay_out_case(*workload.program_case, folder)};
  }
  return (settings.empty() ? settings : Strings{"env"} + settings) + Strings{copy} +
         arguments_of(workload);
}

std::string read_program_output(const fs::path& file) {
  return fs::is_regular_file(fs::symlink_status(file)) ? read_file(file) : "";
}

}  // namespace forkjoin::cpu
