// One late policy, for each kind of evidence of when work came.
#include "intake/archive.hpp"
#include "tests/unit/intake_fixture.hpp"

namespace forkjoin {
namespace {

class LateWork : public IntakeFixture {
 protected:
  void assign_due(const std::string& keys, const std::string& roster = "") {
    assign("deadline: 2026-02-12 23:59 America/New_York\n" + keys, roster);
  }
};

TEST_F(LateWork, ThePolicyAppliesToAColumnOfTimes) {
  for (const char* student : {"1", "2", "3", "4", "5", "6", "7", "8"}) {
    put(fs::path(student) / "positive_sum.cpp", "x");
  }
  assign_due(
      "late_penalty: {per_day: 10%, cap: 25%}\ngrace: 15 minutes\ncutoff: 2026-02-19 23:59\n"
      "extensions: {6: 3 days}\nsubmitted_column: Received",
      "id,Received\n1,2026-02-13 00:14\n2,2026-02-13 00:15\n3,2026-02-14 00:00\n"
      "4,2026-02-19 23:59\n5,2026-02-20 00:00\n6,2026-02-16 09:00\n7,2026-02-13 04:59 UTC\n"
      "8,soon\n");
  EXPECT_EQ(brief(), "1=x 2=x-10% 3=x-20% 4=x-25% 5=x-100% 6=x-10% 7=x 8=held ");
}

TEST_F(LateWork, AnExtensionInDaysFollowsDaylightSavingTime) {
  put("1/positive_sum.cpp", "x");
  assign("deadline: 2026-10-30 23:59 America/New_York\nextensions: {1: 3 days}",
         "id,Submitted at\n1,2026-11-02 23:30\n");
  EXPECT_EQ(brief(), "1=x ");
}

TEST_F(LateWork, AColumnOfAmbiguousDatesIsRefused) {
  put("1/positive_sum.cpp", "x");
  assign_due("", "id,Submitted at\n1,02/12/2026 10:00\n");
  EXPECT_PRED2(contains, refusal(), "date_order");
  assign_due("date_order: month-first", "id,Submitted at\n1,02/12/2026 10:00\n");
  EXPECT_EQ(brief(), "1=x ");
}

TEST_F(LateWork, WorkWithoutASubmissionTimeIsHeld) {
  put("Ana_12_assignsubmission_file/positive_sum.cpp", "a");
  put("Bo_13_assignsubmission_file/positive_sum.cpp", "b");
  EXPECT_EQ(brief(), "12=a 13=b ");
  assign_due("late_penalty: 20%");
  EXPECT_EQ(brief(), "12=held 13=held ");
  assign_due("late_penalty: 20%\nsubmitted: {Bo: late, others: on time}");
  EXPECT_EQ(brief(), "12=a 13=b-20% ");
}

TEST_F(LateWork, MoodlesStatusSaysHowLateADraftIs) {
  put("Ana_12_assignsubmission_file/positive_sum.cpp", "a");
  put("Bo_13_assignsubmission_file/positive_sum.cpp", "b");
  put("Cy_14_assignsubmission_file/positive_sum.cpp", "c");
  assign_due("late_penalty: {per_day: 10%}",
             "Identifier,Full name,Status\nParticipant 12,Ana,Submitted for grading\n"
             "Participant 13,Bo,Draft (not submitted) - 2 days 3 hours late\n"
             "Participant 14,Cy,No submission\n");
  EXPECT_EQ(brief(), "12=a 13=b-30% 14=held ");
}

TEST_F(LateWork, AStatusAndATimeThatDisagreeAreHeldUnlessTheTimeIsImpossible) {
  const std::string roster =
      "Identifier,Full name,Status,Last modified (submission)\n"
      "Participant 12,Ana,Submitted for grading,2026-02-10 21:00\n"
      "Participant 13,Bo,Submitted for grading - 1 hour late,";
  put("Ana_12_assignsubmission_file/positive_sum.cpp", "a");
  put("Bo_13_assignsubmission_file/positive_sum.cpp", "b");
  assign_due("late_penalty: 20%", roster + "2026-02-11 01:00\n");
  EXPECT_EQ(brief(), "12=a 13=held ");
  assign_due("late_penalty: 20%", roster + "2026-02-10 21:00\n");
  EXPECT_EQ(brief(), "12=a 13=b-20% ");
}

TEST_F(LateWork, TwoColumnsOfTimesAreRefused) {
  put("1/positive_sum.cpp", "x");
  assign_due("", "id,Submitted at,Resubmitted at\n1,2026-02-12 10:00,2026-02-15 10:00\n");
  EXPECT_PRED2(contains, refusal(), "submitted_column");
}

TEST_F(LateWork, CanvasSaysOnlyThatWorkIsLate) {
  put("ana_101_5001_positive_sum.cpp", "a");
  put("bo_LATE_102_5002_positive_sum.cpp", "b");
  for (const auto& [keys, late] : std::vector<std::pair<std::string, std::string>>{
           {"", "b-100%"},
           {"late_penalty: 20%", "b-20%"},
           {"late_penalty: 20%\ndeducted_by: canvas", "b"},
           {"late_penalty: {per_day: 10%}", "held"},
           {"late_penalty: {per_day: 10%}\nsubmitted: {others: on time}", "held"},
           {"late_penalty: 20%\ngrace: 1 hour", "held"},
           {"late_penalty: 20%\nextensions: {102: 1 day}", "held"},
           {"late_penalty: 20%\nextensions: {102: 1 day}\nsubmitted: {102: 2026-02-13 12:00}", "b"},
           {"late_penalty: {per_day: 10%}\nsubmitted: {102: 2 days late}", "b-20%"}}) {
    assign_due(keys);
    EXPECT_EQ(brief(), "101=a 102=" + late + " ") << keys;
  }
}

TEST_F(LateWork, CanvasCannotDeductFromAnotherDownload) {
  put("ana/positive_sum.cpp", "a");
  assign_due("deducted_by: canvas");
  EXPECT_PRED2(contains, refusal(), "needs a download from Canvas");
}

TEST_F(LateWork, AMisspeltExtensionIsRefused) {
  put("ana_LATE_101_5001_positive_sum.cpp", "a");
  assign_due("late_penalty: 20%\nextensions: {anna: 1 day}", "id,name\n101,Ana\n");
  EXPECT_PRED2(contains, refusal(), "no student is called 'anna'");
  assign_due("late_penalty: 20%\nextensions: {anna: 1 day}");
  EXPECT_PRED2(contains, refusal(), "no student is called 'anna'");
  assign_due("late_penalty: 20%\nextensions: {102: 1 day}");
  EXPECT_EQ(brief(), "101=a-20% ");
}

TEST_F(LateWork, AClonesCommitsAreItsAttempts) {
  NEEDS(!find_program("git").empty(), "deadlines for clones (git is not installed)");
  for (const std::string student : {"ana", "extended"}) {
    put(student + "/positive_sum.cpp", "early");
    commit(student, "2026-02-10");
  }
  for (const std::string student : {"ana", "extended", "tardy"}) {
    put(student + "/positive_sum.cpp", "later");
    commit(student, "2026-02-14");
  }
  assign_due("extensions: {extended: 2026-02-15 00:00 UTC}");
  EXPECT_EQ(brief(), "ana=early extended=later tardy=later-100% ");
  assign_due("extensions: {extended: 2026-02-15 00:00 UTC}\nlate_penalty: 20%");
  EXPECT_EQ(brief(), "ana=later-20%/early extended=later tardy=later-20% ");
  EXPECT_EQ(read().warnings, Strings());
}

TEST_F(LateWork, ACloneWithoutACertainDateIsHeld) {
  NEEDS(!find_program("git").empty(), "deadlines for clones (git is not installed)");
  put("backdated/positive_sum.cpp", "a");
  commit("backdated", "2026-02-10", "2026-02-20");
  put("uncommitted/positive_sum.cpp", "b");
  commit("uncommitted", "2026-02-10");
  put("uncommitted/positive_sum.cpp", "c");
  assign_due("late_penalty: 20%");
  EXPECT_EQ(brief(), "backdated=held uncommitted=held ");
  EXPECT_PRED2(contains, read().warnings.at(0), "dates on both sides of the deadline");
  assign_due("late_penalty: 20%\nsubmitted: {others: late}");
  EXPECT_EQ(brief(), "backdated=a-20% uncommitted=c-20%/b ");
}

#ifdef FORKJOIN_HAS_ARCHIVE

TEST_F(LateWork, ACloneInAnArchiveKeepsItsHistory) {
  NEEDS(!find_program("git").empty(), "deadlines for clones (git is not installed)");
  put("ana/positive_sum.cpp", "a");
  commit("ana", "2026-02-10");
  put("bo/positive_sum.cpp", "b");
  commit("bo", "2026-02-14");
  write_zip(folder(), folder().parent_path() / "clones.zip");
  assign_due("late_penalty: 20%");
  EXPECT_EQ(brief("../clones.zip"), "ana=a bo=b-20% ");
}

#endif

}  // namespace
}  // namespace forkjoin
