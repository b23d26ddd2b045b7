// The command `quiz`, for one answer.
#include "quiz/quiz.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/check.hpp"
#include "cli/full/graded_class.hpp"
#include "quiz/quiz_json.hpp"
#include "quiz/text.hpp"
#include "report/activity.hpp"
#include "report/command_name.hpp"
#include "report/layout.hpp"
#include "report/terminal.hpp"
#include "sandbox/process.hpp"
#include "study/progress.hpp"
#include "study/workspace.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

// Unlike resolve_exercise(), it writes nothing to the workspace.
Exercise exercise_to_quiz(Context& context, const QuizArguments& arguments) {
  if (arguments.name.empty() && arguments.file) {
    return exercise_of_file(context, *arguments.file, "quiz");
  }
  const std::string name =
      arguments.name.empty() ? load_current(context.workspace()) : arguments.name;
  if (name.empty()) {
    throw UsageError("name an exercise that you have passed, as in `forkjoin quiz ID`");
  }
  const std::vector<Exercise> chosen = select_exercises(context.exercises(), {name});
  if (chosen.size() != 1) {
    throw UsageError(fmt::format("'{}' is a chapter; name one exercise", name));
  }
  return chosen[0];
}

fs::path file_to_quiz(Context& context, const Exercise& exercise, const QuizArguments& arguments) {
  if (arguments.solution) {
    require_reference(exercise);
    return exercise.reference();
  }
  if (arguments.file) {
    return fs::absolute(given_main_file(exercise, *arguments.file)).lexically_normal();
  }
  const StudentFile own = student_file(context.workspace(), exercise);
  if (!own.note.empty()) {
    fmt::print(stderr, "{}\n\n", wrap("Note: " + own.note, 0));
  }
  return own.file;
}

int list_possible_changes(Context& context, const Exercise& exercise, const fs::path& file,
                          const QuizArguments& arguments) {
  try {
    const Answer answer = read_answer(exercise, file);
    const std::vector<Mutation> mutations =
        list_mutations(context.machine(), exercise, answer, parse_device(arguments.grading.device));
    fmt::print("{}", arguments.json ? to_text(mutations_json(exercise, answer, mutations))
                                    : format_mutations(answer, mutations));
    return 0;
  } catch (const AnswerRefused& refused) {
    throw UsageError(refused.what());
  }
}

// Nothing if the student only presses Enter, or the input has ended.
std::optional<Prediction> read_prediction() {
  while (true) {
    fmt::print("Your prediction (a to f, or Enter to see the answer): ");
    std::fflush(stdout);
    std::string line;
    const bool has_line = static_cast<bool>(std::getline(std::cin, line));
    throw_if_interrupted();
    fmt::print("{}", has_line ? "" : "\n");
    const std::optional<Prediction> prediction = parse_prediction(line);
    if (prediction || trim(line).empty()) {
      return prediction;
    }
  }
}

void ask_on_terminal(const Quiz& quiz, const Style& style) {
  std::size_t right = 0;
  for (std::size_t i = 0; i < quiz.questions.size(); ++i) {
    const QuizQuestion& question = quiz.questions[i];
    fmt::print("\n{}\n{}\n", format_question(question, i + 1, style), format_choices());
    if (const std::optional<Prediction> predicted = read_prediction()) {
      right += is_right_prediction(question, *predicted) ? 1 : 0;
      fmt::print("\n    {}", judge_prediction(question, *predicted, style));
    }
    fmt::print("\n    {}", format_answer(question, quiz, style));
    if (i + 1 < quiz.questions.size()) {
      fmt::print("\nPress Enter for the next question. ");
      std::fflush(stdout);
      std::string ignored;
      std::getline(std::cin, ignored);
      throw_if_interrupted();
    }
  }
  fmt::print("\nYou predicted {} of {}. Nothing is recorded.\n", right, quiz.questions.size());
}

void print_questions_then_answers(const Quiz& quiz, const Style& style) {
  fmt::print("\nFor each change, choose one of these, and say why.\n\n{}", format_choices());
  for (std::size_t i = 0; i < quiz.questions.size(); ++i) {
    fmt::print("\n{}", format_question(quiz.questions[i], i + 1, style));
  }
  fmt::print("\n{}\n", style.strong("Answers"));
  for (std::size_t i = 0; i < quiz.questions.size(); ++i) {
    fmt::print("\n{}{}", pad_line(fmt::format("{}. ", i + 1), 4),
               format_answer(quiz.questions[i], quiz, style));
  }
}

void print_quiz(const Quiz& quiz, std::size_t wanted) {
  const Style style = style_for_output();
  const Result& result = quiz.result;
  if (!is_fit_for_quiz(result)) {
    fmt::print("{}\n{}\n", trim(format_checks(result, style, false)),
               "\n" + wrap(fmt::format("{} A quiz needs an answer that passes `{} check {}`.",
                                       explain_shortfall(quiz), command_name(), result.exercise),
                           0));
    return;
  }
  fmt::print("{}  {}\n", style.strong(result.exercise), printable(display_path(result.file)));
  if (quiz.questions.size() < wanted) {
    fmt::print("\n{}\n", wrap(explain_shortfall(quiz), 0));
  }
  if (quiz.questions.empty()) {
    return;
  }
  if (isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0) {
    ask_on_terminal(quiz, style);
  } else {
    print_questions_then_answers(quiz, style);
  }
  fmt::print("\n{}\n", style.faint(fmt::format("same questions: --seed {}", result.seed)));
}

}  // namespace

int quiz_answer(Context& context, const QuizArguments& arguments) {
  if (arguments.results) {
    return quiz_class(context, arguments);
  }
  const GradeOptions parsed = grade_options(arguments.grading);
  const Exercise exercise = exercise_to_quiz(context, arguments);
  const fs::path file = file_to_quiz(context, exercise, arguments);
  context.prepare_nvcc_for(exercise);
  if (arguments.list) {
    return list_possible_changes(context, exercise, file, arguments);
  }
  const QuizOptions options{.questions = arguments.questions,
                            .seed = parsed.seed,
                            .timing = parsed.timing,
                            .device = parsed.device,
                            .on_progress = [&](const std::string& activity) {
                              show_activity(fmt::format("{}: {} ...", exercise.id, activity));
                            }};
  TimingGate gate;
  const Quiz quiz = make_quiz(context.machine(), exercise, file, options, gate);
  show_activity("");
  if (arguments.json) {
    fmt::print("{}", to_text(quiz_json(quiz)));
  } else {
    print_quiz(quiz, arguments.questions);
  }
  if (!quiz.questions.empty()) {
    return 0;
  }
  return exit_code(quiz.result.verdict) == 1 ? 1 : exit_code(Verdict::inconclusive);
}

}  // namespace forkjoin
