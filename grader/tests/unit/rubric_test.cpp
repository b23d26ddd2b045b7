// The keys for marks by people and partial credit, the reader of sheets, and the sums of credit.
#include <fmt/format.h>

#include "assignment/csv.hpp"
#include "backends/models.hpp"
#include "classroom/credit.hpp"
#include "classroom/sheet_rows.hpp"
#include "intake/documents.hpp"
#include "support/error.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

Assignment assignment_with_rubric(const std::string& text) {
  static const std::vector<Exercise> course = load_exercises(source_folder(), model_names());
  const TemporaryFolder folder;
  write_file(folder.path() / "hw.yaml", text);
  return load_assignment(folder.path() / "hw.yaml", course);
}

TEST(Rubric, OnlyOrdinaryItemsCountTowardsTheMaximum) {
  EXPECT_EQ(assignment_with_rubric("exercises: [amdahl]\nrubric:\n- {id: a, points: 2.5}\n"
                                   "- {id: b, points: 3, kind: bonus}\n"
                                   "- {id: c, points: 4, kind: deduction}\n")
                .max_score(),
            12.5);
}

TEST(Rubric, AMistakeInTheKeysIsNamedWithItsLine) {
  const std::string groups = "exercises:\n- id: trapezoid\n  test_groups:\n  - ";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"rubric:\n- {id: 1, points: 2}", "hw.yaml:2: '1' cannot be an item's id"},
           {"rubric:\n- {id: Total, points: 2}", "already has a column 'Total'"},
           {"rubric:\n- {id: a, points: 2}\n- {id: A, points: 2}", "hw.yaml:3: there is already"},
           {"rubric:\n- {id: a, points: -2}", "'kind: deduction'"},
           {"rubric:\n- {id: a, points: 2, question: Why}", "needs the 'file'"},
           {"rubric:\n- {id: a, points: 2, file: ../a.md}", "without a folder"},
           {"rubric:\n- {id: a, points: 2, file: a.cpp}", "is code"},
           {"rubric:\n- {id: a, points: 2, kind: bonus}", "worth 0 points"},
           {"rubric:\n- {id: a, points: 1, file: a.md}\n- {id: b, points: 1, file: A.pdf}",
            "either"},
           {"exercises: [amdahl]\nrubric:\n- {id: a, points: 2, exercise: amdal}", "'amdahl'?"},
           {"exercises: [amdahl]\nrace_penalty: 0.5", "hw.yaml:2: write 'race_penalty' with"},
           {"rubric: [{id: a, points: 1}]\nrace_penalty: half", "'half' is not a percentage"},
           {"rubric: [{id: a, points: 1, exercise: amdahl}]", "has no 'exercises'; list"},
           {"exercises: [{id: loop-order, test_groups: [{name: a, tests: b, points: 1}]}]",
            "add an item with 'exercise: loop-order'"},
           {"exercises: [{id: loop-order, race_penalty: 50%}]", "'race_penalty' has none to give"},
           {groups + "{name: a, tests: *Large, points: 1}", "or that starts with '*'"},
           {groups + "{name: a, tests: Large, points: 5}", "has 4 that are not for speed"},
           {groups + "{name: a, tests: [], points: 1}", "hw.yaml:4: 'tests' is empty"}}) {
    try {
      assignment_with_rubric(text);
      ADD_FAILURE() << text;
    } catch (const UsageError& error) {
      EXPECT_CONTAINS(error.what(), message);
    }
  }
}

TEST(Rubric, APatternNamesASuiteATestOrBoth) {
  for (const char* pattern : {"Sum", "Empty", "Sum.Empty", "E*", "Sum.*", "*.Em?ty"}) {
    EXPECT_TRUE(names_test(pattern, "Sum.Empty")) << pattern;
  }
  for (const char* pattern : {"Su", "empty", "Sum.", "Other.Empty"}) {
    EXPECT_FALSE(names_test(pattern, "Sum.Empty")) << pattern;
  }
}

TEST(Rubric, AWrittenAnswerIsFoundUnderTheNamesThatStudentsGiveIt) {
  for (const char* path : {"q1.md", "hw/Q1 (2).PDF", "ada_q1.docx", "q1.md.txt", "q1-q2.pdf"}) {
    EXPECT_TRUE(is_named_after(path, "q1.md")) << path;
  }
  for (const char* path : {"q11.md", "q2.md", "q1.cpp", "q1.aux", "q1/notes.md", "~$q1.docx"}) {
    EXPECT_FALSE(is_named_after(path, "q1.md")) << path;
  }
}

const std::string sample_sheet =
    "Homework 2\n\nPoints;Item;Student ID;Comments;Marker\n\"2,5\";a;17;\"Yes; "
    "\"\"good\"\"\nindeed\";jo\n"
    ";;;;\n7;;Total;;\n";

TEST(SheetRows, AreFoundBelowATitleAndInAnyOrderOfColumns) {
  const std::vector<SheetRow> rows = parse_sheet(sample_sheet, "m.csv");
  ASSERT_EQ(rows.size(), 1U);
  EXPECT_EQ(rows[0].place + " " + rows[0].id + " " + rows[0].item, "m.csv, row 4 17 a");
  EXPECT_EQ(
      rows[0].typed,
      (TypedCells{{"points", "2,5"}, {"comment", "Yes; \"good\"\nindeed"}, {"Marker", "jo"}}));
}

TEST(SheetRows, AnyTextGivesRowsOrAnErrorThatNamesTheFile) {
  for_mutations_of(sample_sheet, [](const std::string& text) {
    try {
      for (const SheetRow& row : parse_sheet(text, "m.csv")) {
        EXPECT_TRUE(row.place.starts_with("m.csv, row ") && row.typed.contains(points_column));
      }
    } catch (const UsageError& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with("m.csv"));
    }
  });
}

TEST(SheetRows, ACommentIsReadAsItWasWritten) {
  std::mt19937 random(22);
  const std::string letters = "=+-@,;\"\n1a";
  for (int trial = 0; trial < 500; ++trial) {
    std::string comment;
    for (int i = 0; i < 5; ++i) {
      comment += letters[random() % letters.size()];
    }
    comment = trim(comment);
    const std::string text =
        csv_row({"id", "item", "points", "comment"}) + csv_row({"1", "a", "2", comment});
    EXPECT_EQ(parse_sheet(text, "m.csv").at(0).typed.at(comment_column), comment);
  }
}

// trapezoid has 4 points for parallelism, and 6 for speed.
std::string credited_score(const std::string& penalty, Verdict verdict,
                           const std::map<std::string, SubsetResult>& subsets,
                           const std::string& source = "int changed;") {
  const Assignment assignment = assignment_with_rubric(
      fmt::format("race_penalty: {}\nexercises:\n- id: trapezoid\n  test_groups:\n"
                  "  - {{name: a, tests: a, points: 1}}\n  - {{name: b, tests: b, points: 2}}\n",
                  penalty));
  const Assigned& assigned = assignment.exercises[0];
  const SubmittedAnswer answer{.source =
                                   source.empty() ? read_file(assigned.exercise.stub()) : source};
  Result result{.checks = {concluded(check_that_finds(verdict), {{verdict}})}};
  for (auto [name, subset] : subsets) {
    subset.key = name == all_tests_key ? name : subset_key({.patterns = {name}});
    result.subsets.push_back(subset);
  }
  score_with_credit(result, {.assigned = &assigned, .answer = &answer});
  return fmt::format("{:g}+{:g}", result.score, result.unassessed);
}

TEST(PartialCredit, IsTheSumOfTheGroupsThatPassLessTheCostOfARace) {
  const SubsetResult passes{};
  const SubsetResult crashes{.verdict = Verdict::crash};
  const SubsetResult races{.has_race = true};
  EXPECT_EQ(credited_score("100%", Verdict::crash, {{"a", crashes}, {"b", passes}}), "2+0");
  EXPECT_EQ(credited_score("100%", Verdict::crash, {{"a", passes}}), "1+2");
  EXPECT_EQ(credited_score("100%", Verdict::crash, {{"a", races}, {"b", passes}}), "0+0");
  EXPECT_EQ(credited_score("50%", Verdict::crash, {{"a", races}, {"b", passes}}), "1.5+0");
  EXPECT_EQ(credited_score("25%", Verdict::race, {{"all", races}}), "3+0") << "and none for speed";
  EXPECT_EQ(credited_score("25%", Verdict::race, {}), "0+3");
  EXPECT_EQ(credited_score("50%", Verdict::race, {{"all", crashes}, {"a", races}, {"b", crashes}}),
            "0.5+0");
}

TEST(PartialCredit, IsNotForTheStubOrForAnAnswerThatBreaksARule) {
  const SubsetResult forged{.verdict = Verdict::rule_broken};
  EXPECT_EQ(credited_score("0%", Verdict::not_parallel, {{"a", {}}, {"b", {}}}), "3+0");
  EXPECT_EQ(credited_score("0%", Verdict::not_parallel, {{"a", {}}, {"b", {}}}, ""), "0+0");
  EXPECT_EQ(credited_score("0%", Verdict::rule_broken, {{"a", {}}, {"b", {}}}), "0+0");
  EXPECT_EQ(credited_score("0%", Verdict::crash, {{"a", {}}, {"b", forged}}), "0+0");
}

}  // namespace
}  // namespace forkjoin
