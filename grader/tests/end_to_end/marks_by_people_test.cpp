// The sheet of marks, written answers and the leaderboard. Most of it needs no compiler.
#include <fmt/format.h>

#include <algorithm>

#include "tests/end_to_end/classroom_fixture.hpp"

namespace forkjoin {
namespace {

class MarksByPeople : public ClassroomFixture {
 protected:
  void SetUp() override {
    ClassroomFixture::SetUp();
    cli.write("roster.csv", "id,name\n007,Ada Archer\n7,Bo Baker\n30,Cy Chen\n");
    cli.write("class/Ada Archer/essay.md", "<script>Because.</script>");
    cli.write("class/Bo Baker/My Essay (2).pdf", std::string("%PDF\0\xff", 6));
    assign_rubric();
  }

  void assign_rubric(const std::string& more = "") const {
    cli.write("hw.yaml",
              "roster: roster.csv\nrubric:\n- {id: essay, points: 10, file: essay.md}\n" + more);
  }

  // In the student's first row for the item.
  void enter(const std::string& id, const std::string& item, const std::string& points,
             const std::string& comment = "") const {
    std::string text;
    bool is_entered = false;
    for (Strings row : parse_csv(output("out/marks.csv"), ',', "")) {
      if (row[0] == id && row[2] == item && !std::exchange(is_entered, true)) {
        row[5] = points;
        row[6] = comment;
      }
      text += csv_row(row);
    }
    ASSERT_TRUE(is_entered);
    cli.write("out/marks.csv", text);
  }

  std::string final_marks(const fs::path& out = "out") const {
    const Table rows = parse_csv(output(out / "grades.csv"), ',', "");
    const auto total = std::ranges::find(rows[0], "total") - rows[0].begin();
    std::string text;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      text += rows[i][0] + "=" + rows[i].at(total) + " ";
    }
    return text;
  }
};

TEST_F(MarksByPeople, MarksAndCommentsReachEveryFile) {
  assign_rubric(
      "- {id: extra, points: 3, kind: bonus}\n- {id: mess, points: 3, kind: deduction}\n");
  grade();
  EXPECT_EQ(final_marks(), "007= 30=0 7= ");
  EXPECT_EQ(output("out/written/essay/7.pdf"), output("class/Bo Baker/My Essay (2).pdf"));
  enter("007", "essay", "9", "=<b>Clear</b>");
  enter("007", "extra", "3");
  enter("7", "essay", "1");
  enter("7", "mess", "-2");
  grade();
  EXPECT_EQ(final_marks(), "007=12 30=0 7=0 ");
  EXPECT_CONTAINS(output("out/grades.csv"), "7,Bo Baker,1,0,-2,0,10,0,0,no,final");
  EXPECT_CONTAINS(output("out/canvas.csv"), "Ada Archer,007,,12");
  EXPECT_CONTAINS(output("out/moodle.csv"), "Ada Archer,10,10");
  EXPECT_CONTAINS(output("out/moodle.csv"), "=&lt;b&gt;Clear");
  EXPECT_CONTAINS(output("out/feedback/007.txt"), "Comment: =<b>Clear</b>");
  EXPECT_CONTAINS(output("out/report.html"), "&lt;script&gt;Because.");
  const Json item = Json::parse(output("out/results.json"))["students"][0]["rubric"][0];
  EXPECT_EQ(item["comment"], "=<b>Clear</b>");
  EXPECT_EQ(item["score"], 9);
  grade({"--merge", "out"}, "copy");
  EXPECT_EQ(final_marks("copy"), final_marks());
}

TEST_F(MarksByPeople, ASheetFromASpreadsheetIsMergedAndAnUnchangedCopyUndoesNothing) {
  grade();
  cli.write("out/marks-jo.csv",
            "Points;Name;Item;ID;Marker\n4;Bo Baker;essay;7,0;jo\n2,5;Ada Archer;Essay;7;jo\n");
  grade();
  EXPECT_EQ(final_marks(), "007=2.5 30=0 7=4 ");
  EXPECT_CONTAINS(output("out/marks.csv"), "version,Marker");
  enter("7", "essay", "6");
  grade();
  grade();
  EXPECT_EQ(final_marks(), "007=2.5 30=0 7=6 ");
  fs::copy_file(cli.folder() / "out/marks-jo.csv", cli.folder() / "out/marks-old.csv");
  EXPECT_CONTAINS(grade({}, "out", 2).errors,
                  "marks-old.csv, row 2: for 7, essay, '4' is a mark that has since been changed");
}

TEST_F(MarksByPeople, AnOldSheetUnderItsOwnNameUndoesNoCorrectionUnlessItIsConfirmed) {
  grade();
  const auto correct = [&](const std::string& points, const std::string& comment) {
    const std::string old = output("out/marks.csv");
    enter("7", "essay", points, comment);
    grade();
    const std::string corrected = output("out/marks.csv");
    cli.write("out/marks.csv", old);
    const std::string errors = grade({}, "out", 2).errors;
    cli.write("out/marks.csv", corrected);
    return errors;
  };
  enter("7", "essay", "4", "Thin");
  grade();
  EXPECT_CONTAINS(correct("6", "Thin"), "'4' is a mark that has since been changed to '6'");
  EXPECT_CONTAINS(correct("6", "Fair"), "'Thin' is a comment that has since been changed");
  EXPECT_CONTAINS(correct("none", "Fair"), "'6' is a mark that has since been changed to 'none'");
  enter("7", "essay", "4 !", "Thin");
  grade();
  EXPECT_EQ(final_marks(), "007= 30=0 7=4 ");
  EXPECT_CONTAINS(output("out/marks.csv"), ",4,Thin,") << "a copy must not keep the confirmation";
  enter("7", "essay", "11!");
  EXPECT_CONTAINS(grade({}, "out", 2).errors, "is out of range");
}

TEST_F(MarksByPeople, ASecondMarkerReplacesNoMarkThatTheirCopyDidNotShow) {
  grade();
  const std::string blank = output("out/marks.csv");
  enter("007", "essay", "8");
  enter("7", "essay", "4");
  grade();
  cli.write("out/marks.csv", blank);
  enter("7", "essay", "5");
  EXPECT_CONTAINS(grade({}, "out", 2).errors, "'5' would replace the mark '4'");
  fs::rename(cli.folder() / "out/marks.csv", cli.folder() / "out/marks-jo.csv");
  EXPECT_CONTAINS(grade({}, "out", 2).errors, "'5' would replace the mark '4'");
  cli.write("out/marks-jo.csv", "id,name,item,points\n7,Bo Baker,essay,5!\n");
  grade();
  EXPECT_EQ(final_marks(), "007=8 30=0 7=5 ");
  cli.write("out/marks-jo.csv", "id,name,item,points\n7,Bo Baker,essay,6\n");
  grade();
  EXPECT_EQ(final_marks(), "007=8 30=0 7=6 ") << "the copy had the mark that it corrects";
}

TEST_F(MarksByPeople, EveryFaultyRowIsNamedAndNothingChanges) {
  grade();
  const std::string sheet =
      "id,item,points,name\n31,essay,1\n30,esay,1\n30,essay,11\n7,essay,1\n"
      "007,essay,1\n007,essay,2\n30,essay,1,Bo Baker\n30,essay,good!\n";
  cli.write("out/marks.csv", sheet);
  const std::string errors = grade({}, "out", 2).errors;
  for (const char* part :
       {"row 2: no student is called '31'", "row 3: the rubric has no item 'esay'",
        "row 4: 11 is out of range", "row 5: '7' could be Ada Archer (007) or Bo Baker (7)",
        "row 7: 007, essay has '2' under 'points', but '1' in out/marks.csv, row 6",
        "row 8: the id is that of Cy Chen (30)", "row 9: 'good!' is not a number"}) {
    EXPECT_CONTAINS(errors, part);
  }
  EXPECT_EQ(output("out/marks.csv"), sheet);
}

TEST_F(MarksByPeople, NoMarkIsLostUnlessItIsWithdrawn) {
  grade();
  enter("007", "essay", "8", "Good");
  grade();
  cli.write("out/marks.csv", "");
  EXPECT_CONTAINS(grade().output, "marks.csv had lost 1 mark");
  cli.write("hw.yaml", "roster: roster.csv\nrubric: [{id: oral, points: 1}]\n");
  EXPECT_CONTAINS(grade().output, "1 mark for the item 'essay'");
  assign_rubric();
  cli.write("class/30/essay.txt", "New.");
  grade();
  EXPECT_EQ(final_marks(), "007=8 30= 7= ");
  EXPECT_CONTAINS(output("out/marks.csv"), ",8,Good,");
  enter("007", "essay", "none");
  grade({"--close", "--student", "30"});
  EXPECT_EQ(final_marks(), "007= 30=0 7= ");
}

TEST_F(MarksByPeople, AMarkForReplacedWorkDoesNotCount) {
  grade();
  enter("007", "essay", "8");
  cli.write("class/Ada Archer/essay.md", "Another answer.");
  EXPECT_CONTAINS(grade().output, "the work of Ada Archer (007) has changed");
  EXPECT_EQ(final_marks(), "007= 30=0 7= ");
  EXPECT_CONTAINS(output("out/marks.csv"), "It had 8.");
  enter("007", "essay", "8");
  grade();
  EXPECT_EQ(final_marks(), "007=8 30=0 7= ");
}

TEST_F(MarksByPeople, AFileUnderAnotherNameIsGivenToTheMarkerAndATeamIsMarkedOnce) {
  fs::remove_all(cli.folder() / "class/Bo Baker");
  cli.write("class/30/answers.html", "<script></script>");
  assign_rubric("teams: {Red: ['007', '7']}\n");
  grade();
  EXPECT_EQ(parse_csv(output("out/marks.csv"), ',', "").size(), 3U);
  EXPECT_CONTAINS(output("out/marks.csv"), "written/essay/30.html.txt,\"It may not be essay.md");
  enter("007", "essay", "8");
  grade();
  EXPECT_EQ(final_marks(), "007=8 30= 7=8 ");
}

TEST_F(MarksByPeople, TheBetterOfAnOnTimeAndALateVersionCounts) {
  fs::remove_all(cli.folder() / "class");
  cli.write("hw.yaml", "late_penalty: 50%\nrubric: [{id: essay, points: 10, file: essay.md}]\n");
  cli.write("class/ada_11_501_essay.md", "First.");
  cli.write("class/bo_12_502_essay.md", "Only.");
  grade();
  enter("11", "essay", "3");
  enter("12", "essay", "7");
  fs::remove_all(cli.folder() / "class");
  cli.write("class/ada_LATE_11_601_essay-1.md", "Second.");
  grade();
  EXPECT_EQ(final_marks(), "11= 12=7 ");
  EXPECT_EQ(output("out/written/essay/12.md"), "Only.");
  enter("11", "essay", "9");
  grade();
  EXPECT_EQ(final_marks(), "11=4.5 12=7 ");
}

TEST_F(MarksByPeople, ALateAnswerCostsItsItemsAndTheLeaderboardHasOnlyPseudonyms) {
  hand_in("Ada Archer", right);
  assign(untimed,
         "roster: roster.csv\nleaderboard: true\nlate_penalty: 50%\n"
         "submitted: {'007': late, others: on time}\nrubric: [{id: style, points: 4, exercise: "
         "product}]\n");
  grade();
  enter("007", "style", "3");
  grade();
  EXPECT_EQ(final_marks(), "007=6.5 30=0 7=0 ");
  const auto pseudonym_in = [&](const fs::path& out) {
    return Json::parse(output(out / "results.json"))["students"][0]["pseudonym"].get<std::string>();
  };
  const std::string pseudonym = pseudonym_in("out");
  const std::string page = output("out/leaderboard.html");
  EXPECT_CONTAINS(page, fmt::format("<td>1</td><td>{}</td><td>10</td>", pseudonym));
  EXPECT_FALSE(contains(page, "Archer") || contains(page, "007"));
  EXPECT_CONTAINS(output("out/feedback/007.txt"), pseudonym);
  grade({"--merge", "out"}, "copy");
  grade();
  EXPECT_EQ(pseudonym_in("out"), pseudonym);
  EXPECT_NE(pseudonym_in("copy"), pseudonym) << "it must depend on the folder's secret key";
}

}  // namespace
}  // namespace forkjoin
