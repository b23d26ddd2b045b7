#include "authoring/calibrate.hpp"

#include <fmt/format.h>

#include "course/answer.hpp"
#include "course/corpus.hpp"
#include "grading/programs.hpp"
#include "report/style.hpp"
#include "support/digest.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

// How far from the pass mark an answer must be, for another machine to agree.
constexpr double margin = 1.15;

std::string problem_with(const Setting& setting, const KnownAnswer& answer, const Estimate& ratio) {
  return calibration_problem(ratio, answer.expected[0] == Verdict::passed,
                             answer.role == Role::stub, setting.exercise.manifest.speed);
}

Estimate measure(const Setting& setting, const KnownAnswer& answer) {
  Programs programs(setting.machine, setting.model, setting.exercise,
                    decode_text(read_file(answer.file)), false);
  const fs::path& reference = programs.reference_benchmark();
  const Product& product = programs.benchmark();
  if (!product.made()) {
    throw std::runtime_error("does not build");
  }
  // Or, if the interval is this narrow, more pairs would not cure the problem.
  const auto is_enough = [&](const Estimate& ratio) {
    return problem_with(setting, answer, ratio).empty() || ratio.high <= 1.06 * ratio.low;
  };
  const SpeedResult timed = check_speed(setting, product.file, reference, [] {}, is_enough);
  if (!timed.speed) {
    throw std::runtime_error(timed.check.summary);
  }
  return timed.speed->comparison.ratio;
}

// Where the measurement is kept until the run is complete. Any edit gives it another name.
fs::path saved_path(const Setting& setting, const fs::path& file) {
  const Exercise& exercise = setting.exercise;
  std::string inputs = fmt::format("{} {} {} {}", processor_identity(), setting.model.device_note,
                                   setting.machine.cores().physical, file.string());
  for (const fs::path& main_file : {file, exercise.reference()}) {
    for (const SourceFile& source : read_answer(exercise, main_file).files) {
      inputs += source.text;
    }
  }
  for (const fs::path& input : entries_of(exercise.folder())) {
    inputs += is_code(input) ? read_file(input) : "";
  }
  return setting.machine.cache() / "calibration" / digest(inputs);
}

std::optional<Estimate> load(const fs::path& saved) {
  const Strings words = words_of(try_read_file(saved).value_or(""));
  const auto number = [&](int index) { return leading_number<double>(words[index]).value_or(0); };
  return words.size() == 3 ? std::optional(Estimate{number(0), number(1), number(2)})
                           : std::nullopt;
}

bool calibrate_answer(const Setting& setting, const KnownAnswer& answer, const fs::path& saved) {
  const Style style = style_for_output();
  const std::optional<Estimate> earlier = load(saved);
  std::string figures;
  std::string problem;
  try {
    const Estimate ratio = earlier ? *earlier : measure(setting, answer);
    write_file(saved, fmt::format("{} {} {}", ratio.median, ratio.low, ratio.high));
    figures = fmt::format("{:.2f}x ({:.2f} to {:.2f}){}", ratio.median, ratio.low, ratio.high,
                          earlier ? ", from the stopped run" : "");
    problem = problem_with(setting, answer, ratio);
  } catch (const std::runtime_error& error) {
    problem = error.what();
  }
  fmt::print("  {} {:<44} {}{}\n", problem.empty() ? style.good("✓") : style.bad("✗"), answer.name,
             figures, problem.empty() ? "" : "  " + problem);
  std::fflush(stdout);
  return problem.empty();
}

// An answer with a fault in its results has no speed worth knowing.
bool is_worth_timing(const KnownAnswer& answer) {
  const Verdict verdict = answer.expected_on_gpu[0];
  return verdict >= Verdict::too_slow ||
         (answer.role == Role::stub && verdict > Verdict::wrong_answer);
}

}  // namespace

std::string calibration_problem(const Estimate& ratio, bool should_pass, bool is_stub,
                                const SpeedMarks& marks) {
  if (should_pass) {
    return ratio.low >= marks.pass_mark * margin ? "" : "not clearly over the pass mark";
  }
  if (ratio.high * margin > marks.pass_mark) {
    return "not clearly under the pass mark";
  }
  return is_stub && ratio.high >= marks.points_from ? "not under points_from" : "";
}

bool calibrate(const Machine& machine, const std::vector<Exercise>& exercises,
               const GradeOptions& options, bool fresh) {
  Strings flagged;
  Paths saved;
  std::size_t timed = 0;
  for (const Exercise& exercise : exercises) {
    const Model model = resolve_model(exercise.manifest.model, machine, options.device);
    if (model.unavailable.contains(Check::speed)) {
      fmt::print("{}  skipped: {}\n", exercise.id, model.unavailable.at(Check::speed));
      continue;
    }
    ++timed;
    fmt::print("{}  pass mark {:.2f}, points from {:.2f}\n", exercise.id,
               exercise.manifest.speed.pass_mark, exercise.manifest.speed.points_from);
    const Setting setting{machine, model, exercise, options.seed};
    bool separated = true;
    for (const KnownAnswer& answer : known_answers(exercise)) {
      if (is_worth_timing(answer)) {
        saved.push_back(saved_path(setting, answer.file));
        if (fresh) {
          fs::remove(saved.back());
        }
        separated = calibrate_answer(setting, answer, saved.back()) && separated;
      }
    }
    if (!separated) {
      flagged.push_back(exercise.id);
    }
  }
  for (const fs::path& file : saved) {
    fs::remove(file);
  }
  fmt::print("{} timed on {}, {}; flagged: {}\n", count_of(timed, "exercise"), processor_name(),
             count_of(machine.cores().physical, "core"),
             flagged.empty() ? "none" : join(flagged, ", "));
  return flagged.empty();
}

}  // namespace forkjoin
