#include "backends/host/explore_program.hpp"

#include "backends/host/backend.hpp"
#include "backends/host/models.hpp"
#include "support/tokens.hpp"

namespace forkjoin {
namespace {

class ExploredProgramBackend final : public HostBackend {
 public:
  int prepare(Command& command, const CheckContext& context,
              const Launch& /*launch*/) const override {
    prepare_stand_alone(command, context.model);
    return 1;
  }
};

// Without its library, such a program would run on one thread, or not link.
std::optional<Finding> find_other_model(const Answer& answer) {
  const std::vector<Token> tokens = tokenize(answer.files.at(0).text);
  for (std::size_t i = 2; i < tokens.size(); ++i) {
    const std::string& word = tokens[i].text;
    const bool is_openmp = word.starts_with("omp_get_") ||
                           (tokens[i - 2].text == "pragma" && tokens[i - 1].text == "omp" &&
                            word != "simd" && word != "declare");
    if (is_openmp || word.starts_with("MPI_Init")) {
      return Finding{
          .verdict = Verdict::inconclusive,
          .message = std::string("the schedule explorer follows C and C++ threads, and not ") +
                     (is_openmp ? "OpenMP" : "MPI"),
          .places = {{.line = tokens[i].line}},
          .cause = Cause::unsupported_feature};
    }
  }
  return std::nullopt;
}

}  // namespace

ExploredProgram explore_program(const Machine& machine, const fs::path& file,
                                const StandAloneOptions& options, double effort,
                                const std::string& schedule) {
  Model model = threads_model(machine, DeviceChoice::simulator);
  model.backend = std::make_shared<ExploredProgramBackend>();
  const StandAloneProgram program(machine, std::move(model), file,
                                  compiled_name(file, file.extension() == ".c" ? ".c" : ".cpp"),
                                  options);
  const CheckContext context = program.context();
  ExploredProgram explored;
  explored.file = file;
  if (const std::optional<Finding> other = find_other_model(context.answer)) {
    explored.findings = {*other};
    program.conclude(explored);
    return explored;
  }
  const Builder builder(machine, context.model.build, context.exercise, context.answer);
  const BuildArtifact linked = builder.link_explorer({});
  explored = {program.result_of_build(linked.outcome), {}, schedule, {}};
  if (linked.made()) {
    // The failure that ends a search must still be shrunk.
    Launch launch{.arguments = {linked.file},
                  .environment = exploration_settings(effort, options.seconds / 2),
                  .sanitized = true,
                  .explorer = linked.file};
    if (!schedule.empty()) {
      launch.environment.push_back(replay_setting(schedule));
    }
    const ProgramRun run = program.run(launch, explored);
    explored.exploration = read_exploration(run.records, run.outcome.output);
    explored.interleaving = run.fault ? Interleaving() : run.interleaving;
    program.quote_steps(explored.interleaving);
  }
  program.conclude(explored);
  return explored;
}

}  // namespace forkjoin
