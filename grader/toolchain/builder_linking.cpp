// Links an answer's object file with the course's cached objects and the harness, in a folder that
// holds only copies of those.
#include <algorithm>
#include <future>

#include "toolchain/builder.hpp"
#include "toolchain/linker.hpp"
#include "toolchain/parts.hpp"

namespace forkjoin {
namespace {

// Returns the linker's flags for it.
Strings add_profiler(Profiler profiler, const Toolchain& tools, Paths& inputs) {
  if (profiler == Profiler::absent) {
    return {};
  }
  inputs.push_back(tools.harness_profiler);
  return {"-Wl,--undefined=forkjoin_profile_begin", "-ldl", "-lrt"};
}

}  // namespace

const fs::path& Builder::tests_object(const TestsFile& tests) const {
  // Those of a whole program run apart from the answer, so one variant serves every check.
  const TestsFile file{tests.source,
                       exercise_.manifest.program ? Variant::optimised : tests.variant};
  return tests_objects_.get({file.source, file.variant}, [&] { return course_.tests(file); });
}

BuildArtifact Builder::link(Paths inputs, const Strings& flags, Linker linker) const {
  const fs::path answer = inputs.at(0);
  std::ranges::copy(settings_.libraries, std::back_inserter(inputs));
  if (settings_.runtime_object != nullptr) {
    inputs.push_back(settings_.runtime_object(machine_));
  }
  inputs.push_back(machine_.tools().harness_core);
  build_parts(machine_.tools(), inputs);
  const Workbench bench = area_.new_workbench("link");
  Strings command = {machine_.tools().compiler, "-o", "program", "-Wl,--start-group"};
  for (const fs::path& input : inputs) {
    const std::string name = std::to_string(command.size()) + input.extension().string();
    fs::copy_file(input, bench.folder / name);
    share(bench.folder / name, false);
    // The explorer replaces functions that only shared libraries call.
    const Toolchain& tools = machine_.tools();
    const bool is_whole =
        input == tools.explorer || input == tools.explorer_tests || input == tools.explorer_program;
    command = command + (is_whole ? Strings{"-Wl,--whole-archive", name, "-Wl,--no-whole-archive"}
                                  : Strings{name});
  }
  const auto run_linker = [&](const Strings& more) {
    return bench.run(command + flags + Strings{"-Wl,--end-group"} + more);
  };
  BuildArtifact program{
      .outcome = linker == Linker::fastest ? link_with_fastest(answer, run_linker) : run_linker({}),
      .file = bench.folder / "program"};
  if (program.made()) {
    share(program.file, true);
  }
  return program;
}

BuildArtifact Builder::link_with_harness(Paths inputs, const TestsFile& tests,
                                         const Strings& flags) const {
  const Toolchain& tools = machine_.tools();
  if (tests.variant == Variant::race) {
    std::ranges::copy(settings_.race_libraries, std::back_inserter(inputs));
  }
  inputs.push_back(tools.harness_test);
  if (tests.variant != Variant::optimised) {
    std::ranges::copy(settings_.checking_libraries, std::back_inserter(inputs));
  }
  BuildArtifact program =
      link(inputs, test_link_flags(tools, settings_, tests.variant) + flags, Linker::fastest);
  program.tests = tests;
  program.tests_object = tests_object(tests);
  return program;
}

BuildArtifact Builder::link_tests(Variant variant, const TestsFile& tests,
                                  Profiler profiler) const {
  return link_answer_and_tests(variant, tests, profiler, {});
}

BuildArtifact Builder::link_traced_tests(const fs::path& tests) const {
  return link_answer_and_tests(Variant::optimised, {tests, Variant::optimised}, Profiler::absent,
                               settings_.checking_libraries);
}

// The answer comes first. Where both sides instantiate one template the linker keeps the first
// copy, and the answer's is the one that reports progress and is fully optimised.
BuildArtifact Builder::link_answer_and_tests(Variant variant, const TestsFile& tests,
                                             Profiler profiler, const Paths& libraries) const {
  const BuildArtifact& object = compile_for(tests.source, variant);
  if (!object.made()) {
    return object;
  }
  Paths inputs = {object.file};
  Strings flags;
  if (exercise_.manifest.program) {
    inputs.push_back(machine_.tools().harness_program);
    flags = settings_.program_link_flags;
  } else if (!exercise_.takes_header()) {
    inputs.push_back(tests_object(tests));
  }
  flags = flags + add_profiler(profiler, machine_.tools(), inputs);
  inputs.insert(inputs.end(), libraries.begin(), libraries.end());
  BuildArtifact program = link_with_harness(inputs, tests, flags);
  program.symbols = object.symbols;
  return program;
}

BuildArtifact Builder::link_explorer(const fs::path& tests) const {
  const Toolchain& tools = machine_.tools();
  const BuildArtifact& object = compile_for(tests, Variant::race);
  if (!object.made()) {
    return object;
  }
  const TestsFile file{tests, Variant::race};
  const bool has_main = tests.empty() || exercise_.manifest.program;
  Paths inputs = {object.file};
  if (!has_main && !exercise_.takes_header()) {
    inputs.push_back(tests_object(file));
  }
  inputs.insert(inputs.end(), {has_main ? tools.explorer_program : tools.explorer_tests,
                               tools.explorer, tools.harness_test});
  BuildArtifact program = link(inputs, explorer_link_flags(tools, settings_), Linker::fastest);
  program.symbols = object.symbols;
  program.tests = file;
  program.tests_object = tests.empty() ? fs::path() : tests_object(file);
  return program;
}

BuildArtifact Builder::link_tests_alone(const TestsFile& tests) const {
  return link_with_harness({tests_object(tests)}, tests,
                           {"-no-pie", "-Wl,--unresolved-symbols=ignore-all"});
}

BuildArtifact Builder::link_stand_alone() const {
  const BuildArtifact& object = compile(Variant::checked);
  return object.made() ? link({object.file}, stand_alone_link_flags(settings_)) : object;
}

BuildArtifact Builder::link_timed_program(Paths inputs, const Strings& flags) const {
  inputs.insert(inputs.end(), {machine_.tools().harness_program, machine_.tools().harness_test});
  return link(inputs, timed_program_link_flags(settings_) + flags);
}

BuildArtifact Builder::link_benchmark(Profiler profiler) const {
  const Toolchain& tools = machine_.tools();
  const BuildArtifact& object = compile_for(exercise_.benchmark(), Variant::optimised);
  if (!object.made()) {
    return object;
  }
  Paths inputs = {object.file};
  if (exercise_.manifest.program) {
    const Strings flags = add_profiler(profiler, tools, inputs);
    return link_timed_program(inputs, flags);
  }
  if (!exercise_.takes_header()) {
    inputs.push_back(course_.benchmark());
  }
  inputs.push_back(tools.harness_benchmark);
  const Strings flags = add_profiler(profiler, tools, inputs);
  return link(inputs, benchmark_link_flags(tools, settings_) + flags);
}

BuildArtifact Builder::link_sampled_benchmark(Variant variant) const {
  const Toolchain& tools = machine_.tools();
  const BuildArtifact& object = compile(variant);
  if (!object.made()) {
    return object;
  }
  return link({object.file, course_.benchmark(), tools.harness_benchmark, tools.harness_sampler},
              Strings{"-Wl,--undefined=forkjoin_sample_call", "-fsanitize=address"} +
                  benchmark_link_flags(tools, settings_),
              Linker::fastest);
}

// The sampler comes before the simulated device, and so replaces its budgets.
BuildArtifact Builder::link_sampled_tests(Variant variant) const {
  const BuildArtifact& object = compile(variant);
  if (!object.made()) {
    return object;
  }
  const TestsFile tests{exercise_.tests(), Variant::checked};
  return link_with_harness({object.file, tests_object(tests), machine_.tools().harness_sampler},
                           tests,
                           Strings{"-Wl,--undefined=forkjoin_sample_call"} +
                               benchmark_link_flags(machine_.tools(), settings_));
}

BuildArtifact Builder::link_reference_benchmark() const {
  const Toolchain& tools = machine_.tools();
  auto benchmark = std::async(std::launch::async, &CourseObjects::benchmark, &course_);
  Paths inputs = course_.reference();
  if (exercise_.manifest.program) {
    benchmark.get();
    return link_timed_program(inputs);
  }
  inputs.insert(inputs.end(), {benchmark.get(), tools.harness_benchmark});
  return link(inputs, benchmark_link_flags(tools, settings_));
}

}  // namespace forkjoin
