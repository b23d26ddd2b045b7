// A failed check is a fact about the mutant, and the original passed the same check with the same
// seed. A pass is weaker: the tests may have missed a fault. It counts only if the operator has an
// argument that the change is harmless, and the check that could refute that argument has run. A
// change of speed counts only if the two confidence intervals are a clear margin apart.
#include "quiz/question.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace forkjoin {
namespace {

// Nothing for a verdict that says nothing about how the program behaves.
std::optional<Prediction> prediction_for(Verdict verdict) {
  switch (verdict) {
    case Verdict::race:
      return Prediction::race;
    case Verdict::memory_error:
    case Verdict::crash:
      return Prediction::crash;
    case Verdict::deadlock:
    case Verdict::timeout:
      return Prediction::hang;
    case Verdict::wrong_answer:
      return Prediction::wrong_result;
    case Verdict::not_parallel:
    case Verdict::over_budget:
    case Verdict::too_slow:
      return Prediction::costly;
    default:
      return std::nullopt;
  }
}

bool check_has_passed(const Result& result, Check check) {
  const auto found = std::ranges::find(result.checks, check, &CheckResult::check);
  return found != result.checks.end() && found->status == Status::passed;
}

bool has_speed_check(const Result& result) {
  return std::ranges::count(result.checks, Check::speed, &CheckResult::check) > 0;
}

std::string lesson_of_operator(const Exercise& exercise, const MutationOperator& kind) {
  std::string anchor(after(kind.lesson, "#"));
  fs::path page = lesson_page(exercise.root / "chapters" / before(kind.lesson, "#"), anchor);
  // A handout has only some of the chapters, and a private course may have none.
  if (anchor.empty() || !fs::exists(page)) {
    anchor = exercise.manifest.lesson;
    page = exercise.lesson();
  }
  return fs::exists(page) ? page.lexically_relative(exercise.root).string() +
                                (anchor.empty() ? "" : "#" + anchor)
                          : "";
}

// Returns false if no check that may be shown has the result's verdict.
bool describe_failure(const Result& original, const Result& changed, QuizQuestion& question) {
  const auto check = std::ranges::find(changed.checks, changed.verdict, &CheckResult::verdict);
  if (check == changed.checks.end() || check->hidden || check->findings.empty() ||
      !check_has_passed(original, check->check)) {
    return false;
  }
  question.finding = check->findings[0];
  question.finding->advice.clear();  // It is for a student who has made the mistake.
  question.evidence =
      fmt::format("The check `{}` fails. The unchanged answer passes it.", name_of(check->check));
  for (const CheckResult& other : changed.checks) {
    for (const Finding& finding : other.findings) {
      const std::optional<Prediction> seen = prediction_for(finding.verdict);
      if (seen && seen != question.answer && !other.hidden) {
        question.also_seen.insert(*seen);
      }
    }
  }
  return true;
}

std::string describe_passed_checks(const Result& changed) {
  Strings passed;
  for (const CheckResult& check : changed.checks) {
    if (check.status == Status::passed && info_of(check.check).scope != Scope::gate &&
        check.check != Check::speed) {
      const bool has_count = check.check == Check::tests || check.check == Check::schedules;
      passed.push_back(
          fmt::format("`{}`{}", name_of(check.check), has_count ? " (" + check.summary + ")" : ""));
    }
  }
  return fmt::format("It passes {}.", listed_in_words(passed));
}

// The two are timed against the same program, so their ratios compare them with each other.
bool is_clearly_slower(const Result& original, const Result& changed) {
  return original.speed && changed.speed &&
         original.speed->comparison.ratio.low >=
             least_slowdown * changed.speed->comparison.ratio.high;
}

std::string describe_time(const Result& changed, double ratio) {
  const std::string factor = fmt::format("{:.{}f}", ratio, ratio < 10 ? 1 : 0);
  if (changed.speed->is_estimated()) {
    return fmt::format(
        " By the simulator's estimate for the {}, it takes {} times as long as "
        "the unchanged answer.",
        changed.speed->card, factor);
  }
  return fmt::format(" It took {} times as long as the unchanged answer ({}).", factor,
                     changed.machine);
}

// For a mutant that no check but that of speed objects to. Returns false if that settles nothing.
bool describe_survivor(const MutationOperator& kind, const Result& original, const Result& changed,
                       QuizQuestion& question) {
  const bool lost_a_check = std::ranges::any_of(original.checks, [&](const CheckResult& check) {
    return check.check != Check::speed && check.status == Status::passed &&
           !check_has_passed(changed, check.check);
  });
  if (lost_a_check) {
    return false;
  }
  question.evidence = describe_passed_checks(changed);
  if (original.speed && changed.speed) {
    question.time_ratio =
        original.speed->comparison.ratio.median / changed.speed->comparison.ratio.median;
    question.evidence += describe_time(changed, *question.time_ratio);
  }
  if (changed.verdict == Verdict::inconclusive) {
    question.verdict.reset();
  }
  if (is_clearly_slower(original, changed)) {
    question.answer = Prediction::costly;
    return true;
  }
  // Between this and `least_slowdown`, the mutant is neither as fast nor clearly slower.
  constexpr double same_speed = 1.25;
  const double ratio = question.time_ratio.value_or(1);
  if (changed.verdict == Verdict::too_slow || ratio > same_speed ||
      (changed.speed && changed.verdict == Verdict::inconclusive)) {
    return false;
  }
  constexpr double usual_noise = 1.05;
  question.may_be_slower = !question.time_ratio || ratio > usual_noise;
  if (!question.time_ratio) {
    question.evidence +=
        has_speed_check(changed) ? " Its speed was not measured." : " This exercise is not timed.";
  }
  question.evidence += " The checks try only some inputs, so they are not a proof.";
  return check_has_passed(changed, kind.evidence);
}

}  // namespace

const std::vector<PredictionInfo>& all_predictions() {
  static const std::vector<PredictionInfo> table = {
      {Prediction::still_right, 'a', "still-right", "It is still right."},
      {Prediction::costly, 'b', "costly",
       "It is right, but slower, more expensive or not parallel."},
      {Prediction::wrong_result, 'c', "wrong-result", "It gives a wrong result."},
      {Prediction::race, 'd', "race", "It has a data race."},
      {Prediction::hang, 'e', "hang", "It deadlocks, or does not end."},
      {Prediction::crash, 'f', "crash", "It crashes, or has a memory error or an overflow."}};
  return table;
}

const PredictionInfo& info_of(Prediction prediction) {
  return all_predictions().at(static_cast<std::size_t>(prediction));
}

bool is_fit_for_quiz(const Result& result) {
  return check_has_passed(result, Check::tests) &&
         std::ranges::all_of(result.checks, [&](const CheckResult& check) {
           const bool is_needed = check.check == result.deciding_check;
           return check.status != Status::failed &&
                  (check.status == Status::passed || check.check == Check::speed ||
                   (check.verdict == Verdict::passed && !is_needed));
         });
}

std::optional<QuizQuestion> make_question(const Exercise& exercise, const Answer& answer,
                                          const Mutation& mutation, const Result& original,
                                          const Result& changed) {
  QuizQuestion question{.kind = std::string(mutation.kind.name),
                        .text = mutation.question(),
                        .file = answer.files.at(mutation.file).name,
                        .lines = changed_lines(answer, mutation),
                        .verdict = changed.verdict,
                        .lesson = lesson_of_operator(exercise, mutation.kind)};
  bool is_settled = false;
  if (is_fit_for_quiz(changed) || changed.verdict == Verdict::too_slow) {
    is_settled = describe_survivor(mutation.kind, original, changed, question);
  } else if (const std::optional<Prediction> prediction = prediction_for(changed.verdict)) {
    question.answer = *prediction;
    is_settled = describe_failure(original, changed, question);
  }
  Effect effect = question.answer == Prediction::costly ? Effect::costly : Effect::wrong;
  effect = question.answer == Prediction::still_right ? Effect::harmless : effect;
  question.why = mutation.kind.explanation(effect);
  return is_settled && !question.why.empty() ? std::optional(question) : std::nullopt;
}

}  // namespace forkjoin
