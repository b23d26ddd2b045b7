// What really arrives from a class: which file is taken, for whom, and what is refused.
#include "intake/submissions.hpp"
#include "support/error.hpp"
#include "tests/support.hpp"
#include "toolchain/model.hpp"

#ifdef FORKJOIN_HAS_ARCHIVE
#include <archive.h>
#include <archive_entry.h>
#endif

namespace forkjoin {
namespace {

class Intake : public testing::Test {
 protected:
  fs::path put(const fs::path& name, std::string_view content) const {
    write_file(folder() / name, content);
    return folder() / name;
  }
  fs::path folder() const { return scratch_.path() / "class"; }

  Submissions read(const fs::path& name = "") const {
    return read_submissions(this_machine(), folder() / name, assignment, folder() / "results");
  }

  static std::string source_of(const Submissions& work, const std::string& student) {
    const Submission& submission = find_student(work.students, student);
    return submission.answers.empty() ? "refused: " + submission.refusal
                                      : submission.answers.begin()->second.source;
  }

  void commit(const std::string& student, const std::string& date) const {
    for (const Strings& step : std::vector<Strings>{
             {"init"}, {"add", "."}, {"-c", "user.name=a", "-c", "user.email=", "commit", "-mx"}}) {
      Command git = plain_command(Strings{find_program("git")} + step, folder() / student);
      git.environment.push_back("GIT_COMMITTER_DATE=" + date + "T12:00:00Z");
      ASSERT_TRUE(run(git).succeeded());
    }
  }

  Assignment assignment = plain_assignment(
      select_exercises(load_exercises(source_folder(), model_names()), {"positive-sum"}));

 private:
  TemporaryFolder scratch_;
};

TEST_F(Intake, FindsAFileHoweverItWasRenamedOrBuried) {
  const Strings names = {"hw/hw/positive_sum.cpp", "Positive_Sum.CPP",     "positive_sum (1).cpp",
                         "positive_sum-2.cpp",     "positive_sum.cpp.txt", "positive-sum.cc"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    put("s" + std::to_string(i) + "/" + names[i], "mine");
  }
  const Submissions work = read();
  ASSERT_EQ(work.students.size(), names.size());
  for (const Submission& student : work.students) {
    EXPECT_EQ(source_of(work, student.id), "mine") << student.id;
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
  put("ana/deep/down/positive_sum.cpp", "mine");
  put("results/positive_sum.cpp", "ours");
  const Submissions work = read();
  ASSERT_EQ(work.students.size(), 1U);
  EXPECT_EQ(source_of(work, "ana"), "mine");
  EXPECT_EQ(work.students[0].answers.at("positive-sum").notes, Strings());
}

TEST_F(Intake, SaysWhichOfTwoFilesItPicked) {
  put("ana/positive_sum.cpp", "first");
  put("ana/positive_sum (2).cpp", "second");
  const Answer answer = read().students.at(0).answers.at("positive-sum");
  EXPECT_EQ(answer.source, "second");
  EXPECT_EQ(answer.notes, Strings{"Several files differ: positive_sum (2).cpp was graded, and not "
                                  "positive_sum.cpp."});
}

TEST_F(Intake, ReadsTheNamesOfCanvasAndMoodle) {
  put("oneil_ana_101_5001_positive_sum.cpp", "old");
  put("oneil_ana_101_5002_positive_sum-1.cpp", "new");
  put("müllerjo_LATE_102_5003_positive_sum.cpp", "late");
  put("LATE_anon_x7Qk2_5004_positive_sum.cpp", "anonymous");
  put("Ana O'Neil_12_assignsubmission_file/positive_sum.cpp", "folder");
  put("Bo Li_13_assignsubmission_file_positive_sum.cpp", "flat");
  put("notes.txt", "");
  const Submissions work = read();
  EXPECT_EQ(source_of(work, "101"), "new");
  EXPECT_EQ(source_of(work, "x7Qk2"), "anonymous");
  EXPECT_EQ(source_of(work, "Ana O'Neil"), "folder");
  EXPECT_EQ(source_of(work, "13"), "flat");
  EXPECT_TRUE(find_student(work.students, "müllerjo").answers.at("positive-sum").late);
  EXPECT_FALSE(find_student(work.students, "101").answers.at("positive-sum").late);
  EXPECT_EQ(work.warnings, Strings{"The file notes.txt belongs to no student."});
}

TEST_F(Intake, ARosterNamesStudentsAndShowsWhoIsMissing) {
  put("hw1-ana-o/positive_sum.cpp", "mine");
  put("hw1-cy/positive_sum.cpp", "Cy's");
  put("guest/positive_sum.cpp", "guest's");
  assignment.roster = put("../roster.csv", "id,name,github\n1,Ana,ana-o\n2,Bo,bo\n3,Cy,cy\n");
  const Submissions work = read();
  EXPECT_EQ(source_of(work, "1"), "mine");
  EXPECT_FALSE(find_student(work.students, "Bo").handed_in);
  EXPECT_EQ(work.warnings, Strings{"guest is not on the roster."});
}

TEST_F(Intake, TheEndOfOneNameIsNotTakenForAnother) {
  assignment.roster = put("../roster.csv", "id,name,github\n1,Tom,lee\n2,Ann,annlee\n3,Bo,bo\n");
  put("hw1-ann-lee/positive_sum.cpp", "Ann's");
  EXPECT_EQ(read().warnings,
            Strings{"hw1-ann-lee was taken for the work of Tom (1), by how it ends."});

  put("hw1-bo/positive_sum.cpp", "Bo's");
  EXPECT_FALSE(find_student(read().students, "Tom").handed_in);

  put("hw1-lee/positive_sum.cpp", "Tom's");
  const Submissions work = read();
  EXPECT_EQ(source_of(work, "Tom"), "Tom's");
  EXPECT_EQ(work.warnings, Strings{"hw1-ann-lee is not on the roster."});
}

TEST_F(Intake, AnAccentMayBeALetterOfItsOwn) {
  assignment.roster = put("../roster.csv", "id,name\n1,Jos\u00e9 Nguy\u1ec5n\n2,Jose Nguyen\n");
  put("Jose\u0301 Nguye\u0302\u0303n/positive_sum.cpp", "mine");
  EXPECT_EQ(source_of(read(), "1"), "mine");
}

TEST_F(Intake, AnAccentMayBeALetterOfItsOwnInTheRoster) {
  assignment.roster = put("../roster.csv", "id,name\n1,Jose\u0301 Nun\u0303ez\n2,Jose Nunez\n");
  put("Jos\u00e9 Nu\u00f1ez/positive_sum.cpp", "mine");
  EXPECT_EQ(source_of(read(), "1"), "mine");
}

TEST_F(Intake, WarnsWhereNothingSaysWhetherWorkWasLate) {
  put("ana_101_5001_positive_sum.cpp", "Canvas");
  put("Bo_13_assignsubmission_file/positive_sum.cpp", "Moodle");
  put("cy/positive_sum.cpp", "a clone without its history");
  EXPECT_EQ(read().warnings, Strings());
  assignment.late_penalty = 20;
  EXPECT_PRED2(contains, read().warnings.at(0), "The work of 13, cy counts as on time");
  assignment.roster =
      put("../roster.csv", "Identifier,Status\nParticipant 13,Submitted for grading\n101,\ncy,\n");
  EXPECT_PRED2(contains, read().warnings.at(0), "The work of cy counts as on time");
}

TEST_F(Intake, WarnsOfAClassThatIsOneFolderDown) {
  put("all/ana/positive_sum.cpp", "Ana's");
  EXPECT_EQ(read().warnings, Strings());
  put("all/bo/positive_sum.cpp", "Bo's");
  EXPECT_PRED2(contains, read().warnings.at(0), "If all is the whole class");
}

TEST_F(Intake, AClonesLastCommitBeforeItsDeadlineCounts) {
  NEEDS(!find_program("git").empty(), "deadlines for clones (git is not installed)");
  for (const std::string student : {"ana", "extended"}) {
    put(student + "/positive_sum.cpp", "in time");
    commit(student, "2027-02-10");
  }
  for (const std::string student : {"ana", "extended", "tardy"}) {
    put(student + "/positive_sum.cpp", "afterwards");
    commit(student, "2027-02-14");
  }
  assignment.deadline = parse_moment("2027-02-12 23:59 -05:00");
  assignment.extensions["extended"] = parse_moment("2027-02-15 00:00 UTC").value();
  EXPECT_TRUE(find_student(read().students, "tardy").answers.empty());
  assignment.late_penalty = 20;
  const Submissions work = read();
  EXPECT_EQ(source_of(work, "ana"), "in time");
  EXPECT_EQ(source_of(work, "extended"), "afterwards");
  EXPECT_FALSE(find_student(work.students, "extended").answers.at("positive-sum").late);
  EXPECT_TRUE(find_student(work.students, "tardy").answers.at("positive-sum").late);
  EXPECT_EQ(work.warnings, Strings());
}

TEST_F(Intake, ALinkInAFolderIsNotFollowed) {
  put("bo/positive_sum.cpp", "Bo's");
  fs::create_directories(folder() / "ana");
  fs::create_symlink("../bo/positive_sum.cpp", folder() / "ana/positive_sum.cpp");
  EXPECT_EQ(source_of(read(), "ana"), "refused: the entry 'positive_sum.cpp' is a link");
}

TEST_F(Intake, RefusesMoreThanItsLimits) {
  const std::vector<Exercise> exercises = assignment.plain_exercises();
  const auto refusal_after = [&](int entries, std::uint64_t size) {
    Collector files(exercises);
    for (int i = 0; i < entries && files.refusal().empty(); ++i) {
      files.add_entry({.path = "data", .kind = EntryKind::file, .size = size}, {});
    }
    return files.refusal();
  };
  EXPECT_EQ(refusal_after(100'000, 1), "");
  EXPECT_EQ(refusal_after(100'001, 1), "it has more than 100000 files");
  EXPECT_EQ(refusal_after(1, std::uint64_t{5} << 30), "it unpacks to more than 1024 MB");
}

#ifdef FORKJOIN_HAS_ARCHIVE

// Each entry is a name and its content. Content that starts with "->" makes a link.
std::string zip_of(const std::vector<std::pair<std::string, std::string>>& entries) {
  std::string bytes(1 << 20, '\0');
  std::size_t used = 0;
  archive* const writer = archive_write_new();
  archive_write_set_format_zip(writer);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [name, content] : entries) {
    archive_entry* const entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    if (content.starts_with("->")) {
      archive_entry_set_filetype(entry, AE_IFLNK);
      archive_entry_set_symlink(entry, content.substr(2).c_str());
    } else {
      archive_entry_set_filetype(entry, AE_IFREG);
      archive_entry_set_size(entry, static_cast<la_int64_t>(content.size()));
    }
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

TEST_F(Intake, ABadArchiveIsRefusedAndTheOthersAreRead) {
  const std::string good = zip_of({{"hw/positive_sum.cpp", "mine"}});
  std::string nested = good;
  for (int depth = 0; depth < 4; ++depth) {
    nested = zip_of({{"more.zip", nested}});
  }
  put("download.zip", zip_of({{"absolute.zip", zip_of({{"/positive_sum.cpp", "x"}})},
                              {"broken.zip", good.substr(0, good.size() / 2)},
                              {"dots.zip", zip_of({{"../positive_sum.cpp", "x"}})},
                              {"link.zip", zip_of({{"positive_sum.cpp", "->elsewhere"}})},
                              {"nested.zip", nested},
                              {"twice.zip", zip_of({{"inner.zip", good}})}}));
  const Submissions work = read("download.zip");
  for (const auto& [student, cause] : {std::pair("absolute", "has an absolute path"),
                                       {"broken", "cut short"},
                                       {"dots", "leads out of its folder"},
                                       {"link", "is a link"},
                                       {"nested", "nested more than 4 deep"}}) {
    EXPECT_PRED2(contains, find_student(work.students, student).refusal, cause);
  }
  EXPECT_EQ(source_of(work, "twice"), "mine");
}

TEST_F(Intake, LooksInsideAFolderThatWrapsTheClass) {
  put("class.zip", zip_of({{"hw1/ana/positive_sum.cpp", "a"}, {"hw1/bo/positive_sum.cpp", "b"}}));
  EXPECT_EQ(source_of(read("class.zip"), "bo"), "b");
}

TEST_F(Intake, ADamagedArchiveNeverStopsTheClass) {
  const std::string good = zip_of({{"a/positive_sum.cpp", "mine"}, {"b.zip", zip_of({})}});
  std::mt19937 random(3);
  for (int student = 0; student < 200; ++student) {
    put(std::to_string(student) + ".zip", mutated(good, random));
  }
  EXPECT_EQ(read().students.size(), 200U);
  EXPECT_THROW(read(put("../download.zip", good.substr(0, 60))), UsageError);
}

#endif

}  // namespace
}  // namespace forkjoin
