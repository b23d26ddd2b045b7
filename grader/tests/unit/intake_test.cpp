// What really arrives from a class: the layouts, which file is taken, and what is refused.
#include "intake/collector.hpp"
#include "tests/unit/intake_fixture.hpp"

namespace forkjoin {
namespace {

using Intake = IntakeFixture;

TEST_F(Intake, FindsARenamedOrDeeplyNestedFile) {
  for (const char* name :
       {"hw/hw/positive_sum.cpp", "Positive_Sum.CPP", "positive_sum (1).cpp", "positive_sum-2.cpp",
        "positive_sum.cpp.txt", "positive-sum.cc", "positive_sum_irwin.cpp", "hw1-PositiveSum.cpp",
        "positive_sum-3f2b8c1e-7a4d-4e0b-9c55-1d2e3f4a5b6c.cpp"}) {
    const fs::path file = put(fs::path("ana") / name, "mine");
    EXPECT_EQ(brief(), "ana=mine ") << name;
    fs::remove(file);
  }
}

TEST_F(Intake, IgnoresClutterTestsAndOurOwnFiles) {
  for (const char* name :
       {"__MACOSX/._positive_sum.cpp", ".git/positive_sum.cpp", "build/positive_sum.cpp",
        "positive_sum.cpp~", "positive_sum.cpp.bak", "#positive_sum.cpp#", "test.cpp",
        "exercise.yaml", "solutions/03-simd/positive-sum/positive_sum.cpp"}) {
    put(fs::path("ana") / name, "not mine");
  }
  put("ana/positive_sum.cpp", read_file(assignment.exercises[0].exercise.stub()));
  put("ana/positive_sum (2).cpp", "");
  put("ana/deep/down/positive_sum.cpp", "mine");
  put("results/positive_sum.cpp", "ours");
  EXPECT_EQ(brief(), "ana=mine ");
  EXPECT_EQ(read().students[0].answers.at("positive-sum").at(0).notes, Strings());
}

TEST_F(Intake, SaysWhichOfTwoFilesItPicked) {
  put("ana/positive_sum.cpp", "first");
  put("ana/positive_sum (2).cpp", "second");
  EXPECT_EQ(brief(), "ana=second ");
  EXPECT_EQ(read().students.at(0).answers.at("positive-sum").at(0).notes,
            Strings{"Several files differ: positive_sum (2).cpp was graded, and not "
                    "positive_sum.cpp."});
}

TEST_F(Intake, AFileThatMatchesNoExerciseIsHeldUntilItIsNamed) {
  put("ana/homework/main.cpp", "mine");
  put("bo/amdahl.cpp", "another exercise");
  EXPECT_EQ(brief(), "ana=held bo=- ");
  EXPECT_PRED2(contains, read().students[0].holds.at(0).reason, "homework/main.cpp");
  assign("files: {ana: {positive-sum: main.cpp}}");
  EXPECT_EQ(brief(), "ana=mine bo=- ");
  assign("files: {ana: {positive-sum: none}}");
  EXPECT_EQ(brief(), "ana=- bo=- ");
  assign("files: {ana: {positive-sum: mian.cpp}}");
  EXPECT_EQ(brief(), "ana=held bo=- ");
  put("ana/positive_sum.cpp", "again");
  assign("files: {ana: {positive-sum: none}}");
  EXPECT_EQ(brief(), "ana=again bo=- ");
}

TEST_F(Intake, AFileThatMayContainTheAnswerIsHeld) {
  put("ana/report.pdf", "");
  put("ana/Makefile", "");
  EXPECT_EQ(brief(), "ana=- ");
  for (const char* name :
       {"positive_sum", "positive_sum.cpp.gz", "positive_sum.hpp", "homework", "onlinetext.html"}) {
    const fs::path file = put(fs::path("ana") / name, "mine");
    EXPECT_EQ(brief(), "ana=held ") << name;
    fs::remove(file);
  }
}

TEST_F(Intake, AnUncertainChoiceGradesBothFiles) {
  for (const auto& [first, second] : {std::pair("positive_sum.cpp", "positive_sum_2027.cpp"),
                                      {"old/positive_sum-2.cpp", "positive_sum.cpp"},
                                      {"positive_sum_test.cpp", "solution.cpp"}}) {
    fs::remove_all(folder());
    put(fs::path("ana") / first, "first");
    put(fs::path("ana") / second, "second");
    EXPECT_EQ(brief(), "ana=first ");
    EXPECT_EQ(read().students.at(0).answers.at("positive-sum").size(), 2U) << second;
  }
}

TEST_F(Intake, ReadsTheNamesOfCanvas) {
  put("oneil_ana_101_5001_positive_sum.cpp", "old");
  put("oneil_ana_101_5002_positive_sum-1.cpp", "new");
  put("müllerjo_LATE_102_5003_positive_sum.cpp", "late");
  put("LATE_anon_x7Qk2_5004_positive_sum.cpp", "anonymous");
  put("notes.txt", "");
  EXPECT_EQ(read().warnings, Strings{"The file notes.txt belongs to no student."});
  assign("late_penalty: 20%");
  EXPECT_EQ(brief(), "101=new 102=late-20% x7Qk2=anonymous-20% ");
}

TEST_F(Intake, ReadsTheNamesOfMoodle) {
  put("Ana O'Neil_12_assignsubmission_file/positive_sum.cpp", "folder");
  put("Bo Li_13_assignsubmission_file_positive_sum.cpp", "flat");
  EXPECT_EQ(brief(), "12=folder 13=flat ");
}

TEST_F(Intake, ReadsTheNamesOfBlackboard) {
  put("Home_work 1_a_archer_attempt_2027-02-12-20-00-00_positive_sum.cpp", "early");
  put("Home_work 1_a_archer_attempt_2027-02-13-09-00-00_positive_sum.cpp", "later");
  put("Home_work 1_bbaker_attempt_2027-02-12-23-59-30_positive_sum.cpp", "b");
  put("Home_work 1_bbaker_attempt_2027-02-12-23-59-30.txt", "Name: Ben Baker (bbaker)\n");
  EXPECT_EQ(brief(), "a_archer=later bbaker=b ");
  assign("deadline: 2027-02-12 23:59 -05:00\nlate_penalty: 20%");
  EXPECT_EQ(brief(), "a_archer=later-20%/early bbaker=b ");
  put("Home_work 1_bbaker_attempt_2027-02-12-23-59-50_main.cpp", "renamed");
  EXPECT_EQ(brief(), "a_archer=later-20%/early bbaker=held ");
}

TEST_F(Intake, ReadsTheNamesOfBrightspace) {
  put("7001-55 - Ada Archer - Feb 12, 2027 1159 PM/positive_sum.cpp", "a");
  put("7002-55 - Ben Baker-Li - Feb 13, 2027 1205 AM - positive_sum.cpp", "b");
  put("index.html", "");
  assign("deadline: 2027-02-12 23:59 -05:00\nlate_penalty: 20%");
  EXPECT_EQ(brief(), "7001=a 7002=b-20% ");
  EXPECT_EQ(read().warnings, Strings());
}

TEST_F(Intake, FindsAClassThatIsOneFolderDown) {
  put("hw1/ana/positive_sum.cpp", "a");
  put("hw1/bo/positive_sum.cpp", "b");
  EXPECT_EQ(brief(), "ana=a bo=b ");
}

TEST_F(Intake, ALinkIsNotFollowed) {
  put("bo/positive_sum.cpp", "b");
  fs::create_symlink("/nowhere", folder() / "bo/compile_commands.json");
  fs::create_directories(folder() / "ana");
  fs::create_symlink("../bo/positive_sum.cpp", folder() / "ana/positive_sum.cpp");
  EXPECT_EQ(brief(), "ana=held bo=b ");
  fs::rename(folder() / "ana/positive_sum.cpp", folder() / "ana/amdahl.cpp");
  EXPECT_EQ(brief(), "ana=- bo=b ");
}

TEST_F(Intake, RefusesASubmissionOverTheLimits) {
  const auto refusal_after = [&](int entries, std::uint64_t size) {
    Collector files(this_machine(), assignment);
    for (int i = 0; i < entries && files.refusal().empty(); ++i) {
      files.add_entry({.path = "data", .kind = EntryKind::file, .size = size}, {});
    }
    return files.refusal();
  };
  EXPECT_EQ(refusal_after(100'000, 1), "");
  EXPECT_EQ(refusal_after(100'001, 1), "it has more than 100000 files");
  EXPECT_EQ(refusal_after(1, std::uint64_t{5} << 30), "it unpacks to more than 1024 MB");
}

TEST_F(Intake, AnEntrysNameCannotReassignAClassmatesWork) {
  put("Bo Li_13_assignsubmission_file/positive_sum.cpp", "b");
  std::mt19937 random(3);
  for (int trial = 0; trial < 300; ++trial) {
    std::string name = mutated("ana_LATE_101_5001_attempt_2027-02-12-20-00-00_x.cpp", random);
    std::erase_if(name, [](char letter) { return letter == '/' || letter == '\0'; });
    const fs::path file = put("a" + name.substr(0, 200), "a");
    ASSERT_PRED2(contains, brief(), "13=b ") << name;
    fs::remove(file);
  }
}

#ifdef FORKJOIN_HAS_ARCHIVE

TEST_F(Intake, ADateInAnArchivesNameIsNotACanvasId) {
  put("archer_2026_12_11.zip", zip_of({{"positive_sum.cpp", "a"}}));
  put("baker_2026_12_12.zip", zip_of({{"positive_sum.cpp", "b"}}));
  put("cole.zip", zip_of({{"positive_sum.cpp", "c"}}));
  EXPECT_EQ(brief(), "archer_2026_12_11=a baker_2026_12_12=b cole=c ");
}

TEST_F(Intake, TakesOneStudentsArchiveFlatOrNot) {
  put("fox_flat.zip", zip_of({{"positive_sum.cpp", "a"}}));
  put("fox_work.zip", zip_of({{"work/positive_sum.cpp", "b"}, {"work/amdahl.cpp", "c"}}));
  EXPECT_EQ(brief("fox_flat.zip"), "fox_flat=a ");
  EXPECT_EQ(brief("fox_work.zip"), "fox_work=b ");
}

TEST_F(Intake, ABadArchiveIsRefusedAndTheOthersAreRead) {
  const std::string good = zip_of({{"hw/positive_sum.cpp", "mine"}, {"latest", "->elsewhere"}});
  std::string nested = good;
  for (int depth = 0; depth < 4; ++depth) {
    nested = zip_of({{"more.zip", nested}});
  }
  put("download.zip", zip_of({{"absolute.zip", zip_of({{"/positive_sum.cpp", "x"}})},
                              {"broken.zip", good.substr(0, 70)},
                              {"dots.zip", zip_of({{"../positive_sum.cpp", "x"}})},
                              {"nested.zip", nested},
                              {"twice.zip", zip_of({{"inner.zip", good}})}}));
  const Submissions work = read("download.zip");
  for (const auto& [student, cause] : {std::pair("absolute", "has an absolute path"),
                                       {"broken", "cut short"},
                                       {"dots", "leads out of its folder"},
                                       {"nested", "nested more than 4 deep"}}) {
    EXPECT_PRED2(contains, find_student(work.students, student).refusal, cause);
  }
  EXPECT_PRED2(contains, brief("download.zip"), "twice=mine ");
}

TEST_F(Intake, AnAnswerThatIsOnlyInABuildFolderIsHeld) {
  put("ana.zip", zip_of({{"build/positive_sum.cpp", "a"}}));
  EXPECT_EQ(brief(), "ana=held ");
}

TEST_F(Intake, ReadsDeflate64) {
  NEEDS(!find_program("unzip").empty(), "Deflate64 (unzip is not installed)");
  // A short text is the same in both methods, so only the two headers change.
  std::string zip = zip_of({{"hw [1]/positive_sum.cpp", "mine"}});
  zip.at(8) = 9;
  zip.at(zip.find("PK\1\2") + 10) = 9;
  put("ana.zip", zip);
  EXPECT_EQ(brief(), "ana=mine ");
}

TEST_F(Intake, LooksInsideAFolderThatWrapsTheClass) {
  put("class.zip", zip_of({{"hw1/ana/positive_sum.cpp", "a"}, {"hw1/bo/positive_sum.cpp", "b"}}));
  EXPECT_EQ(brief("class.zip"), "ana=a bo=b ");
}

TEST_F(Intake, ADamagedArchiveNeverStopsTheClass) {
  const std::string good = zip_of({{"a/positive_sum.cpp", "mine"}, {"b.zip", zip_of({})}});
  std::mt19937 random(3);
  for (int student = 0; student < 200; ++student) {
    put(std::to_string(student) + ".zip", mutated(good, random));
  }
  EXPECT_EQ(read().students.size(), 200U);
  EXPECT_PRED2(contains, refusal(put("../download.zip", good.substr(0, 60))), "cannot be read");
}

#endif

}  // namespace
}  // namespace forkjoin
