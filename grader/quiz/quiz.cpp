// The answer is graded first. Then mutants are drawn and graded one at a time, with the same seed,
// until there are enough questions or the attempts are used up. A mutant is timed only if it passes
// everything else and its operator can explain that. The work is bounded by counts, not by a clock,
// so that a seed gives the same questions on a faster machine.
#include "quiz/quiz.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iterator>

#include "quiz/selection.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t attempts_per_question = 3;
constexpr std::size_t attempts_for_a_timeout = 3;  // It has used its whole time limit.
constexpr std::size_t attempts_at_harmless_change = 2;

// So that a student cannot do well by always giving the exercise's usual answer.
std::size_t most_alike_answers(std::size_t questions) {
  return (questions / 2) + (questions % 2);
}

// Most quizzes have one harmless change, but a student cannot count on that.
std::size_t harmless_questions_wanted(const Exercise& exercise, const QuizOptions& options) {
  const double expected = 0.3 * static_cast<double>(options.questions);
  return static_cast<std::size_t>(expected +
                                  seeded_fraction(options.seed, "harmless " + exercise.id));
}

class QuizMaker {
 public:
  QuizMaker(const Machine& machine, const Exercise& exercise, const QuizOptions& options,
            TimingGate& gate)
      : machine_(machine),
        exercise_(exercise),
        limited_(exercise),
        options_(options),
        gate_(gate) {}

  Quiz run(const fs::path& file) {
    try {
      quiz_.answer = read_answer(exercise_, file);
    } catch (const AnswerRefused&) {
      quiz_.result = test(exercise_, file);  // It says why.
      return quiz_;
    }
    grade_original();
    quiz_.result.file = file;
    if (is_fit_for_quiz(quiz_.result)) {
      ask_questions();
    }
    return quiz_;
  }

 private:
  // Every grading is of a copy, so that saving the file meanwhile changes nothing.
  fs::path stage(const Answer& answer, const std::string& name) const {
    for (const SourceFile& file : answer.files) {
      write_file(folder_.path() / name / file.name, file.text);
    }
    return folder_.path() / name / answer.files.at(0).name;
  }

  Result test(const Exercise& exercise, const fs::path& file) const {
    const auto lock = gate_.for_testing();
    return grade(machine_, exercise, file,
                 {.seed = options_.seed,
                  .timing = false,
                  .diagnoses = false,
                  .device = options_.device,
                  .hidden_tests = options_.hidden_tests})
        .at(0);
  }

  void time_if_possible(const fs::path& file, Result& result) const {
    if (options_.timing && is_fit_for_timing(result)) {
      options_.on_progress("timing");
      const auto lock = gate_.for_timing();
      add_timing(machine_, exercise_, file, options_.device, true, result);
    }
  }

  void grade_original() {
    options_.on_progress("checking the answer");
    original_file_ = stage(quiz_.answer, "original");
    const auto start = std::chrono::steady_clock::now();
    quiz_.result = test(exercise_, original_file_);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    // A mutant may never end. It gets far more time than the answer needed, and no more.
    constexpr double least_seconds = 10;
    limited_.manifest.time_limit = std::min(exercise_.manifest.time_limit,
                                            std::max(least_seconds, std::ceil(2 * taken.count())));
    if (!options_.is_known_to_pass) {
      quiz_.result = timed_original();
    }
  }

  const Result& timed_original() {
    if (!timed_original_) {
      timed_original_ = quiz_.result;
      time_if_possible(original_file_, *timed_original_);
    }
    return *timed_original_;
  }

  // Whether anything here could show that a change makes the answer more expensive.
  bool can_measure_cost() const {
    const Manifest& manifest = exercise_.manifest;
    return manifest.has(Check::budget) || manifest.has(Check::parallelism) ||
           (manifest.has(Check::speed) && options_.timing);
  }

  std::optional<QuizQuestion> try_mutation(const Mutation& mutation) {
    const fs::path file = stage(make_mutant(quiz_.answer, mutation), "mutant");
    Result changed = test(limited_, file);
    ++quiz_.changes_graded;
    attempts_ += changed.verdict == Verdict::timeout ? attempts_for_a_timeout : 1;
    if (changed.verdict == Verdict::timeout &&
        limited_.manifest.time_limit < exercise_.manifest.time_limit) {
      return std::nullopt;  // `check` would have waited longer.
    }
    const bool may_be_right =
        !mutation.kind.if_costly.empty() || !mutation.kind.if_harmless.empty();
    if (!may_be_right || !is_fit_for_quiz(changed) || !timed_original().speed) {
      return make_question(exercise_, quiz_.answer, mutation, quiz_.result, changed);
    }
    time_if_possible(file, changed);
    return make_question(exercise_, quiz_.answer, mutation, timed_original(), changed);
  }

  std::size_t count_with_answer(Prediction answer) const {
    return std::ranges::count(quiz_.questions, answer, &QuizQuestion::answer);
  }

  void ask_questions() {
    std::vector<Mutation> mutations =
        list_mutations(machine_, exercise_, quiz_.answer, options_.device);
    quiz_.changes_found = mutations.size();
    std::erase_if(mutations, [&](const Mutation& mutation) {
      return mutation.kind.likely == Effect::costly && !can_measure_cost();
    });
    MutationDraw draw(std::move(mutations), exercise_, quiz_.answer, options_.seed);
    std::vector<QuizQuestion>& questions = quiz_.questions;
    const std::size_t harmless = harmless_questions_wanted(exercise_, options_);
    std::size_t harmless_attempts = 0;
    std::vector<QuizQuestion> spares;  // Their answers are too frequent in the quiz already.
    while (questions.size() < options_.questions &&
           attempts_ < attempts_per_question * (options_.questions + 1)) {
      const std::size_t still_right = count_with_answer(Prediction::still_right);
      const bool wants_harmless =
          (harmless_attempts < attempts_at_harmless_change * harmless && still_right < harmless) ||
          (!spares.empty() && still_right == 0 && harmless_attempts == 0);
      harmless_attempts += wants_harmless ? 1 : 0;
      const std::optional<Mutation> mutation = draw.next(wants_harmless);
      if (!mutation) {
        break;
      }
      options_.on_progress(
          fmt::format("preparing question {} of {}", questions.size() + 1, options_.questions));
      if (std::optional<QuizQuestion> question = try_mutation(*mutation)) {
        draw.accept(*mutation);
        const bool is_frequent =
            count_with_answer(question->answer) >= most_alike_answers(options_.questions);
        (is_frequent ? spares : questions).push_back(std::move(*question));
      }
    }
    spares.resize(std::min(spares.size(), options_.questions - questions.size()));
    std::ranges::move(spares, std::back_inserter(questions));
    // In the file's order, which says nothing about the answers.
    std::ranges::stable_sort(questions, {}, [](const QuizQuestion& question) {
      return std::pair(question.file, question.lines.at(0).line);
    });
  }

  const Machine& machine_;
  const Exercise& exercise_;
  Exercise limited_;  // With the mutants' time limit.
  const QuizOptions& options_;
  TimingGate& gate_;
  TemporaryFolder folder_;
  fs::path original_file_;
  std::optional<Result> timed_original_;
  std::size_t attempts_ = 0;
  Quiz quiz_;
};

}  // namespace

std::shared_lock<std::shared_mutex> TimingGate::for_testing() {
  const std::scoped_lock turn(queue_);
  return std::shared_lock(machine_);
}

std::unique_lock<std::shared_mutex> TimingGate::for_timing() {
  const std::scoped_lock turn(queue_);
  return std::unique_lock(machine_);
}

Quiz make_quiz(const Machine& machine, const Exercise& exercise, const fs::path& file,
               const QuizOptions& options, TimingGate& gate) {
  return QuizMaker(machine, exercise, options, gate).run(file);
}

std::vector<Mutation> list_mutations(const Machine& machine, const Exercise& exercise,
                                     const Answer& answer, DeviceChoice device) {
  const Model model = resolve_model(exercise.manifest, machine, device);
  return find_mutations(exercise, answer, find_active_branches(machine, model, exercise, answer));
}

}  // namespace forkjoin
