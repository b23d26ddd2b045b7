#include "backends/simulator/simulation.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "backends/simulator/backend.hpp"
#include "backends/simulator/program_files.hpp"
#include "checks/diagnostics.hpp"
#include "sandbox/isolation.hpp"
#include "support/digest.hpp"
#include "support/encoding.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/parts.hpp"

namespace forkjoin {
namespace {

// For each launch of gpusim/probe.cu, the sectors loaded and stored and the bank conflicts; then
// its faults, with their lines.
constexpr std::string_view probe_result =
    "vectors 16 16 0, structures 36 36 0, updates 12 4 0, branches 16 4 35, faults 0 2 0, "
    "race 37, memory-error 39";

constexpr const char* confinement_advice =
    "If it could not open a file: the program is confined to its own folder, the current folder "
    "and what its arguments name. For a program that you trust, add --allow-unconfined.";

// For a whole program of the user's. Its limits only keep the machine alive.
class StandAloneBackend final : public SimulatorBackend {
 public:
  using SimulatorBackend::SimulatorBackend;

  int prepare(Command& command, const CheckContext& context,
              const Launch& /*launch*/) const override {
    const BuildSettings& build = context.model.build;
    command.isolation = build.own_isolation.value_or(command.isolation);
    std::ranges::copy(build.readable, std::back_inserter(command.readable));
    command.limits.memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
    command.limits.output_bytes = 256 * megabyte;
    command.limits.file_bytes = 4096 * megabyte;
    return 1;
  }
};

// Its headers are in `folders`. It starts with no layers of confinement.
Model stand_alone_model(const Toolchain& tools, std::shared_ptr<const Backend> backend,
                        const Paths& folders) {
  Model model = simulator_model(tools, false);
  model.backend = std::move(backend);
  model.extra_seconds = 0;
  model.build.own_isolation = Isolation();
  for (const fs::path& folder : folders) {
    model.build.flags.push_back("-I" + folder.string());
  }
  model.build.libraries = {tools.harness_simulated_main, tools.simulator};
  return model;
}

// nvcc goes by the extension, and would take a leading dash for an option.
std::string compiled_name(const fs::path& file) {
  const std::string stem = file.stem();
  return (stem.starts_with('-') ? "_" : "") + stem + ".cu";
}

// The course's solutions and the workspace stay hidden, unless the user is working in them.
Paths files_to_show(const Machine& machine, const fs::path& file, Paths folders,
                    const Strings& arguments) {
  Paths secrets = machine.secrets();
  std::erase_if(secrets, [&](const fs::path& secret) {
    return is_inside(fs::canonical(file), secret) || is_inside(fs::current_path(), secret);
  });
  folders.push_back(fs::current_path());
  Paths shown = shown_entries(folders);
  std::ranges::copy(included_headers(file), std::back_inserter(shown));
  Paths allowed = paths_in_arguments(arguments);
  for (const fs::path& path : shown) {
    const Paths parts = without_secrets({path}, secrets);
    const bool is_whole = parts == Paths{fs::weakly_canonical(path)};
    std::ranges::copy(is_whole ? Paths{path} : parts, std::back_inserter(allowed));
  }
  return allowed;
}

void run_stand_alone(const CheckContext& context, const fs::path& program,
                     const SimulateOptions& options, Simulation& simulation) {
  std::optional<FolderStandIn> stand_in;
  if (options.confined) {
    stand_in.emplace(fs::current_path(), context.model.build.readable);
  }
  Model model = context.model;
  model.build.readable.push_back(program);
  const fs::path folder = stand_in ? stand_in->folder() : fs::current_path();
  const ProgramRun run =
      run_program({context.machine, model, context.exercise, context.answer},
                  {.arguments = Strings{"/usr/bin/env", "-C", folder, program} + options.arguments,
                   .environment = sanitizer_environment(model),
                   .sanitized = true,
                   .folder = stand_in ? stand_in->scratch() : fs::path()});
  try {
    simulation.saved = stand_in ? stand_in->save_written_files() : Paths();
  } catch (const fs::filesystem_error& error) {
    simulation.unsaved = error.code().message();
  }
  simulation.findings = run.transcript.findings;
  if (run.fault && run.transcript.finished && run.outcome.ending == Ending::exited) {
    simulation.findings.push_back(
        {.verdict = Verdict::crash,
         .message = fmt::format("the program ended with exit code {}", run.outcome.code),
         .advice = options.confined ? confinement_advice : ""});
  } else if (run.fault) {
    simulation.findings.push_back(*run.fault);
  }
  simulation.log = read_launch_log(run.records);
  simulation.output = run.outcome.output;
  // A sanitizer's report or the watchdog's stacks may follow what the program wrote.
  simulation.errors = before_sanitizer_report(before(run.outcome.errors, "\nFORKJOIN: stack"));
  simulation.tool_output += run.outcome.errors.substr(simulation.errors.size());
}

// Of the lines in the user's files.
void quote_code(Place& place, const fs::path& file) {
  place.file = is_main_file(place.file, file) ? "" : place.file;
  const Strings lines = lines_of(
      decode_text(try_read_file(place.file.empty() ? file : fs::path(place.file)).value_or("")));
  quote_line(place, lines);
}

// Sets the verdict, and quotes the code of each finding.
void conclude_simulation(Simulation& simulation, const Model& model,
                         const SimulateOptions& options) {
  const fs::path& file = simulation.file;
  std::ranges::stable_sort(simulation.findings, is_worse, &Finding::verdict);
  for (Finding& finding : simulation.findings) {
    simulation.verdict = worse_of(simulation.verdict, finding.verdict);
    for (Place& place : finding.places) {
      // With #line, a program can name any file.
      const auto holds_it = [&](const fs::path& shown) {
        std::error_code unreadable;
        return is_inside(fs::weakly_canonical(place.file, unreadable),
                         fs::weakly_canonical(shown, unreadable));
      };
      if (!options.confined || place.file.empty() || is_main_file(place.file, file) ||
          std::ranges::any_of(model.build.readable, holds_it)) {
        quote_code(place, file);
      }
    }
    std::erase_if(finding.places, [](const Place& place) { return place.code.empty(); });
  }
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
  return fs::path(compiled).filename() == compiled_name(file);
}

std::vector<Simulation> simulate_each(const Machine& machine, const fs::path& file,
                                      const SimulateOptions& options,
                                      const std::vector<Strings>& more_arguments) {
  Paths header_folders = options.header_folders;
  header_folders.insert(header_folders.begin(), fs::absolute(file).parent_path());
  const auto backend = std::make_shared<StandAloneBackend>(
      options.uses_nvcc ? nvcc_for_simulator(machine.tools()) : nullptr);
  Model model = stand_alone_model(machine.tools(), backend, header_folders);
  if (options.confined) {
    model.build.own_isolation = machine.isolation();
    model.build.own_isolation->drop_root = false;  // The user `nobody` could not read root's files.
    model.build.readable = files_to_show(machine, file, header_folders, options.arguments);
  }
  const TemporaryFolder no_course;
  const Exercise exercise{.manifest = {.time_limit = options.seconds},
                          .root = no_course.path(),
                          .file_name = compiled_name(file)};
  const Answer answer = single_file_answer(exercise.file_name, decode_text(read_file(file)));
  const CheckContext context{machine, model, exercise, answer};
  const Builder builder(machine, model.build, exercise, answer);
  const TestPrograms built =
      backend->build(context, builder, [&] { return builder.link_stand_alone(); });

  Simulation after_build{.file = file, .tool_output = built.outcome.errors};
  if (built.unsupported_feature) {
    after_build.findings = {*built.unsupported_feature};
  } else if (!built.outcome.succeeded()) {
    after_build.findings = explain_build(built.outcome, exercise, answer).findings;
    if (options.confined && contains(built.outcome.errors, "Permission denied")) {
      after_build.findings.at(0).advice = confinement_advice;
    }
  }
  std::vector<Simulation> simulations;
  for (const Strings& arguments : more_arguments) {
    Simulation& simulation = simulations.emplace_back(after_build);
    if (simulation.findings.empty()) {
      SimulateOptions run = options;
      run.arguments = options.arguments + arguments;
      run_stand_alone(context, built.programs.at(Variant::checked).file, run, simulation);
    }
    conclude_simulation(simulation, model, options);
  }
  return simulations;
}

Simulation simulate(const Machine& machine, const fs::path& file, const SimulateOptions& options) {
  return simulate_each(machine, file, options, {Strings()}).at(0);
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
      summary_of(simulate(machine, tools.simulator_probe, {.uses_nvcc = false, .confined = false}));
  if (found != probe_result) {
    return fmt::format("the GPU simulator fails its own test with g++ {}: it gives \"{}\"",
                       tools.compiler_version, excerpt(found, 400));
  }
  write_file(proof, found);
  return std::nullopt;
}

}  // namespace forkjoin
