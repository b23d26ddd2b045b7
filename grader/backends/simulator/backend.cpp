#include "backends/simulator/backend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "backends/estimate/card_file.hpp"
#include "backends/estimate/sampled_run.hpp"
#include "backends/profilers/gpu/simulated_profile.hpp"
#include "backends/simulator/compiler.hpp"
#include "backends/simulator/ptx_compiler.hpp"
#include "backends/simulator/simulation.hpp"
#include "checks/own_code.hpp"
#include "support/encoding.hpp"
#include "toolchain/parts.hpp"

namespace forkjoin {
namespace {

Finding unsupported_feature(const std::string& what, const Place& place) {
  return {.verdict = Verdict::inconclusive,
          .message = "the simulator does not support " + printable(what),
          .places = {place},
          .advice = "This needs a real GPU. docs/gpu-simulator.md lists what the simulator has.",
          .cause = Cause::unsupported_feature};
}

// Of a library that the simulator stands in for. The linker names the first that is missing.
std::optional<std::string> missing_cuda_function(const std::string& linker_errors) {
  static const Strings prefixes = words_of(
      "cuda __cuda cublas cusolver cusparse curand cufft cudnn cufile nccl npp nvrtc nvml nvjpeg");
  for (const std::string& line : lines_of(linker_errors)) {
    const std::string_view quoted = after(line, "undefined reference to ");
    std::string name(before(quoted.substr(std::min<std::size_t>(1, quoted.size())), "'"));
    const bool is_drivers = name.size() > 2 && name.starts_with("cu") && std::isupper(name[2]) != 0;
    const auto starts_it = [&](const std::string& prefix) { return name.starts_with(prefix); };
    // The user's own functions have parameters in their names.
    if (!contains(name, "(") && (is_drivers || std::ranges::any_of(prefixes, starts_it))) {
      return name;
    }
  }
  return std::nullopt;
}

// The headers may have added a suffix such as _v2.
Place first_use_of(const std::string& function, const Answer& answer) {
  for (const Token& token : written_tokens(answer)) {
    if (token.text == before(function, "_v")) {
      return place_of(token, answer);
    }
  }
  return {};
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

TestPrograms simulated_programs(const Builder& builder, const BuildArtifact& program) {
  const BuildArtifact& object = builder.compile(Variant::checked);
  TestPrograms built{.outcome = program.made() ? object.outcome : program.outcome,
                     .objects = {{Variant::checked, object}},
                     .programs = {{Variant::checked, program}}};
  if (const auto& feature = object.unsupported_feature) {
    built.unsupported_feature =
        unsupported_feature(feature->what, {.line = feature->line, .file = feature->file});
  } else if (const auto name =
                 object.made() ? missing_cuda_function(program.outcome.errors) : std::nullopt) {
    built.unsupported_feature =
        unsupported_feature("`" + *name + "`", first_use_of(*name, builder.answer()));
  }
  if (built.unsupported_feature) {
    built.outcome = {.ending = Ending::exited};
  }
  return built;
}

TestPrograms SimulatorBackend::build_tests(const CheckContext& context,
                                           const Builder& builder) const {
  const TestsFile tests{context.tests, Variant::checked};
  // All are needed later, and the builder or the cache keeps them.
  [[maybe_unused]] const auto runtime = std::async(
      std::launch::async, [&] { prepare_runtime(context.machine, context.model.build); });
  [[maybe_unused]] const auto tests_object =
      std::async(std::launch::async, [&] { builder.tests_object(tests); });
  [[maybe_unused]] const auto preprocessed =
      std::async(std::launch::async, [&] { builder.preprocess(); });
  return simulated_programs(builder, builder.link_tests(Variant::checked, tests));
}

int SimulatorBackend::prepare(Command& command, const CheckContext& context,
                              const Launch& launch) const {
  if (launch.has_large_input) {  // The host and the device each hold it.
    command.limits.memory_bytes *= 3;
    command.limits.output_bytes = std::max<std::size_t>(command.limits.output_bytes, 16 * megabyte);
  }
  return Backend::prepare(command, context, launch);
}

// The simulator looks for leaks of device memory itself.
std::string SimulatorBackend::address_sanitizer_options() const {
  return ":detect_leaks=0:quarantine_size_mb=16";
}

CheckResult SimulatorBackend::run_tests(CheckRun& run) const {
  if (const auto obstacle = find_obstacle(run.context.machine, run.built())) {
    return concluded(Check::tests, {*obstacle});
  }
  const CheckContext& context = run.context;
  // The tests are far smaller here than on a GPU, and would not show a grid that is too large.
  auto refusal = std::async(std::launch::async, [&]() -> std::optional<Finding> {
    const Builder& builder = run.programs.builder();
    if (context.model.estimate_speed == nullptr || context.tests != context.exercise.tests() ||
        !fs::exists(context.exercise.benchmark()) || builder.options().for_debugger ||
        !context.selection.names.empty()) {
      return std::nullopt;
    }
    return check_launch_limits(
        context, builder,
        card_of_course(context.machine.tools(), context.exercise.root).parameters);
  });
  ProgramRun tests = run_ordinary_tests(run);
  std::erase_if(tests.transcript.findings, is_race);
  const CheckResult result = conclude_tests(tests);
  const std::optional<Finding> refused = refusal.get();
  return refused && result.status == Status::passed ? concluded(Check::tests, {*refused}) : result;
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

Profile SimulatorBackend::profile(const ProfileRequest& request) const {
  const CheckContext& context = request.context;
  return gpu_profile::profile_on_simulator(
      request, card_of_course(context.machine.tools(), context.exercise.root));
}

Diagnosis SimulatorBackend::diagnose(const ProfileRequest& request) const {
  const CheckContext& context = request.context;
  return gpu_profile::profile_answer_on_simulator(
             request, card_of_course(context.machine.tools(), context.exercise.root))
      .diagnosis;
}

DebugNotes SimulatorBackend::debug_notes(const Model& /*model*/, const TestPoint& /*point*/) const {
  // gdb knows the built-in variables only under the simulator's names for them.
  return {.gdb_commands =
              "macro define threadIdx (*(uint3*)&gpusim_thread_index)\n"
              "macro define blockIdx (*(uint3*)&gpusim_block_index)\n"
              "macro define blockDim (*(uint3*)&gpusim_block_size)\n"
              "macro define gridDim (*(uint3*)&gpusim_grid_size)\n",
          .briefing =
              " Kernels run on the simulator, one thread at a time. gdb cannot stop in one that "
              "only nvcc can compile.",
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

void prepare_runtime(const Machine& machine, const BuildSettings& settings) {
  auto parts =
      std::async(std::launch::async, [&] { build_parts(machine.tools(), settings.libraries); });
  if (settings.runtime_object != nullptr) {
    settings.runtime_object(machine);
  }
  parts.get();
}

Model simulator_model(const Toolchain& tools) {
  BuildSettings build{.compiler = make_simulator_compiler(tools),
                      .libraries = {tools.harness_simulated_device, tools.simulator},
                      .link_flags = {"-no-pie"}};
  if (!tools.nvcc.empty()) {
    build.compiler = make_ptx_compiler(tools, false);
    build.libraries.push_back(tools.ptx_interpreter);
    build.runtime_object = simulated_cuda_runtime;
    build.link_flags.emplace_back("-ldl");
  }
  return {.backend = std::make_shared<SimulatorBackend>(),
          .build = build,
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
