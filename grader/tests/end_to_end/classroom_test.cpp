// `grade`, as an instructor runs it through a semester.
#include "backends/models.hpp"
#include "classroom/marking.hpp"
#include "support/error.hpp"
#include "tests/end_to_end/classroom_fixture.hpp"

namespace forkjoin {
namespace {

using Classroom = ClassroomFixture;

TEST_F(Classroom, WritesEveryReportAndEscapesNames) {
  hand_in("=1+1", right);
  hand_in("<b>x", "std::puts(\"::error::<script>\\x1b\\xff\");" + wrong);
  cli.write("class/<b>x/test.cpp", "TEST(Product, Easy) {}");
  cli.write("class/absent/essay.txt", "");
  cli.write(
      "class/copier/product.cpp",
      "// Mine.\n" + read_file(fixture_course() / "solutions/01-fixtures/product/product.cpp"));
  cli.write("class/refused.zip", "no zip");
  assign(untimed);
  cli.environment = {"GITHUB_STEP_SUMMARY=" + cli.write("summary.md", "").string()};
  const Outcome outcome = grade({"--junit", "junit.xml", "--github"});

  EXPECT_EQ(totals(), "<b>x=0 '=1+1=10 absent=0 copier=10 refused= ");
  EXPECT_CONTAINS(outcome.output, "copier handed in our reference");
  EXPECT_TRUE(outcome.output.starts_with("::stop-commands::"));
  EXPECT_CONTAINS(output("out/regrade.csv"), "refused,refused,product");
  EXPECT_CONTAINS(output("out/canvas.csv"), "copier,copier,,10");
  EXPECT_CONTAINS(output("out/moodle.csv"), "Participant copier,copier,10,10");
  EXPECT_CONTAINS(output("out/sources/product/students/copier/product.cpp"), "// Mine.");
  for (const char* name : {"out/report.html", "junit.xml", "summary.md"}) {
    EXPECT_FALSE(contains(output(name), "<b>x") || contains(output(name), "<script>")) << name;
    EXPECT_CONTAINS(output(name), "copier");
  }
  const Json results = Json::parse(output("out/results.json"));
  for (const Json& student : results.at("students")) {
    EXPECT_EQ(student.at("results").at(0).at("seed"), results.at("seed"));
  }
  EXPECT_TRUE(fs::is_empty(cli.folder() / "tmp"));
}

TEST_F(Classroom, ARerunGradesOnlyWhatChangedAndKeepsOverrides) {
  cli.write("class/ana_LATE_1_11_product.cpp", product_answer(right));
  cli.write("class/bo_2_12_product.cpp", product_answer(wrong));
  assign(untimed, "late_penalty: 25%\noverrides: [{student: bo, score: 3, reason: Good try.}]\n");
  grade();
  EXPECT_EQ(totals(), "1=7.5 2=3 ");
  EXPECT_CONTAINS(output("out/feedback/2.txt"), "Good try.");

  assign("speed: false, points: 20", "late_penalty: 25%\n");
  EXPECT_CONTAINS(grade().errors, "Graded 0 files");
  EXPECT_EQ(totals(), "1=15 2=0 ");

  cli.write("class/bo_2_13_product-1.cpp", product_answer(right));
  const Outcome again = grade({"--student", "bo"});
  EXPECT_CONTAINS(again.errors, "Graded 1 file;");
  EXPECT_CONTAINS(again.output, "bo (2), product: wrong-answer 0/20 -> passed 20/20");
}

TEST_F(Classroom, AKilledRunResumes) {
  hand_in("ana", right);
  hand_in("bo", wrong);
  assign(untimed);
  // Until the first result is stored.
  const Command plain = cli.command(grading("out") + Strings{"--jobs", "1"});
  Command killed = plain;
  killed.arguments = Strings{"/bin/sh", "-c",
                             "\"$@\" & until [ -e out/state/results/ana/product.json ]; do "
                             "kill -0 $! || exit 1; sleep 0.01; done; kill -KILL $!",
                             "sh"} +
                     plain.arguments;
  ASSERT_TRUE(run(killed).succeeded());
  EXPECT_FALSE(contains(grade().errors, "Graded 2 files"));
  EXPECT_EQ(totals(), "ana=10 bo=0 ");
}

TEST_F(Classroom, ShardsMergeAndALostShardIsUnassessed) {
  hand_in("ana", right);
  hand_in("bo", wrong);
  assign(untimed);
  grade({"--shard", "1/2"}, "first");
  grade({"--merge", "first"}, "out", 3);
  EXPECT_EQ(totals(), "ana=10 bo= ");
  grade({"--shard", "2/2"}, "second");
  grade({"--merge", "second"});
  EXPECT_EQ(totals(), "ana=10 bo=0 ");
  EXPECT_CONTAINS(grade({"--merge", "second", "--seed", "1000001"}, "out", 2).errors, "seed");
  grade({"--shard", "3/2"}, "out", 2);
}

TEST_F(Classroom, AnotherMachinesRunFillsInUnassessedPoints) {
  hand_in("ana", right);
  assign("points: 10");
  grade({"--no-timing"});
  EXPECT_EQ(totals(), "ana= ");
  EXPECT_CONTAINS(output("out/regrade.csv"), "ana,ana,product,passed,6,");

  // A stored timing, so that this test does not depend on one.
  fs::copy(cli.folder() / "out", cli.folder() / "timed", fs::copy_options::recursive);
  Json record = Json::parse(output("timed/state/results/ana/product.json"));
  record["result"]["checks"].back() = {
      {"name", "speed"}, {"status", "passed"}, {"findings", Json::array()}};
  cli.write("timed/state/results/ana/product.json", record.dump());
  grade({"--merge", "timed"});
  EXPECT_EQ(totals(), "ana=10 ");
}

TEST_F(Classroom, AShortenedReasonForARegradeKeepsItsBrackets) {
  hand_in("ana", right);
  assign("points: 10");
  grade({"--no-timing"});
  const fs::path stored = "out/state/results/ana/product.json";
  cli.write(stored, replace_all(output(stored), "--no-timing", "timed on a GPU only: none here"));
  EXPECT_CONTAINS(grade({"--no-timing"}).output, "speed was skipped (timed on a GPU only) (ana)");
}

TEST_F(Classroom, HiddenTestsCountAndStayHidden) {
  const std::string tests = R"(#include <forkjoin/test.hpp>
#include "product.hpp"
TEST(Secret, SecretCase) {
  const float a = 77123;
  float c = 0;
  forkjoin::input("a", a);
  product(&a, &a, &c, 1);
  ASSERT_SAME(c, EXPECTED) << "Secret advice.";
})";
  hand_in("ana", "if (*a > 100) { std::printf(\"%.0f\", *a); std::abort(); }" + right);
  hand_in("bo", right);
  assign(untimed + ", hidden_tests: hidden.cpp");
  cli.write("hidden.cpp", replace_all(tests, "EXPECTED", "a * a"));
  grade({"--junit", "junit.xml"});
  EXPECT_EQ(totals(), "ana=0 bo=10 ");
  EXPECT_CONTAINS(output("out/feedback/ana.txt"), "a hidden test");
  EXPECT_CONTAINS(output("out/results.json"), "77123");
  for (const char* name : {"out/feedback/ana.txt", "out/moodle.csv", "junit.xml"}) {
    EXPECT_FALSE(contains(lower_case(output(name)), "secret") || contains(output(name), "77123"));
  }
  cli.write("hidden.cpp", replace_all(tests, "EXPECTED", "a"));
  EXPECT_CONTAINS(grade({}, "out", 2).errors, "the reference does not pass the hidden tests");
}

TEST_F(Classroom, AHiddenTestRunsOrIsRefused) {
  const std::string head = "#include <forkjoin/test.hpp>\n#include \"product.hpp\"\n";
  hand_in("ana", right);
  assign(untimed + ", hidden_tests: hidden.cpp");
  cli.write("hidden.cpp", head + "TEST(Secret, Case) {}\nTEST( Budget , Case) {}\n");
  EXPECT_CONTAINS(grade({}, "out", 2).errors, "the suite Budget would never run");
  cli.write("hidden.cpp", head);
  EXPECT_CONTAINS(grade({}, "out", 2).errors, "the file of tests has none");
}

TEST_F(Classroom, AHiddenBudgetCounts) {
  const std::string budget = R"(
TEST(Budget, Memory) {
  float x[3] = {};
  const auto call = [&] { product(&x[0], &x[1], &x[2], 1); };
  ASSERT_WITHIN_BUDGET("bytes", forkjoin::bytes_allocated_by(call), LIMIT);
})";
  copy_product_to(cli.folder() / "private");
  const fs::path exercise = "private/exercises/01-fixtures/product";
  const std::string tests = output(exercise / "test.cpp");
  cli.write(exercise / "test.cpp", tests + replace_all(budget, "LIMIT", "100000"));
  cli.write("hidden.cpp", tests + replace_all(budget, "LIMIT", "100"));
  cli.write(exercise / "exercise.yaml",
            replace_all(output(exercise / "exercise.yaml"), "tests: 4", "tests: 4\n  budget: 6"));
  hand_in("ana", "char* volatile spare = new char[1000]; delete[] spare;" + right);
  hand_in("bo", right);
  assign(untimed + ", hidden_tests: hidden.cpp", "private: private\n");
  grade();
  EXPECT_EQ(totals(), "ana=4 bo=10 ");
  EXPECT_CONTAINS(output("out/feedback/ana.txt"), "over-budget");
}

TEST_F(Classroom, ARerunKeepsWhatTheInstructorWrote) {
  hand_in("ana", right);
  hand_in("bo", right);
  assign(untimed);
  grade();
  cli.write("out/feedback/ana.pdf", "scanned");
  cli.write("out/feedback/ana.txt", "Well done.");
  assign(untimed, "students: {bo: ignore}\n");
  EXPECT_CONTAINS(grade().errors, "ana.txt keeps your edits");
  EXPECT_EQ(output("out/feedback/ana.txt"), "Well done.");
  EXPECT_FALSE(fs::exists(cli.folder() / "out/feedback/bo.txt"));
  EXPECT_FALSE(fs::exists(cli.folder() / "out/sources/product/students/bo"));

  fs::remove_all(cli.folder() / "class/bo");
  assign("speed: false, points: 20");
  grade();
  EXPECT_CONTAINS(output("out/feedback/ana.txt"), "20/20");
  cli.write("out/feedback/ana.txt", "Still well done.");
  assign(untimed);
  grade();
  EXPECT_EQ(output("out/edited/feedback/ana.txt"), "Well done.");
  EXPECT_EQ(output("out/edited/feedback/ana-2.txt"), "Still well done.");
  EXPECT_EQ(output("out/feedback/ana.pdf"), "scanned");
}

TEST_F(Classroom, AnAnswerCannotReadOtherSubmissionsOrThePrivateCourse) {
  copy_product_to(cli.folder() / "private");
  hand_in("ana", right);
  for (const auto& [student, file] :
       {std::pair("bo", "class/ana/product.cpp"),
        {"cy", "private/solutions/01-fixtures/product/product.cpp"}}) {
    cli.write(fs::path("class") / student / "product.cpp",
              "#include \"" + (cli.folder() / file).string() + "\"\n");
  }
  assign(untimed, "private: private\n");
  grade();
  EXPECT_EQ(totals(), "ana=10 bo=0 cy=0 ");
  EXPECT_FALSE(contains(output("out/results.json"), "secret_"));
}

TEST_F(Classroom, DoesNotChangeFilesThatItDidNotWrite) {
  hand_in("ana", right);
  assign(untimed);
  cli.write("mine/grades.csv", "by hand");
  EXPECT_CONTAINS(grade({}, "mine", 2).errors, "would be overwritten");
  cli.write("handout/forkjoin", "");
  cli.write("handout/exercises/README.md", "");
  EXPECT_CONTAINS(grade({}, "handout", 2).errors, "students may see");
  cli.write("later/state/class.json", R"({"format": 2})");
  EXPECT_CONTAINS(grade({}, "later", 2).errors, "later Forkjoin");
  assign(untimed, "overrides: [{student: anna, score: 3, reason: x}]\n");
  EXPECT_CONTAINS(grade({}, "out", 2).errors, "hw.yaml:3: no student is called 'anna'");
}

TEST(ClassIsolation, IsRequiredUnlessWaived) {
  const Assignment assignment = plain_assignment(load_exercises(fixture_course(), model_names()));
  EXPECT_THROW(require_isolation({}, assignment, {}), UsageError);
  EXPECT_NO_THROW(require_isolation({}, assignment, {.unconfined = true}));
  const Isolation in_container{.landlock = true, .seccomp = true};
  EXPECT_THROW(require_isolation(in_container, assignment, {}), UsageError);
  EXPECT_NO_THROW(require_isolation(in_container, assignment, {.network = true}));
}

}  // namespace
}  // namespace forkjoin
