// The command `quiz`, for a student and for a class.
#include "report/json_reader.hpp"
#include "tests/end_to_end/classroom_fixture.hpp"
#include "tests/end_to_end/terminal.hpp"

namespace forkjoin {
namespace {

// The only change that gives a question removes count_down().
const std::string answer_with_a_latch = R"(#include <latch>
#include "errand.hpp"
int errand(int x) {
  std::latch done(1);
  done.count_down();
  done.wait();
  return x << 1;
}
)";

TEST(QuizCommand, TheAnswerIsWhatCheckSaysOfTheChangedFileAndNothingIsWritten) {
  const CliFixture cli;
  cli.forkjoin({"start", "errand"});
  const fs::path file = cli.write("work/errand/errand.cpp", answer_with_a_latch);
  const std::string progress = read_file(cli.folder() / "work/progress.json");

  const Outcome outcome = cli.forkjoin({"quiz", "--questions", "1", "--seed", "3", "--json"});
  ASSERT_EQ(outcome.code, 0) << outcome.output << outcome.errors;
  EXPECT_EQ(read_file(file), answer_with_a_latch);
  EXPECT_EQ(read_file(cli.folder() / "work/progress.json"), progress);

  const Json question = parse_json(outcome.output).at("questions").at(0);
  const Json& line = question.at("lines").at(0);
  EXPECT_EQ(question.at("kind"), "remove-semaphore-call");
  EXPECT_EQ(line.at("line"), 5);
  const std::string changed = replace_all(answer_with_a_latch, line.at("before").get<std::string>(),
                                          line.at("after").get<std::string>());
  const Json checked = CliFixture().grade("errand", changed, {"--seed", "3"});
  EXPECT_VERDICT(checked, "deadlock");
  EXPECT_EQ(question.at("verdict"), "deadlock");
  EXPECT_EQ(question.at("finding").at("line"), 6);
}

TEST(QuizCommand, ATerminalShowsTheAnswerOnlyAfterThePrediction) {
  const CliFixture cli;
  cli.write("errand.cpp", "#include \"errand.hpp\"\nint errand(int x) { return x + x; }\n");
  Terminal terminal(cli.command({"quiz", "--file", "errand.cpp", "--questions", "1"}));

  terminal.type("what\nC\n");
  EXPECT_EQ(terminal.finish(), 0);
  const std::string_view second_prompt =
      after(after(terminal.transcript(), "Your prediction"), "Your prediction");
  EXPECT_FALSE(contains(before(terminal.transcript(), "Your prediction"), "wrong-answer"));
  EXPECT_CONTAINS(second_prompt, "wrong-answer");
  EXPECT_CONTAINS(terminal.transcript(), "You predicted 1 of 1");
}

TEST(QuizCommand, AnAnswerThatDoesNotPassGetsNoQuestions) {
  const CliFixture cli;
  cli.write("errand.cpp", "#include \"errand.hpp\"\nint errand(int x) { return x + 1; }\n");
  const Outcome outcome = cli.forkjoin({"quiz", "errand", "--file", "errand.cpp"});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_CONTAINS(outcome.output, "does not pass");
  EXPECT_FALSE(contains(outcome.output, "What happens"));
}

TEST(QuizCommand, BadInputIsNamed) {
  const CliFixture cli;
  expect_refusal(cli.forkjoin({"quiz"}), "name an exercise");
  expect_refusal(cli.forkjoin({"quiz", "erand"}), "'errand'");
  expect_refusal(cli.forkjoin({"quiz", "errand", "--questions", "0"}), "--questions");
  expect_refusal(cli.forkjoin({"quiz", "--student", "ana"}), "--class");
  expect_refusal(cli.forkjoin({"quiz", "--class", "nowhere"}), "has no results.json");
}

class ClassQuizzes : public ClassroomFixture {};

TEST_F(ClassQuizzes, APassingStudentGetsASheetOnceAndNoMarkChanges) {
  assign(untimed);
  hand_in("ana", right);
  hand_in("ben", wrong);
  grade();
  const std::string results = output("out/results.json");
  const Strings quiz = {"quiz", "--class", "out", "--questions", "1"};

  const Outcome first = cli.forkjoin(quiz);
  ASSERT_EQ(first.code, 0) << first.output << first.errors;
  EXPECT_CONTAINS(first.output, "ben has no sheet. No answer has passed.");
  const std::string sheet = output("out/quiz/sheets/ana.html");
  EXPECT_CONTAINS(sheet, "What happens if");
  EXPECT_CONTAINS(output("out/quiz/keys.html"), "The verdict is");
  EXPECT_FALSE(fs::exists(cli.folder() / "out/quiz/sheets/ben.html"));
  EXPECT_EQ(output("out/results.json"), results);

  fs::remove_all(cli.folder() / "out/quiz");
  const Outcome second = cli.forkjoin(quiz);
  EXPECT_CONTAINS(first.errors, "students: ");
  EXPECT_EQ(second.errors, "");
  EXPECT_EQ(output("out/quiz/sheets/ana.html"), sheet);

  expect_refusal(cli.forkjoin(quiz + Strings{"--student", "anna"}), "'ana'");
  expect_refusal(cli.forkjoin(quiz + Strings{"errand"}), "no results for 'errand'");
  fs::remove(cli.folder() / "hw.yaml");
  expect_refusal(cli.forkjoin(quiz), "--assignment");
}

}  // namespace
}  // namespace forkjoin
