// Several downloads that are graded into one folder, in any order.
#include "tests/unit/intake_fixture.hpp"

namespace forkjoin {
namespace {

class Resubmission : public IntakeFixture {
 protected:
  void assign_worksheet(const std::string& status, const std::string& time) {
    assign("deadline: 2026-02-12 23:59 UTC\nlate_penalty: 20%",
           "Identifier,Full name,Status,Last modified (submission)\n"
           "Participant 11,Ana,Submitted for grading" +
               status + "," + time + "\n");
  }

  const std::string moodle_file = "Ana_11_assignsubmission_file/positive_sum.cpp";
};

TEST_F(Resubmission, AnOlderUploadDoesNotReplaceANewerOne) {
  put("first/ana_101_5001_positive_sum.cpp", "old");
  put("second/ana_101_5002_positive_sum-1.cpp", "new");
  EXPECT_EQ(remember("second"), "101=new ");
  EXPECT_EQ(remember("first"), "101=new ");
}

TEST_F(Resubmission, AStudentsOwnArchiveIsKeptAfterAClassDownload) {
  put("all/ana/positive_sum.cpp", "old");
  put("all/bo/positive_sum.cpp", "b");
  put("mail/ana/positive_sum.cpp", "new");
  remember("all");
  EXPECT_EQ(remember("mail"), "ana=new bo=b ");
  EXPECT_EQ(remember("all"), "ana=new bo=b ");
  put("all/ana/positive_sum.cpp", "newest");
  EXPECT_EQ(remember("all"), "ana=newest bo=b ");
  put("all/ana/positive_sum.cpp", "old");
  EXPECT_EQ(remember("all"), "ana=old bo=b ");
}

TEST_F(Resubmission, AStudentsOwnArchiveKeepsThePlatformsId) {
  put("all/abeann_101_5001_positive_sum.cpp", "old");
  put("mail/Ann Abe/positive_sum.cpp", "new");
  remember("all");
  EXPECT_EQ(remember("mail"), "101=new ");
  EXPECT_EQ(remember("all"), "101=new ");
  EXPECT_EQ(read("all").students.at(0).platform_id, "101");
}

TEST_F(Resubmission, TwoStudentsMaySendArchivesOfOneName) {
  const std::string roster = "id,name\n1,Ann\n2,Bob\n";
  put("hw1/positive_sum.cpp", "a");
  assign("students: {hw1: 1}", roster);
  remember();
  put("hw1/positive_sum.cpp", "b");
  assign("students: {hw1: 2}", roster);
  EXPECT_EQ(remember(), "1=a 2=b ");
}

TEST_F(Resubmission, OnTimeWorkCountsWhereCanvasDeducts) {
  assign("deducted_by: canvas");
  put("first/ana_101_5001_positive_sum.cpp", "old");
  put("second/ana_LATE_101_5002_positive_sum-1.cpp", "new");
  remember("first");
  EXPECT_EQ(remember("second"), "101=new/old ");
}

TEST_F(Resubmission, AChangedLiteralIsNewWorkAndAChangedCommentIsNot) {
  assign("late_penalty: 20%");
  put("first/ana_101_5001_positive_sum.cpp", "f('a');");
  put("second/ana_LATE_101_5002_positive_sum-1.cpp", "f('a');  // Done.");
  put("third/ana_LATE_101_5003_positive_sum-2.cpp", "f('b');");
  remember("first");
  EXPECT_EQ(remember("second"), "101=f('a'); ");
  EXPECT_EQ(remember("third"), "101=f('b');-20%/f('a'); ");
}

TEST_F(Resubmission, AnExerciseThatANewUploadLeavesOutIsKept) {
  put("first/ana_101_5001_positive_sum.cpp", "a");
  put("second/ana_101_5002_amdahl.cpp", "other");
  remember("first");
  EXPECT_EQ(remember("second"), "101=a ");
}

TEST_F(Resubmission, AnEntryOfSubmittedIsForTheWorkThatWasThere) {
  const std::string policy =
      "deadline: 2026-02-12 23:59 UTC\nlate_penalty: {per_day: 10%}\ncutoff: 2026-02-19 23:59\n";
  put("first/ana_LATE_101_5001_positive_sum.cpp", "old");
  put("second/ana_LATE_101_5002_positive_sum-1.cpp", "new");
  assign(policy + "submitted: {101: 1 day late}");
  EXPECT_EQ(remember("first"), "101=old-10% ");
  EXPECT_EQ(remember("second"), "101=held ");
  assign(policy + "submitted: {101: 3 days late}");
  EXPECT_EQ(remember("second"), "101=new-30%/old-10% ");
  assign(policy + "submitted: {101: 9 days late}");
  EXPECT_EQ(remember("second"), "101=old-10% ");
}

TEST_F(Resubmission, OthersDoesNotApplyToALaterSubmission) {
  assign("late_penalty: 20%\nsubmitted: {others: on time}");
  put("ana/positive_sum.cpp", "a");
  EXPECT_EQ(remember(), "ana=a ");
  put("bo/positive_sum.cpp", "b");
  EXPECT_EQ(remember(), "ana=a bo=held ");
}

TEST_F(Resubmission, ANewFileDoesNotGetTheTimeOfAnOldOne) {
  assign_worksheet("", "2026-02-12 20:00");
  put(moodle_file, "old");
  remember();
  put(moodle_file, "new");
  EXPECT_EQ(remember(), "11=held ");
  assign_worksheet(" - 1 day late", "2026-02-14 00:30");
  EXPECT_EQ(remember(), "11=new-20%/old ");
}

TEST_F(Resubmission, AnOldFileDoesNotGetTheTimeOfANewOne) {
  assign_worksheet("", "2026-02-12 20:00");
  put(moodle_file, "old");
  remember();
  assign_worksheet(" - 1 day late", "2026-02-14 00:30");
  EXPECT_EQ(remember(), "11=held ");
  put(moodle_file, "new");
  EXPECT_EQ(remember(), "11=new-20%/old ");
}

TEST_F(Resubmission, TheDownloadOfAnotherAssignmentIsRefused) {
  for (const char* name : {"first/Ana_11", "first/Bo_12", "second/Ana_21", "second/Bo_22"}) {
    put(name + std::string("_assignsubmission_file/positive_sum.cpp"), "x");
  }
  remember("first");
  EXPECT_PRED2(contains, refusal("second"), "another assignment");
}

}  // namespace
}  // namespace forkjoin
