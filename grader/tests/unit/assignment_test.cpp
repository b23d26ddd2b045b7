// The two files that instructors write: the assignment and the roster.
#include "intake/assignment.hpp"

#include "intake/csv.hpp"
#include "intake/roster.hpp"
#include "support/error.hpp"
#include "tests/support.hpp"
#include "toolchain/model.hpp"

namespace forkjoin {
namespace {

Assignment assignment_from(const std::string& text) {
  static const std::vector<Exercise> course = load_exercises(fixture_course(), model_names());
  const TemporaryFolder folder;
  write_file(folder.path() / "hw1.yaml", text);
  return load_assignment(folder.path() / "hw1.yaml", course);
}

constexpr const char* full_assignment = R"(format: 1
title: Homework 1
exercises:
  - errand
  - id: product
    points: 30
    pass_mark: 0.5
seed: 7
hints: false
deadline: 2027-02-12 23:59 -05:00
late_penalty: 20%
extensions:
  ana: 2027-02-15 12:00 UTC
overrides:
  - {student: bo, exercise: product, score: 25, reason: Shown in class.}
)";

TEST(AssignmentFile, SetsPointsMarksAndDates) {
  const Assignment assignment = assignment_from(full_assignment);
  EXPECT_EQ(assignment.ids(), (Strings{"errand", "product"}));
  EXPECT_DOUBLE_EQ(assignment.max_score(), 40);
  EXPECT_DOUBLE_EQ(assignment.exercises[1].exercise.manifest.points.at(Check::speed), 18);
  EXPECT_DOUBLE_EQ(assignment.exercises[1].exercise.manifest.speed.pass_mark, 0.5);
  EXPECT_EQ(assignment.deadline, 1802494799);  // 04:59:59 UTC on the 13th.
  EXPECT_EQ(assignment.late_penalty, 20);
  EXPECT_EQ(assignment.overrides.at(0).score, 25);
}

TEST(AssignmentFile, AMistakeIsNamedWithItsLine) {
  for (const auto& [line, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"dedline: 1", "deadline"},
           {"deadline: 2027-02-30 12:00 UTC", "not a date"},
           {"deadline: 2027-02-12 12:00", "offset from UTC"},
           {"late_penalty: 0.2", "per cent sign"},
           {"roster: nowhere.csv", "there is no 'nowhere.csv'"},
           {"format: 2", "later Forkjoin"},
           {"  - prodcut", "product"},
           {"  - errand", "listed twice"},
           {"  - {id: product, pass_mark: 0.02}", "points_from"},
           {"overrides: [{student: a, score: 11, reason: b}]", "10"},
           {"overrides: [{student: a, score: 1}]", "reason"}}) {
    try {
      assignment_from("exercises:\n  - errand\n" + line + "\n");
      ADD_FAILURE() << "accepted: " << line;
    } catch (const UsageError& error) {
      EXPECT_PRED2(contains, error.what(), "hw1.yaml:3");
      EXPECT_PRED2(contains, error.what(), complaint);
    }
  }
}

TEST(AssignmentFile, AnyDamageIsAUsageErrorOrHarmless) {
  for_mutations_of(full_assignment, [](const std::string& text) {
    try {
      EXPECT_GT(assignment_from(text).max_score(), 0);
    } catch (const UsageError& error) {
      EXPECT_PRED2(contains, error.what(), "hw1.yaml");
    }
  });
}

std::string roster_in_brief(const std::string& text) {
  std::string brief;
  for (const Enrolled& student : parse_roster(text, "roster.csv")) {
    brief += student.id + "=" + student.name + (student.late.value_or(false) ? " (late)|" : "|");
  }
  return brief;
}

TEST(Roster, ReadsWhatSpreadsheetsAndPlatformsWrite) {
  for (const char* text :
       {"id,name\n1,\"Li, Bo\"\n2,Zoë\n", "\xEF\xBB\xBFID;Name\r\n1;Li, Bo\r\n;\r\n\r\n2;Zoë\r\n",
        "Spring term,\n\nName\tStudent ID\nLi, Bo\t1\nZo\xEB\t2",
        "```csv\nid,name\n1.0,\"Li, Bo\"\n2.0,Zoë\n```\n",
        "Student,ID,Section,HW\n    Points Possible,,,10\n\"Li, Bo\",1,A,\nZoë,2,A,\n"}) {
    EXPECT_EQ(roster_in_brief(text), "1=Li, Bo|2=Zoë|") << text;
  }
  EXPECT_EQ(roster_in_brief("Identifier,Full name,Status\n"
                            "Participant 12,Ana,Submitted for grading - 2 hours late\n"),
            "12=Ana (late)|");
}

TEST(Roster, RefusesWhatWouldMisplaceAGrade) {
  for (const char* text : {"", "name\nAna\n", "id,name\n", "id,name\n1,Ana\n1,Bo\n",
                           "id,name\n,Ana\n", "id,name\n1,\"Ana\n2,Bo\n"}) {
    EXPECT_THROW(roster_in_brief(text), UsageError) << text;
  }
}

TEST(Csv, ACellStaysText) {
  EXPECT_EQ(parse_csv(csv_row({"=1+1", "@x", "a,\"b\"\nc", "7.5"}), ',', ""),
            (std::vector<Strings>{{"'=1+1", "'@x", "a,\"b\"\nc", "7.5"}}));
}

}  // namespace
}  // namespace forkjoin
