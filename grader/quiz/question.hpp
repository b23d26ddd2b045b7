// A question about one mutation, and the rules by which its answer follows from a grading.
#pragma once

#include "grading/result.hpp"
#include "quiz/mutation.hpp"

namespace forkjoin {

// The choices of every question, in the order in which they are offered.
enum class Prediction : std::uint8_t { still_right, costly, wrong_result, race, hang, crash };

struct PredictionInfo {
  Prediction prediction;
  char letter;
  const char* name;  // In JSON.
  const char* text;
};

const std::vector<PredictionInfo>& all_predictions();
const PredictionInfo& info_of(Prediction prediction);

// A changed answer counts as slower only if it certainly takes this many times as long.
constexpr double least_slowdown = 1.5;

struct QuizQuestion {
  std::string kind;  // The operator's name.
  std::string text;
  std::string file;
  std::vector<ChangedLine> lines;

  Prediction answer = Prediction::still_right;
  std::set<Prediction> also_seen;  // Such as the wrong result that a race caused.
  std::optional<Verdict> verdict;  // Nothing if it would take a timing that was not made.
  std::optional<Finding> finding;
  std::string evidence;              // Which check found it, or which checks passed, in sentences.
  std::optional<double> time_ratio;  // The changed answer's time over the original's.
  bool may_be_slower = false;        // It is still right, and no timing shows that it is as fast.
  std::string why;
  std::string lesson;  // A page and an anchor, from the course's folder. May be empty.
};

// Whether every check passed that could run, apart from a timing that gave no result.
bool is_fit_for_quiz(const Result& result);

// Nothing unless the results settle what the change does. `original` is that of the answer itself.
std::optional<QuizQuestion> make_question(const Exercise& exercise, const Answer& answer,
                                          const Mutation& mutation, const Result& original,
                                          const Result& changed);

}  // namespace forkjoin
