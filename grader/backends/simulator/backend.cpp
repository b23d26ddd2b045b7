#include "backends/simulator/backend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "backends/simulator/compiler.hpp"
#include "backends/simulator/simulation.hpp"
#include "checks/own_code.hpp"
#include "checks/tool_faults.hpp"
#include "support/encoding.hpp"
#include "toolchain/nvcc.hpp"

namespace forkjoin {
namespace {

Finding unsupported_feature(const std::string& what, const Place& place) {
  return {.verdict = Verdict::inconclusive,
          .message = "the simulator does not support " + printable(what),
          .places = {place},
          .advice = "This needs a real GPU. docs/gpu-simulator.md lists what the simulator has.",
          .cause = Cause::unsupported_feature};
}

// An error in a system's header alone is nvcc's own, such as a g++ that is too new for it.
bool blames_the_user(const std::string& errors, const Answer& answer) {
  return std::ranges::any_of(lines_of(errors), [&](const std::string& line) {
    return (contains(line, "): ") && place_in(line, answer)) ||
           (contains(line, "): error") && !contains(line, "/include/"));
  });
}

bool is_race(const Finding& finding) {
  return finding.verdict == Verdict::race;
}

const ProgramRun& run_ordinary_tests(CheckRun& run) {
  return run.shared_run.get([&] {
    return run_checked(run.context, run.built().programs.at(Variant::checked), ordinary_tests());
  });
}

}  // namespace

TestPrograms SimulatorBackend::build(const CheckContext& context, const Builder& builder,
                                     const std::function<BuildArtifact()>& link) const {
  BuildSettings settings = context.model.build;
  settings.compiler = nvcc_;
  const Builder by_nvcc(context.machine, settings, context.exercise, context.answer,
                        builder.options());
  auto screened =
      std::async(std::launch::async, [&] { return nvcc_ ? by_nvcc.screen() : Outcome(); });
  const BuildArtifact& object = builder.compile(Variant::checked);
  const BuildArtifact program = link();
  Outcome opinion = screened.get();
  if (opinion.succeeded() && !object.made()) {  // The host code may be at fault.
    opinion = by_nvcc.compile(Variant::optimised).outcome;
  }
  if (!opinion.succeeded() && !find_compiler_crash(opinion) &&
      blames_the_user(opinion.errors, context.answer)) {
    return {.outcome = opinion};
  }
  TestPrograms built{.outcome = program.made() ? object.outcome : program.outcome,
                     .objects = {{Variant::checked, object}},
                     .programs = {{Variant::checked, program}}};
  if (const auto& feature = object.unsupported_feature) {
    built.unsupported_feature =
        unsupported_feature(feature->what, {.line = feature->line, .file = feature->file});
  } else if (!object.made() && opinion.succeeded() && !find_compiler_crash(object.outcome)) {
    const std::string& errors = object.outcome.errors;
    built.unsupported_feature =
        unsupported_feature(fmt::format("this code, which nvcc accepts. g++ says: {}",
                                        before(after(errors, "error: "), "\n").substr(0, 300)),
                            place_in(errors, context.answer).value_or(Place()));
  }
  if (built.unsupported_feature) {
    built.outcome = {.ending = Ending::exited};
  }
  return built;
}

TestPrograms SimulatorBackend::build_tests(const CheckContext& context,
                                           const Builder& builder) const {
  const TestsFile tests{context.tests, Variant::checked};
  // Both are needed later, and the builder keeps them.
  [[maybe_unused]] const auto tests_object =
      std::async(std::launch::async, [&] { builder.tests_object(tests); });
  [[maybe_unused]] const auto preprocessed =
      std::async(std::launch::async, [&] { builder.preprocess(); });
  return build(context, builder, [&] { return builder.link_tests(Variant::checked, tests); });
}

// The simulator looks for leaks of device memory itself.
std::string SimulatorBackend::address_sanitizer_options() const {
  return ":detect_leaks=0:quarantine_size_mb=16";
}

CheckResult SimulatorBackend::run_tests(CheckRun& run) const {
  if (const auto obstacle = find_obstacle(run.context.machine, run.built())) {
    return concluded(Check::tests, {*obstacle});
  }
  ProgramRun tests = run_ordinary_tests(run);
  std::erase_if(tests.transcript.findings, is_race);
  return conclude_tests(tests);
}

CheckResult SimulatorBackend::find_races(CheckRun& run) const {
  const CheckResult& tests = run.first.get();
  if (find_obstacle(run.context.machine, run.built())) {
    return skipped(Check::races, "the tests could not run");
  }
  const ProgramRun& simulated = run_ordinary_tests(run);
  std::vector<Finding> races;
  std::ranges::copy_if(simulated.transcript.findings, std::back_inserter(races), is_race);
  if (races.empty() && simulated.fault) {
    return skipped(Check::races, "the tests did not run to their end",
                   tests.status == Status::failed ? SkipReason::blocked : SkipReason::unavailable);
  }
  return concluded(Check::races, races, races.empty() ? "none found" : "");
}

DebugNotes SimulatorBackend::debug_notes(const Model& /*model*/, const TestPoint& /*point*/) const {
  // gdb knows the built-in variables only under the simulator's names for them.
  return {.gdb_commands =
              "macro define threadIdx (*(uint3*)&gpusim_thread_index)\n"
              "macro define blockIdx (*(uint3*)&gpusim_block_index)\n"
              "macro define blockDim (*(uint3*)&gpusim_block_size)\n"
              "macro define gridDim (*(uint3*)&gpusim_grid_size)\n",
          .briefing = " Kernels run on the simulator, one thread at a time.",
          .tips = {{"break LINE if threadIdx.x == 3", "stop one thread of a kernel"}}};
}

std::optional<Finding> find_obstacle(const Machine& machine, const TestPrograms& built) {
  if (built.unsupported_feature) {
    return built.unsupported_feature;
  }
  const std::optional<std::string> problem = built.outcome.succeeded()
                                                 ? simulator_problem(machine)
                                                 : "the simulator cannot build this file";
  return problem ? std::optional(Finding{Verdict::inconclusive, *problem}) : std::nullopt;
}

std::shared_ptr<const Compiler> nvcc_for_simulator(const Toolchain& tools) {
  return tools.nvcc.empty() ? nullptr : make_nvcc(tools, "sm_90");  // As the simulated device.
}

Model simulator_model(const Toolchain& tools, bool uses_nvcc) {
  return {.backend =
              std::make_shared<SimulatorBackend>(uses_nvcc ? nvcc_for_simulator(tools) : nullptr),
          .build = {.compiler = make_simulator_compiler(tools),
                    .libraries = {tools.harness_simulated_device, tools.simulator},
                    .link_flags = {"-no-pie"}},
          .editor_flags = cuda_editor_flags(tools),
          .concurrent = true,
          .extra_seconds = 20,  // For a grid that is sized to fill a large GPU.
          .device_note = "on the GPU simulator"};
}

Strings cuda_editor_flags(const Toolchain& tools) {
  return {"-x", "cuda", "--cuda-host-only", "-nocudainc", "-nocudalib",
          // Or clang 14 rejects the standard library's headers.
          "-Xclang", "-fcuda-allow-variadic-functions", "-isystem", tools.simulator_headers,
          "-include", tools.harness_headers / "forkjoin/editor_cuda.hpp"};
}

}  // namespace forkjoin
