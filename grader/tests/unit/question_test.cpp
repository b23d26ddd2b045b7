// Which gradings of a mutant become questions, and what the sheets show of them.
#include "quiz/question.hpp"

#include "grading/score.hpp"
#include "quiz/sheet.hpp"
#include "quiz/text.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

class QuizQuestions : public testing::Test {
 protected:
  // Every check has passed, apart from those that are given.
  Result graded(const std::vector<CheckResult>& others = {}, double speed = 0) const {
    Result result{.exercise = exercise.id};
    for (const Check check : {Check::build, Check::tests, Check::races, Check::speed}) {
      const auto other = std::ranges::find(others, check, &CheckResult::check);
      result.checks.push_back(other == others.end() ? concluded(check, {}) : *other);
    }
    if (speed > 0) {
      result.speed = Speed{.comparison = {.ratio = {speed, 0.95 * speed, 1.05 * speed}}};
    }
    compute_verdict_and_score(result, exercise.manifest);
    return result;
  }

  static CheckResult failing(Check check, Verdict verdict) {
    return concluded(check, {{.verdict = verdict, .message = "<what was found>"}});
  }

  std::optional<QuizQuestion> ask(const Result& changed, double original_speed = 0) const {
    return make_question(exercise, answer, mutation, graded({}, original_speed), changed);
  }

  Exercise exercise{.id = "sample", .manifest = {.points = {{Check::tests, 5}}}};
  Answer answer = single_file_answer("sample.cpp", "g(); // </span><script>\n");
  Mutation mutation{.kind = {.if_wrong = "Wrong.",
                             .if_costly = "Costly.",
                             .if_harmless = "Harmless.",
                             .evidence = Check::races},
                    .change = "`g<b>` is removed",
                    .line = 1,
                    .edits = {{0, 4, ""}}};
};

TEST_F(QuizQuestions, AFaultIsTheAnswerAndItsSymptomsCountToo) {
  const QuizQuestion question = ask(graded({failing(Check::tests, Verdict::wrong_answer),
                                            failing(Check::races, Verdict::race)}))
                                    .value();
  EXPECT_EQ(question.answer, Prediction::race);
  EXPECT_EQ(question.why, "Wrong.");
  EXPECT_TRUE(is_right_prediction(question, Prediction::wrong_result));
  EXPECT_FALSE(is_right_prediction(question, Prediction::still_right));
  EXPECT_FALSE(is_right_prediction(question, Prediction::costly));
}

TEST_F(QuizQuestions, WhatIsNotSettledIsDiscarded) {
  CheckResult hidden = failing(Check::tests, Verdict::wrong_answer);
  hidden.hidden = true;
  for (const CheckResult& check :
       {failing(Check::build, Verdict::compile_error), failing(Check::build, Verdict::grader_error),
        inconclusive(Check::races, "no detector"), skipped(Check::races, "no detector"), hidden}) {
    EXPECT_FALSE(ask(graded({check}))) << name_of(check.verdict);
  }
}

TEST_F(QuizQuestions, PassingIsNotEnoughWithoutAnArgumentAndItsCheck) {
  const QuizQuestion question = ask(graded()).value();
  EXPECT_EQ(question.answer, Prediction::still_right);
  EXPECT_CONTAINS(question.evidence, "`races`");
  EXPECT_CONTAINS(question.evidence, "speed was not measured");

  mutation.kind.evidence = Check::schedules;
  EXPECT_FALSE(ask(graded()));
  mutation.kind.evidence = Check::races;
  mutation.kind.if_harmless = "";
  EXPECT_FALSE(ask(graded()));
}

TEST_F(QuizQuestions, AChangeOfSpeedNeedsAClearMargin) {
  const QuizQuestion slower = ask(graded({}, 0.25), 1).value();
  EXPECT_EQ(slower.answer, Prediction::costly);
  EXPECT_EQ(slower.time_ratio, 4);
  EXPECT_FALSE(ask(graded({}, 0.65), 1));
  EXPECT_FALSE(ask(graded({failing(Check::speed, Verdict::too_slow)}, 0.95), 1));
  EXPECT_EQ(ask(graded({}, 0.95), 1).value().answer, Prediction::still_right);
}

TEST_F(QuizQuestions, TheSheetHasNoAnswerAndTextStaysText) {
  const Quiz quiz{.answer = answer,
                  .result = graded(),
                  .questions = {ask(graded({failing(Check::races, Verdict::race)})).value()}};
  const OralCheck check{.assignment = "<hw>", .student = "<i>Ana", .quizzes = {quiz}};
  const std::string sheet = question_sheet_html(check);
  const std::string key = answer_key_html(check);
  EXPECT_CONTAINS(key, "&lt;what was found&gt;");
  EXPECT_CONTAINS(sheet, "&lt;script&gt;");
  for (const char* secret : {"what was found", "Wrong.", "verdict"}) {
    EXPECT_FALSE(contains(sheet, secret)) << secret;
  }
  for (const char* markup : {"<script", "<i>", "<hw>", "g<b>"}) {
    EXPECT_FALSE(contains(sheet + key, markup)) << markup;
  }
}

TEST(QuizPredictions, ALetterMayBeTypedInSeveralWays) {
  for (const char* typed : {"d", " D ", "(d)", "d)", "race"}) {
    EXPECT_EQ(parse_prediction(typed), Prediction::race) << typed;
  }
  EXPECT_FALSE(parse_prediction("dunno"));
}

}  // namespace
}  // namespace forkjoin
