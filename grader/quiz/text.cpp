#include "quiz/text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/layout.hpp"
#include "report/terminal.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

std::string quiz_paragraph(std::string_view text) {
  return "    " + wrap(printable(text), 4) + "\n";
}

}  // namespace

std::string describe_changed_lines(const std::vector<ChangedLine>& lines) {
  Strings numbers;
  for (const ChangedLine& changed : lines) {
    numbers.push_back(std::to_string(changed.line));
  }
  if (lines.size() > 2 && std::cmp_equal(lines.back().line - lines[0].line + 1, lines.size())) {
    return fmt::format("lines {} to {}", numbers[0], numbers.back());
  }
  return (lines.size() == 1 ? "line " : "lines ") + listed_in_words(numbers);
}

std::size_t common_indentation(const std::vector<ChangedLine>& lines) {
  std::size_t least = std::string::npos;
  for (const ChangedLine& changed : lines) {
    least = std::min(
        {least, changed.before.find_first_not_of(" \t"), changed.after.find_first_not_of(" \t")});
  }
  return least == std::string::npos ? 0 : least;
}

std::string describe_answer(const QuizQuestion& question) {
  const PredictionInfo& answer = info_of(question.answer);
  std::string text = fmt::format("({}) {}", answer.letter, answer.text);
  if (question.verdict) {
    text += fmt::format(" The verdict is `{}`.", name_of(*question.verdict));
  }
  Strings others;
  for (const Prediction seen : question.also_seen) {
    others.push_back(fmt::format("({})", info_of(seen).letter));
  }
  if (question.may_be_slower) {
    return text + " The checks do not rule out that it is slower, so (b) counts too.";
  }
  return others.empty() ? text : text + " The grader also saw " + listed_in_words(others) + ".";
}

std::string format_choices() {
  std::string text;
  for (const PredictionInfo& choice : all_predictions()) {
    text += fmt::format("  ({}) {}\n", choice.letter, choice.text);
  }
  return text;
}

std::string format_question(const QuizQuestion& question, std::size_t number, const Style& style) {
  const std::string label = pad_line(fmt::format("{}. ", number), 4);
  std::string text = style.strong(label + wrap(printable(question.text), 4)) + "\n\n";
  text += fmt::format("      {}, {}\n", printable_name(question.file),
                      describe_changed_lines(question.lines));
  const std::size_t indentation = common_indentation(question.lines);
  const auto row = [&](char sign, int line, const std::string& code) {
    return fmt::format("      {} {:>3}  {}", sign, line,
                       printable(code.substr(std::min(indentation, code.size()))));
  };
  for (const ChangedLine& changed : question.lines) {
    text += style.bad(row('-', changed.line, changed.before)) + "\n";
  }
  for (const ChangedLine& changed : question.lines) {
    text += changed.after.empty() ? "" : style.good(row('+', changed.line, changed.after)) + "\n";
  }
  return text;
}

std::string format_answer(const QuizQuestion& question, const Quiz& quiz, const Style& style) {
  std::string text = style.strong(wrap(describe_answer(question), 4)) + "\n\n";
  text += quiz_paragraph(question.why) + "\n" + quiz_paragraph(question.evidence);
  if (question.finding) {
    text += format_finding(*question.finding, quiz.answer.files.at(0).name, false, style);
  }
  return question.lesson.empty() ? text : text + "\n    Lesson: " + question.lesson + "\n";
}

bool is_right_prediction(const QuizQuestion& question, Prediction predicted) {
  return predicted == question.answer || question.also_seen.contains(predicted) ||
         (predicted == Prediction::costly && question.may_be_slower);
}

std::string judge_prediction(const QuizQuestion& question, Prediction predicted,
                             const Style& style) {
  if (!is_right_prediction(question, predicted)) {
    return style.bad("That is not what the grader found.");
  }
  return style.good("Right.");
}

std::optional<Prediction> parse_prediction(std::string_view typed) {
  const std::string word = lower_case(trim(typed));
  for (const PredictionInfo& choice : all_predictions()) {
    const std::string letter(1, choice.letter);
    if (word == letter || word == "(" + letter + ")" || word == letter + ")" ||
        word == choice.name) {
      return choice.prediction;
    }
  }
  return std::nullopt;
}

std::string explain_shortfall(const Quiz& quiz) {
  if (exit_code(quiz.result.verdict) == 1) {
    return fmt::format("The answer does not pass: its verdict is `{}`.",
                       name_of(quiz.result.verdict));
  }
  if (!is_fit_for_quiz(quiz.result)) {
    return fmt::format("The grader cannot tell whether the answer passes: {}.",
                       reason_for(quiz.result));
  }
  if (quiz.changes_graded == 0) {
    return "The code has nothing that the quiz can change.";
  }
  return fmt::format("Of {} that {} graded, {} gave a clear answer.",
                     count_of(quiz.changes_graded, "change"),
                     quiz.changes_graded == 1 ? "was" : "were",
                     quiz.questions.empty() ? "none" : std::to_string(quiz.questions.size()));
}

std::string format_mutations(const Answer& answer, const std::vector<Mutation>& mutations) {
  std::string text;
  for (const Mutation& mutation : mutations) {
    text += printable(fmt::format("{}:{}: {}: {}\n", answer.files.at(mutation.file).name,
                                  mutation.line, mutation.kind.name, mutation.question()));
  }
  return text + count_of(mutations.size(), "change") + "\n";
}

}  // namespace forkjoin
