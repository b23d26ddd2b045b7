// No wrong mark: holds, the files to import, and what a second run keeps.
#include "tests/end_to_end/classroom_fixture.hpp"

namespace forkjoin {
namespace {

class Marks : public ClassroomFixture {
 protected:
  void upload(const std::string& name, const std::string& body) const {
    cli.write("class/" + name, product_answer(body));
  }
  void empty_download() const { fs::remove_all(cli.folder() / "class"); }
  Json results() const { return Json::parse(output("out/results.json")); }

  // Makes a stored result look like that of an earlier grader, with these checks.
  void age_result(const std::string& student, const Json& checks) const {
    const fs::path file = fs::path("out/state/results") / student / "product.json";
    Json record = Json::parse(output(file));
    record["course"] = "earlier";
    record["result"]["checks"] = checks;
    cli.write(file, record.dump());
  }
  Json stored_checks(const std::string& student) const {
    return Json::parse(output(fs::path("out/state/results") / student / "product.json"))
        .at("result")
        .at("checks");
  }
};

TEST_F(Marks, AHeldStudentHasNoMarkUntilTheRemedyIsAdded) {
  upload("ana_101_5001_product.cpp", right);
  upload("bo_102_5002_main.cpp", right);
  assign(untimed);
  const Outcome outcome = grade({}, "out", 3);
  EXPECT_EQ(totals(), "101=10 102= ");
  EXPECT_CONTAINS(outcome.output, "main.cpp");
  EXPECT_CONTAINS(output("out/report.html"), "main.cpp");
  EXPECT_FALSE(contains(output("out/canvas.csv"), "102"));
  EXPECT_EQ(results()["students"][1]["status"], "held");
  EXPECT_EQ(results()["students"][1]["score"], Json());

  const std::string remedy = results()["held"][0]["remedy"];
  assign(untimed, std::string(before(remedy, ", or ")));
  grade();
  EXPECT_EQ(totals(), "101=10 102=10 ");
}

TEST_F(Marks, TwoFilesAreHeldOnlyIfTheirMarksDiffer) {
  upload("ana/new/product.cpp", right);
  upload("ana/old/product.cpp", wrong);
  upload("bo/product.cpp", right);
  upload("bo/old/product.cpp", wrong);
  assign(untimed);
  EXPECT_CONTAINS(grade({}, "out", 3).output, "either file could be meant");
  EXPECT_EQ(totals(), "ana= bo=10 ");
}

TEST_F(Marks, ATeamIsGradedOnce) {
  hand_in("ana", right);
  assign(untimed, "teams: {Red: [ana, bo]}");
  EXPECT_CONTAINS(grade().errors, "Graded 1 file;");
  EXPECT_EQ(totals(), "ana=10 bo=10 ");
}

TEST_F(Marks, ALaterDownloadOnlyRaisesTheMarksOfItsStudents) {
  upload("ana_101_5001_product.cpp", right);
  upload("bo_102_5002_product.cpp", wrong);
  upload("cy_103_5003_product.cpp", right);
  assign(untimed, "late_penalty: 20%");
  grade();
  empty_download();
  upload("bo_LATE_102_5004_product-1.cpp", right);
  upload("cy_LATE_103_5005_product-1.cpp", wrong);
  EXPECT_CONTAINS(grade().errors, "Graded 2 files;");
  EXPECT_EQ(totals(), "101=10 102=8 103=10 ");
  EXPECT_TRUE(fs::exists(cli.folder() / "out/sources/product/students/101/product.cpp"));

  const Outcome plain = cli.forkjoin({"grade", "class", "--exercises", "product", "--out", "out"});
  EXPECT_EQ(plain.code, 2);
  EXPECT_CONTAINS(plain.errors, "Grade with the same assignment");
}

TEST_F(Marks, CanvasKeepsItsOwnGradesAndIds) {
  upload("archerada_LATE_101_5001_product.cpp", right);
  upload("bakerben_102_5002_product.cpp", right);
  cli.write("roster.csv",
            "Student,ID,Section,HW (55)\nPoints Possible,,,50.00\n\"Archer, Ada\",101,A,\n"
            "\"Baker, Ben\",102,A,EX\n\"Cole, Cy\",103,A,7\n");
  assign(untimed, "title: HW\nroster: roster.csv\nlate_penalty: 20%\ndeducted_by: canvas");
  grade();
  EXPECT_EQ(output("out/canvas.csv"),
            "Student,ID,Section,HW (55)\r\n    Points Possible,,,50\r\n"
            "\"Archer, Ada\",101,A,50\r\n");
}

TEST_F(Marks, MoodleGetsItsOwnWorksheetBack) {
  const std::string headings =
      "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Änderbar,Zuletzt geändert (Abgabe),"
      "Zuletzt geändert (Bewertung),Feedback";
  upload("Ada Archer_501_assignsubmission_file/product.cpp", right);
  cli.write("roster.csv",
            headings +
                "\nTeilnehmer/in501,Ada Archer,Abgegeben - 2 Tage 3 Stunden zu spät,,\"100,00\",Ja,"
                "\"Montag, 14. Dezember 2026, 03:00\",-,Gut.\n"
                "Teilnehmer/in502,Ben Baker,Keine Abgabe,\"70,00\",\"100,00\",Ja,-,-,\n");
  assign(untimed,
         "roster: roster.csv\ndeadline: 2026-12-11 23:59 Europe/Berlin\n"
         "late_penalty: {per_day: 10%}");
  grade();
  const Table rows = parse_csv(output("out/moodle.csv"), ',', "");
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(join(rows[0], ","), headings);
  EXPECT_EQ(rows[1][0], "Teilnehmer/in501");
  EXPECT_EQ(rows[1][3], "70");
  EXPECT_TRUE(rows[1][8].starts_with("Gut.<pre>"));
}

TEST_F(Marks, AnOverrideForAnEarlierFileIsHeld) {
  const std::string change = "overrides: [{student: ana, exercise: product, score: 4, reason: x";
  hand_in("ana", wrong);
  assign(untimed, change + "}]");
  grade();
  EXPECT_EQ(totals(), "ana=4 ");
  hand_in("ana", right);
  grade({}, "out", 3);
  grade({}, "out", 3);
  EXPECT_EQ(totals(), "ana= ");

  const std::string remedy = results()["held"][0]["remedy"];
  assign(untimed, change + ", " + std::string(before(after(remedy, "'"), "'")) + "}]");
  EXPECT_CONTAINS(grade().output, "but the work earns");
  EXPECT_EQ(totals(), "ana=4 ");
}

TEST_F(Marks, AChangedGraderRaisesAtOnceAndLowersOnRequest) {
  hand_in("ana", right);
  hand_in("bo", wrong);
  assign(untimed);
  grade();
  const Json passed = stored_checks("ana");
  age_result("ana", stored_checks("bo"));
  age_result("bo", passed);
  EXPECT_CONTAINS(grade().errors, "Graded 2 files");
  EXPECT_CONTAINS(grade().output, "bo, product: passed 10/10 would become wrong-answer 0/10");
  EXPECT_EQ(totals(), "ana=10 bo=10 ");
  grade({"--accept-lower", "bo"});
  EXPECT_EQ(totals(), "ana=10 bo=0 ");
}

TEST_F(Marks, AMeasurementThatCannotBeRepeatedIsKept) {
  hand_in("ana", right);
  assign("points: 10");
  grade({"--no-timing"});
  Json checks = stored_checks("ana");
  checks.back() = {{"name", "speed"}, {"status", "passed"}, {"findings", Json::array()}};
  age_result("ana", checks);
  EXPECT_CONTAINS(grade({"--no-timing", "--accept-lower", "all"}).errors, "Graded 1 file");
  EXPECT_EQ(totals(), "ana=10 ");
}

TEST_F(Marks, ClosingIsRecordedAndAppliesOnlyToThoseFiles) {
  hand_in("ana", right);
  assign("points: 10");
  grade({"--no-timing", "--close"});
  grade({"--no-timing"});
  EXPECT_EQ(totals(), "ana=4 ");
  EXPECT_EQ(results()["students"][0]["results"][0]["closed"]["points"], 6);
  EXPECT_CONTAINS(output("out/feedback/ana.txt"), "closed that as 0");
  hand_in("ana", right + right);
  grade({"--no-timing"});
  EXPECT_EQ(totals(), "ana= ");
}

// The first release wrote it, from a download of Canvas: 101 passed, 102 passed late, and 103
// failed and has an override.
TEST_F(Marks, AFolderOfFormat1OpensWithoutLoss) {
  const fs::path stored = source_folder() / "grader/tests/format_1";
  fs::copy(stored, cli.folder(), fs::copy_options::recursive);
  upload("dee_104_5004_product.cpp", right);
  grade();
  EXPECT_EQ(totals(), "101=10 102=8 103=3 104=10 ");
  upload("cy_103_5005_product-1.cpp", right);
  grade({}, "out", 3);
  EXPECT_EQ(totals(), "101=10 102=8 103= 104=10 ");
}

}  // namespace
}  // namespace forkjoin
