#include "backends/simulator/simulation.hpp"

#include <fmt/format.h>

#include "backends/simulator/backend.hpp"
#include "backends/simulator/ptx_compiler.hpp"
#include "checks/transcript.hpp"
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
  int prepare(Command& command, const CheckContext& context,
              const Launch& /*launch*/) const override {
    prepare_stand_alone(command, context.model);
    return 1;
  }
};

std::vector<Finding> warnings_in(const std::vector<Strings>& records) {
  std::vector<Finding> warnings;
  for (const Strings& record : records) {
    if (field(record, 0) == "warning") {
      warnings.push_back({.verdict = Verdict::passed,
                          .message = field(record, 1),
                          .places = places_in(record, 3),
                          .advice = field(record, 2)});
    }
  }
  return warnings;
}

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
                                      const std::vector<Strings>& more_arguments) {
  const Toolchain& tools = machine.tools();
  Model model = simulator_model(tools);
  model.backend = std::make_shared<SimulatedProgramBackend>();
  model.build.libraries.front() = tools.harness_simulated_main;
  if (!tools.nvcc.empty()) {
    model.build.compiler = make_ptx_compiler(tools, true);
    model.build.flags = {"-Xcompiler=-fopenmp"};
    model.build.link_flags.emplace_back("-fopenmp");
  }
  const StandAloneProgram program(machine, std::move(model), file, compiled_name(file, ".cu"),
                                  options);
  const CheckContext context = program.context();
  const Builder builder(machine, context.model.build, context.exercise, context.answer);
  const TestPrograms built = simulated_programs(builder, builder.link_stand_alone());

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
      const std::vector<Strings> records = program.run(launch, simulation).records;
      simulation.log = read_launch_log(records);
      simulation.warnings = warnings_in(records);
    }
    program.conclude(simulation);
  }
  return simulations;
}

Simulation simulate(const Machine& machine, const fs::path& file,
                    const StandAloneOptions& options) {
  return simulate_each(machine, file, options, {Strings()}).at(0);
}

std::optional<std::string> simulator_problem(const Machine& machine) {
  const Toolchain& tools = machine.tools();
  const BuildSettings settings = simulator_model(tools).build;
  build_parts(tools, {tools.simulator, tools.harness_simulated_main});
  const fs::path proof =
      machine.cache() /
      ("simulator-" + digest(join(settings.compiler->command({settings}) +
                                      Strings{stamp_of(tools.compiler), stamp_of(tools.simulator),
                                              tools.nvcc_version, read_file(tools.simulator_probe)},
                                  "\n")));
  if (fs::exists(proof)) {
    return std::nullopt;
  }
  const std::string found =
      summary_of(simulate(machine, tools.simulator_probe, {.confined = false}));
  if (found != probe_result) {
    return fmt::format("the GPU simulator fails its own test with g++ {}{}: it gives \"{}\"",
                       tools.compiler_version,
                       tools.nvcc.empty() ? "" : " and nvcc " + tools.nvcc_version,
                       excerpt(found, 400));
  }
  write_file(proof, found);
  return std::nullopt;
}

}  // namespace forkjoin
