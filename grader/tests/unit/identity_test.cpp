// Whose work a submission is: rosters, names, and teams.
#include "tests/unit/intake_fixture.hpp"

namespace forkjoin {
namespace {

using Identity = IntakeFixture;

TEST_F(Identity, WorkThatMatchesNobodyIsHeldUntilItIsNamed) {
  const std::string roster = "id,name,github\n1,Ana,ana-o\n2,Bo,bo\n3,Cy,cy\n";
  put("hw1-ana-o/positive_sum.cpp", "a");
  put("hw1-cy/positive_sum.cpp", "c");
  put("guest/positive_sum.cpp", "g");
  assign("", roster);
  EXPECT_EQ(brief(), "1=a 2=- 3=c guest=held ");
  assign("students: {guest: 2}", roster);
  EXPECT_EQ(brief(), "1=a 2=g 3=c ");
  assign("students: {guest: ignore}", roster);
  EXPECT_EQ(brief(), "1=a 2=- 3=c ");
  assign("students: {guest: guest}", roster);
  EXPECT_EQ(brief(), "1=a 2=- 3=c guest=g ");
  assign("students: {guest: 9}", roster);
  EXPECT_PRED2(contains, refusal(), "'9' is not the id of a student");
}

TEST_F(Identity, ASuffixOfOneNameDoesNotMatchAnother) {
  assign("", "id,name,github\n1,Tom,lee\n2,Ann,annlee\n3,Bo,bo\n");
  put("hw1-ann-lee/positive_sum.cpp", "a");
  put("hw1-bo/positive_sum.cpp", "b");
  EXPECT_EQ(brief(), "1=held 2=held 3=b hw1-ann-lee=held ");
}

TEST_F(Identity, AnIdThatIsAnothersUserNameIsHeld) {
  assign("", "id,name,github\n3,Ana,ana\n4,Bo,bo\n5,Di,4\n");
  put("hw1-ana/positive_sum.cpp", "a");
  put("hw1-4/positive_sum.cpp", "d");
  EXPECT_EQ(brief(), "3=a 4=held 5=held hw1-4=held ");
}

TEST_F(Identity, WorkThatOnlyTheWorksheetHasIsHeld) {
  const std::string roster =
      "Identifier,Full name,Status\nParticipant 11,Ana,Submitted for grading\n"
      "Participant 12,Bo,Submitted for grading\nParticipant 13,Cy,No submission\n";
  put("Ana_11_assignsubmission_file/positive_sum.cpp", "a");
  assign("", roster);
  EXPECT_EQ(brief(), "11=a 12=held 13=- ");
  assign("files: {12: {positive-sum: none}}", roster);
  EXPECT_EQ(brief(), "11=a 12=- 13=- ");
}

TEST_F(Identity, AFolderWithSeveralStudentsIsHeld) {
  for (const char* name : {"secA/ann/", "secA/bob/", "cy/old/", "cy/new/", "part1/ana_101_5001_",
                           "part1/bo_102_5002_"}) {
    put(name + std::string("positive_sum.cpp"), "x");
  }
  EXPECT_EQ(brief(), "cy=x part1=held secA=held ");
  assign("students: {secA: secA, part1: ignore}");
  EXPECT_EQ(brief(), "cy=x secA=x ");
}

TEST_F(Identity, WhoeverAnUnknownSubmissionNamesIsHeldWithIt) {
  assign("", "id,name\n1,Ann Abe\n2,Bob Berg\n3,Cy Cole\n4,Di Dunn\n");
  put("bob_hw1/positive_sum.cpp", "b");
  put("homework/cole/positive_sum.cpp", "c");
  put("4/positive_sum.cpp", "d");
  EXPECT_EQ(brief(), "1=- 2=held 3=held 4=d bob_hw1=held homework=held ");
}

TEST_F(Identity, ANumberThatIsAnIdAndAnotherTeamIsHeld) {
  assign("", "id,name,team\n1,Ann,1\n2,Bob,1\n3,Cy,2\n");
  put("1/positive_sum.cpp", "a");
  put("2/positive_sum.cpp", "c");
  EXPECT_EQ(brief(), "1=a 2=a 2?=held 3=held ");
}

TEST_F(Identity, TheExactSpellingDistinguishesFoldedNames) {
  assign("", "id,name\n1,Jan Weiß\n2,Jan Weiss\n");
  put("Jan Weiss/positive_sum.cpp", "a");
  EXPECT_EQ(brief(), "1=- 2=a ");
}

TEST_F(Identity, AccentsCountInAnyUnicodeForm) {
  assign("",
         "id,name\n1,Jo M\u00f6ller\n2,Jo M\u00fcller\n3,Jose\u0301 Nun\u0303ez\n4,Jose Nunez\n");
  put("Jo Mu\u0308ller/positive_sum.cpp", "a");
  put("NU\u00d1EZ, JOS\u00c9/positive_sum.cpp", "b");
  EXPECT_EQ(brief(), "1=- 2=a 3=b 4=- ");
}

TEST_F(Identity, ASimilarNameHoldsTheWorkAndTheStudent) {
  assign("", "id,name\n1,Jo M\u00f6ller\n2,Ben Baker\n3,Cy Cole\n");
  put("Jo Mu\u0308ller/positive_sum.cpp", "a");
  put("Ben Baker/positive_sum.cpp", "b");
  EXPECT_EQ(brief(), "1=held 2=b 3=- Jo Mu\u0308ller=held ");
}

TEST_F(Identity, ARosterWithIdsOfItsOwnIsMatchedByName) {
  put("Ada Archer_501_assignsubmission_file/positive_sum.cpp", "a");
  put("Ben Baker_502_assignsubmission_file/positive_sum.cpp", "b");
  assign("", "id,name\n501,Cy Cole\n502,Ada Archer\n503,Ben Baker\n");
  EXPECT_EQ(brief(), "501=- 502=a 503=b ");
  EXPECT_EQ(find_student(read().students, "Ada Archer").platform_id, "501");
}

TEST_F(Identity, TheWorksheetOfAnotherAssignmentIsRefused) {
  put("Ada Archer_601_assignsubmission_file/positive_sum.cpp", "a");
  assign("", "Identifier,Full name,Status\nParticipant 501,Ada Archer,Submitted for grading\n");
  EXPECT_PRED2(contains, refusal(), "the worksheet of another assignment");
}

TEST_F(Identity, TheRosterOfAnotherClassIsRefused) {
  put("ana/positive_sum.cpp", "a");
  put("bo/positive_sum.cpp", "b");
  assign("", "id,name\n1,Cy Cole\n");
  EXPECT_PRED2(contains, refusal(), "has none of the students");
}

TEST_F(Identity, AnIdAndANameThatDisagreeAreHeld) {
  put("archerada_101_9001_positive_sum.cpp", "a");
  put("bakerben_102_9002_positive_sum.cpp", "b");
  put("colecy_104_9003_positive_sum.cpp", "c");
  assign("", "id,name\n101,Ada Archer\n102,Ben Baker\n103,Cy Cole\n104,Dee Dunn\n105,Fay Fox\n");
  EXPECT_EQ(brief(), "101=a 102=b 103=held 104=held 105=- colecy_104=held ");
}

TEST_F(Identity, NamesakesNeedThePlatformsIds) {
  put("liwei_101_9001_positive_sum.cpp", "a");
  put("liwei_102_9002_positive_sum.cpp", "b");
  assign("", "Student,ID,Section\n\"Li, Wei\",101,A\n\"Li, Wei\",102,A\n");
  EXPECT_EQ(brief(), "101=a 102=b ");
  assign("", "id,name\n1,Wei Li\n2,Wei Li\n");
  EXPECT_EQ(brief(), "1=held 101=held 102=held 2=held ");
  assign("", "id,name\n1,Wei Li\n");
  EXPECT_EQ(brief(), "1=held ");
}

TEST_F(Identity, ATeamsWorkCountsForEveryMember) {
  const std::string roster = "Student,ID,Section\n\"Archer, Ada\",101,A\n\"Baker, Ben\",102,A\n";
  put("teamred_101_9001_positive_sum.cpp", "a");
  assign("", roster);
  EXPECT_EQ(brief(), "101=held 102=held ");
  assign("teams: {Red: [101, Ben Baker]}", roster);
  EXPECT_EQ(brief(), "101=a 102=a ");
  EXPECT_EQ(read().students[1].graded_as, "101");
}

TEST_F(Identity, TeamMembersMustAgree) {
  const std::string roster = "id,name,team\nana,Ana,Red\nbo,Bo,red\ncy,Cy,N/A\n";
  put("ana/positive_sum.cpp", "a");
  assign("", roster);
  EXPECT_EQ(brief(), "ana=a bo=a cy=- ");
  put("bo/positive_sum.cpp", "b");
  EXPECT_EQ(brief(), "ana=held bo=held cy=- ");
  assign("students: {ana: ignore}", roster);
  EXPECT_EQ(brief(), "ana=b bo=b cy=- ");
  assign("", "id,name,team\nana,Ana,none\nbo,Bo,\ncy,Cy,none\n");
  EXPECT_EQ(brief(), "ana=a bo=b cy=- ");
}

TEST_F(Identity, MoodlesGroupFoldersMakeTeams) {
  put("Otters_13_assignsubmission_file/positive_sum.cpp", "a");
  assign("",
         "Identifier,Full name,Status,Group\nParticipant 11,Ana,Submitted for grading,Otters\n"
         "Participant 12,Bo,Submitted for grading,Otters\nParticipant 13,Cy,No submission,Owls\n");
  EXPECT_EQ(brief(), "11=a 12=a 13=- ");

  fs::remove_all(folder());
  put("Otters-Ana_11_assignsubmission_file/positive_sum.cpp", "a");
  put("Otters-Bo_12_assignsubmission_file/positive_sum.cpp", "a");
  EXPECT_EQ(brief(), "11=a 12=a 13=- ");
  EXPECT_EQ(read().students[1].graded_as, "11");
}

}  // namespace
}  // namespace forkjoin
