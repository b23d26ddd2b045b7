#include "backends/simulator/simulation.hpp"

#include <fmt/format.h>

#include "backends/simulator/backend.hpp"
#include "support/digest.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/parts.hpp"

namespace forkjoin {
namespace {

// For each launch of gpusim/probe.cu, the sectors loaded and stored and the bank conflicts; then
// its faults, with their lines.
constexpr std::string_view probe_result =
    "vectors 16 16 0, structures 36 36 0, updates 12 4 0, branches 16 4 35, faults 0 2 0, "
    "race 37, memory-error 39";

class SimulatedProgramBackend final : public SimulatorBackend {
 public:
  using SimulatorBackend::SimulatorBackend;

  int prepare(Command& command, const CheckContext& context,
              const Launch& /*launch*/) const override {
    prepare_stand_alone(command, context.model);
    return 1;
  }
};

std::string summary_of(const Simulation& simulation) {
  Strings parts;
  for (const KernelLaunch& launch : simulation.log.launches) {
    parts.push_back(fmt::format("{} {} {} {}", launch.kernel,
                                launch.cost_of(Operation::global_load),
                                launch.cost_of(Operation::global_store), launch.bank_conflicts()));
  }
  for (const Finding& finding : simulation.findings) {
    parts.push_back(finding.places.empty()
                        ? finding.message
                        : fmt::format("{} {}", name_of(finding.verdict), finding.places[0].line));
  }
  return join(parts, ", ");
}

}  // namespace

bool is_main_file(const std::string& compiled, const fs::path& file) {
  return fs::path(compiled).filename() == compiled_name(file, ".cu");
}

std::vector<Simulation> simulate_each(const Machine& machine, const fs::path& file,
                                      const StandAloneOptions& options,
                                      const std::vector<Strings>& more_arguments, bool uses_nvcc) {
  const Toolchain& tools = machine.tools();
  const auto backend =
      std::make_shared<SimulatedProgramBackend>(uses_nvcc ? nvcc_for_simulator(tools) : nullptr);
  Model model = simulator_model(tools, false);
  model.backend = backend;
  model.build.libraries = {tools.harness_simulated_main, tools.simulator};
  const StandAloneProgram program(machine, std::move(model), file, compiled_name(file, ".cu"),
                                  options);
  const CheckContext context = program.context();
  const Builder builder(machine, context.model.build, context.exercise, context.answer);
  const TestPrograms built =
      backend->build(context, builder, [&] { return builder.link_stand_alone(); });

  StandAloneResult after_build = program.result_of_build(built.outcome);
  if (built.unsupported_feature) {
    after_build.findings = {*built.unsupported_feature};
  }
  std::vector<Simulation> simulations;
  for (const Strings& arguments : more_arguments) {
    Simulation& simulation = simulations.emplace_back(Simulation{after_build, {}});
    if (simulation.findings.empty()) {
      const Launch launch{
          .arguments = Strings{built.programs.at(Variant::checked).file} + arguments,
          .environment = sanitizer_environment(context.model),
          .sanitized = true};
      simulation.log = read_launch_log(program.run(launch, simulation).records);
    }
    program.conclude(simulation);
  }
  return simulations;
}

Simulation simulate(const Machine& machine, const fs::path& file, const StandAloneOptions& options,
                    bool uses_nvcc) {
  return simulate_each(machine, file, options, {Strings()}, uses_nvcc).at(0);
}

std::optional<std::string> simulator_problem(const Machine& machine) {
  const Toolchain& tools = machine.tools();
  const BuildSettings settings = simulator_model(tools, false).build;
  build_parts(tools, {tools.simulator, tools.harness_simulated_main});
  const fs::path proof =
      machine.cache() /
      ("simulator-" + digest(join(settings.compiler->command({settings}) +
                                      Strings{stamp_of(tools.compiler), stamp_of(tools.simulator),
                                              read_file(tools.simulator_probe)},
                                  "\n")));
  if (fs::exists(proof)) {
    return std::nullopt;
  }
  const std::string found =
      summary_of(simulate(machine, tools.simulator_probe, {.confined = false}, false));
  if (found != probe_result) {
    return fmt::format("the GPU simulator fails its own test with g++ {}: it gives \"{}\"",
                       tools.compiler_version, excerpt(found, 400));
  }
  write_file(proof, found);
  return std::nullopt;
}

}  // namespace forkjoin
