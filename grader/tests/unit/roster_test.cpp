// Rosters as people and platforms save them.
#include "assignment/roster.hpp"

#include "assignment/roster_table.hpp"
#include "assignment/workbook.hpp"
#include "support/error.hpp"
#include "tests/unit/intake_fixture.hpp"

namespace forkjoin {
namespace {

std::string summarise_roster(const std::string& text) {
  std::string brief;
  for (const RosterEntry& student : parse_roster(text, "roster.csv", {}).students) {
    brief +=
        student.id + "=" + student.name + (student.arrival.is_marked_late() ? " (late)|" : "|");
  }
  return brief;
}

TEST(Roster, ReadsWhatSpreadsheetsAndPlatformsWrite) {
  for (const char* text :
       {"id,name\n1,\"Li, Bo\"\n2,Zoë\n", "\xEF\xBB\xBFID;Name\r\n1;Li, Bo\r\n;\r\n\r\n2;Zoë\r\n",
        "Spring term,\n\nName\tStudent ID\nLi, Bo\t1\nZo\xEB\t2",
        "```csv\nid,name\n1.0,\"Li, Bo\"\n2.0,Zoë\n```\n",
        "Course,CS 420\nEmail,plum@example.edu\n\nid,name\n1,\"Li, Bo\"\n2,Zoë\nTotal,2\n",
        "name,id,points\n\"Li, Bo\",1,3\nZoë,2,4\nTotal,,7\n,Exported in May,\n",
        "Student,ID,Section,HW\n    Points Possible,,,10\n\"Li, Bo\",1,A,\nZoë,2,A,\n"}) {
    EXPECT_EQ(summarise_roster(text), "1=Li, Bo|2=Zoë|") << text;
  }
}

constexpr const char* french_worksheet =
    "Identifiant;Nom complet;Adresse de courriel;Statut;Note;Note maximale;La note peut être "
    "modifiée;Dernière modification (travail remis);Dernière modification (note);Commentaires\n"
    "Participant 12;Ana;a@example.edu;Remis pour évaluation - en retard de 2 heures;;10,00;Oui;"
    "samedi 13 février 2027, 02:00;-;\n"
    "Participant 13;Bo;b@example.edu;Remis pour évaluation;;10,00;Oui;"
    "vendredi 12 février 2027, 21:00;-;\n";

TEST(Roster, ReadsAMoodleWorksheetInAnyLanguage) {
  for (const char* text :
       {"Email,plum@example.edu\n\nIdentifier,Full name,Status\n"
        "Participant 12,Ana,Draft (not submitted) - 2 hours late\n"
        "Participant 13,Bo,Submitted for grading - Extension granted until: 15 February 2027\n",
        french_worksheet,
        "ID,フルネーム,ステータス,評定,最大評点,評定は変更できます,最終更新 (提出),最終更新 "
        "(評定)\n"
        "参加者12,Ana,評定のため提出済み - 2 時間 遅く,,10.00,Yes,2027年 02月 13日 02:00,-\n"
        "参加者13,Bo,評定のため提出済み,,10.00,Yes,2027年 02月 12日 21:00,-\n"}) {
    EXPECT_EQ(summarise_roster(text), "12=Ana (late)|13=Bo|") << text;
  }
}

TEST(Roster, KeepsAStudentWhomGithubHasNotLinked) {
  EXPECT_EQ(summarise_roster("identifier,github_username,name\nAna A,ana,\nCy C,,\n"),
            "Ana A=|Cy C=|");
}

TEST(Roster, AStatusSaysHowLate) {
  EXPECT_EQ(read_status("Submitted - 1 day 13 hours late").overdue.value().earliest, 37 * 3600);
  EXPECT_TRUE(read_status("Abgegeben - 1800 Minuten zu spät").is_marked_late());
  EXPECT_FALSE(read_status("Submitted for grading - 10 hours early").is_marked_late());
}

TEST(Roster, StudentsOnSeveralSheetsAreRefused) {
  const Table students = {{"id", "name"}, {"1", "Ana"}};
  const Table notes = {{"Email", "plum@example.edu"}};
  EXPECT_EQ(find_roster_table({notes, students}, "r.xlsx").value().rows, students);
  EXPECT_THROW(find_roster_table({students, students}, "r.xlsx"), UsageError);
}

TEST(Roster, RefusesRostersThatWouldMisassignAGrade) {
  for (const char* text :
       {"", "name\nAna\n", "id,name\n", "id,name\n1,Ana\n1,Bo\n", "id,name\n,Ana\n",
        "id,name\n1,\"Ana\n2,Bo\n", "id,name\n2.02601E+11,Ana\n"}) {
    EXPECT_THROW(summarise_roster(text), UsageError) << text;
  }
}

TEST(Roster, AnyDamageIsAUsageErrorOrGivesIds) {
  const Assignment assignment{.late = {.deadline = 1802494799}, .time_style = {.zone = "UTC"}};
  for_mutations_of(french_worksheet, [&](const std::string& text) {
    try {
      for (const RosterEntry& student : parse_roster(text, "roster.csv", assignment).students) {
        EXPECT_NE(student.id, "");
      }
    } catch (const UsageError& error) {
      EXPECT_PRED2(contains, error.what(), "roster.csv");
    }
  });
}

TEST(Csv, ACellIsNeverAFormula) {
  EXPECT_EQ(parse_csv(csv_row({"=1+1", "@x", "a,\"b\"\nc", "7.5"}), ',', ""),
            (std::vector<Strings>{{"'=1+1", "'@x", "a,\"b\"\nc", "7.5"}}));
}

#ifdef FORKJOIN_HAS_ARCHIVE

// One sheet. A cell that starts with a digit is a number, and with a point in it a time.
std::string workbook_of(const Table& rows) {
  const std::string main = R"( xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main")";
  const std::string type = "application/vnd.openxmlformats-officedocument.spreadsheetml.";
  std::string sheet;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    sheet += "<row r=\"" + std::to_string(row + 1) + "\">";
    char column = 'A';
    for (const std::string& cell : rows[row]) {
      sheet += std::string("<c r=\"") + column++ + std::to_string(row + 1) + "\"";
      if (leading_number<int>(cell)) {
        sheet += (contains(cell, ".") ? " s=\"1\"><v>" : "><v>") + cell + "</v></c>";
      } else {
        sheet += " t=\"inlineStr\"><is><t>" + cell + "</t></is></c>";
      }
    }
    sheet += "</row>";
  }
  const auto part = [&](const std::string& name, const std::string& kind) {
    return "<Override PartName=\"/xl/" + name + ".xml\" ContentType=\"" + type + kind + "+xml\"/>";
  };
  return zip_of(
      {{"[Content_Types].xml",
        R"(<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">)" +
            part("workbook", "sheet.main") + part("styles", "styles") +
            part("worksheets/sheet1", "worksheet") + "</Types>"},
       {"xl/workbook.xml",
        "<workbook" + main + R"(><sheets><sheet name="Class" sheetId="1"/></sheets></workbook>)"},
       {"xl/styles.xml",
        "<styleSheet" + main +
            R"(><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>)"},
       {"xl/worksheets/sheet1.xml",
        "<worksheet" + main + "><sheetData>" + sheet + "</sheetData></worksheet>"}});
}

using Workbook = IntakeFixture;

TEST_F(Workbook, TimesAreReadAsValues) {
  NEEDS(reads_workbooks(), "rosters in .xlsx files (xlsx2csv is not installed)");
  put("1/positive_sum.cpp", "a");
  put("2/positive_sum.cpp", "b");
  // 17:00 and 23:59 on 2027-02-12. The second would be on time as 11:59.
  put("../roster.xlsx", workbook_of({{"CS 420"},
                                     {"ID", "Name", "Submitted at"},
                                     {"1", "Ana", "46430.708333333328"},
                                     {"2", "Bo", "46430.999305555553"},
                                     {"Total", "2"}}));
  assign("roster: roster.xlsx\ndeadline: 2027-02-12 17:00 Europe/Berlin\nlate_penalty: 20%");
  EXPECT_EQ(brief(), "1=a 2=b-20% ");
  put("../roster.xlsx", zip_of({{"notes.txt", ""}}));
  EXPECT_PRED2(contains, refusal(), "not an .xlsx workbook");
}

#endif

}  // namespace
}  // namespace forkjoin
