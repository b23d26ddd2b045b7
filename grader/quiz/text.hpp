// A quiz for the terminal.
#pragma once

#include "quiz/quiz.hpp"
#include "report/style.hpp"

namespace forkjoin {

// "line 12", or "lines 12 and 15".
std::string describe_changed_lines(const std::vector<ChangedLine>& lines);

// The columns of white space that all the lines start with, before and after the change.
std::size_t common_indentation(const std::vector<ChangedLine>& lines);

// Such as "(d) It has a data race. The verdict is race."
std::string describe_answer(const QuizQuestion& question);

std::string format_choices();
std::string format_question(const QuizQuestion& question, std::size_t number, const Style& style);
std::string format_answer(const QuizQuestion& question, const Quiz& quiz, const Style& style);

// What a student is told of their prediction.
std::string judge_prediction(const QuizQuestion& question, Prediction predicted,
                             const Style& style);
bool is_right_prediction(const QuizQuestion& question, Prediction predicted);

// A letter in either case, or a name from JSON. Nothing for anything else.
std::optional<Prediction> parse_prediction(std::string_view typed);

// Why there are fewer questions than were wanted, as a sentence.
std::string explain_shortfall(const Quiz& quiz);

std::string format_mutations(const Answer& answer, const std::vector<Mutation>& mutations);

}  // namespace forkjoin
