#include "backends/host/explore_program.hpp"

#include "backends/host/backend.hpp"
#include "backends/host/models.hpp"
#include "support/tokens.hpp"

namespace forkjoin {
namespace {

constexpr const char* unfinished_schedule_advice =
    "One schedule did not end. Either a loop never ends, or the program does too much: the "
    "explorer runs it many times slower than usual. Try fewer iterations, or a longer "
    "--time-limit.";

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

Model model_for_exploring(const Machine& machine) {
  Model model = threads_model(machine, DeviceChoice::simulator);
  model.backend = std::make_shared<ExploredProgramBackend>();
  return model;
}

}  // namespace

ProgramExplorer::ProgramExplorer(const Machine& machine, const fs::path& file,
                                 const StandAloneOptions& options)
    : seconds_(options.seconds),
      program_(machine, model_for_exploring(machine), file,
               compiled_name(file, file.extension() == ".c" ? ".c" : ".cpp"), options) {
  const CheckContext context = program_.context();
  if (const std::optional<Finding> other = find_other_model(context.answer)) {
    built_ = {.file = file, .findings = {*other}};
    return;
  }
  builder_.emplace(machine, context.model.build, context.exercise, context.answer);
  linked_ = builder_->link_explorer({});
  built_ = program_.result_of_build(linked_.outcome);
}

ExploredProgram ProgramExplorer::explore(const ExploreOptions& options) const {
  ExploredProgram explored{built_, {}, options.schedule, {}};
  if (built_.findings.empty()) {
    // The failure that ends a search must still be shrunk.
    Launch launch{.arguments = Strings{linked_.file} + options.arguments,
                  .environment = exploration_settings(options.effort, seconds_ / 2),
                  .sanitized = true,
                  .explorer = linked_.file};
    if (!options.schedule.empty()) {
      launch.environment.push_back(replay_setting(options.schedule));
    }
    const ProgramRun run = program_.run(launch, explored);
    for (Finding& finding : explored.findings) {
      if (finding.verdict == Verdict::timeout) {
        finding.advice = unfinished_schedule_advice;
      }
    }
    explored.exploration = read_exploration(run.records, run.outcome.output);
    explored.interleaving = run.fault ? Interleaving() : run.interleaving;
    program_.quote_steps(explored.interleaving);
  }
  program_.conclude(explored);
  return explored;
}

}  // namespace forkjoin
