// Answers of several files and in other shapes, as downloads hold them. Nothing is built.
#include "authoring/scaffold.hpp"
#include "classroom/copies.hpp"
#include "intake/archive.hpp"
#include "intake/delivery_store.hpp"
#include "intake/names.hpp"
#include "tests/unit/intake_fixture.hpp"

namespace forkjoin {
namespace {

class SubmittedFiles : public IntakeFixture {
 protected:
  // The exercise `hist`, as `author new` makes it.
  fs::path assign_sample(const std::string& shape, const std::string& language) {
    const fs::path own = folder().parent_path() / "own";
    create_exercise(this_machine(), own, {"hist", "01-x", "", false, shape, language});
    reload_sample();
    return own / "exercises/01-x/hist";
  }

  void reload_sample() {
    assignment = load_assignment(put("../hw.yaml", "private: own\nexercises: [hist]\n"), {});
  }

  // "ID: NAME=LAST-LINE ..." for each student, with "-20%" after late work and " /" between
  // attempts.
  std::string files(const fs::path& name = "") const {
    Strings students;
    for (const Submission& student : read(name).students) {
      Strings answers;
      for (const SubmittedAnswer& answer :
           student.answers.empty() ? std::vector<SubmittedAnswer>() : answers_of(student)) {
        std::string& text = answers.emplace_back();
        for (const SourceFile& file : files_of(answer, assignment.exercises[0].exercise)) {
          text += " " + file.name + "=" + lines_of(file.text).back();
        }
        const int percent = static_cast<int>(answer.lateness.percent);
        text += percent > 0 ? " -" + std::to_string(percent) + "%" : "";
      }
      students.push_back(student.id + ":" + join(answers, " /") +
                         (student.holds.empty() ? "" : " held"));
    }
    return join(students, "; ");
  }

  static std::vector<SubmittedAnswer> answers_of(const Submission& student) {
    return student.answers.begin()->second;
  }

  const std::string uses_pool = "#include \"pool.hpp\"\n";
};

TEST_F(SubmittedFiles, IncludedHeadersAndTheirSourcesJoinTheAnswer) {
  put("ana/positive_sum.cpp", "#include \"detail/pool.hpp\"\n#include \"positive_sum_math.h\"\na");
  put("ana/detail/pool.hpp", "b");
  put("ana/detail/pool.cpp", "c");
  put("ana/positive_sum_math.h", "d");
  put("ana/positive_sum_math.cpp", "e");
  put("ana/unused.hpp", "f");
  put("bo/src/positive_sum.cpp", uses_pool + "a");
  put("bo/include/pool.hpp", "b");
  put("bo/old/pool.hpp", "c");
  EXPECT_EQ(files(),
            "ana: positive_sum.cpp=a detail/pool.hpp=b positive_sum_math.h=d detail/pool.cpp=c "
            "positive_sum_math.cpp=e; bo: positive_sum.cpp=a pool.hpp=b");
  const Submission ana = read().students[0];
  EXPECT_EQ(ana.notes + answers_of(ana)[0].notes, Strings());
}

TEST_F(SubmittedFiles, LayoutsThatAMakefileWouldBuildAreTaken) {
  put("ana/src/positive_sum.cpp", "#include \"../pools/pool.hpp\"\na");
  put("ana/pools/pool.hpp", "extern int total;");
  put("ana/src/globals.cpp", "int total;");
  put("bo/positive_sum.cpp", "a");
  EXPECT_EQ(files(),
            "ana: positive_sum.cpp=a pool.hpp=extern int total; globals.cpp=int total;; bo: "
            "positive_sum.cpp=a");
}

TEST_F(SubmittedFiles, ACopyOfAGivenFileInAFolderIsTheCoursesOwn) {
  const fs::path exercise = assign_sample("files", "c");
  put("../mine/lib/tally.h", read_file(exercise / "tally.h"));
  put("../mine/tally.c", "");
  const Answer answer = read_answer(assignment.exercises[0].exercise,
                                    put("../mine/hist.c", "#include \"lib/tally.h\""));
  EXPECT_EQ(answer.names(), words_of("hist.c tally.c"));
  EXPECT_EQ(answer.files[0].text, "#include \"tally.h\"");
}

TEST_F(SubmittedFiles, TwoFilesCalledMainAreBothGraded) {
  const fs::path exercise = assign_sample("function", "c");
  fs::rename(exercise / "hist.c", exercise / "main.c");
  const fs::path solution = exercise / "../../../solutions/01-x/hist";
  fs::rename(solution / "hist.c", solution / "main.c");
  write_file(exercise / "exercise.yaml",
             read_file(exercise / "exercise.yaml") + "files: [main.c]\n");
  reload_sample();
  put("canvas/ana_11_501_main.c", "a");
  put("canvas/ana_11_502_main-1.c", "b");
  put("canvas/bo_12_503_main.c", "c");
  EXPECT_EQ(files("canvas"), "11: main.c=b / main.c=a; 12: main.c=c");
}

TEST_F(SubmittedFiles, APlatformsNamesAreUndone) {
  put("canvas/ana_11_501_positive_sum-1.cpp", "#include \"detail/pool.hpp\"\na");
  put("canvas/ana_11_502_Pool-2.hpp", "b");
  put("canvas/ana_11_503_pool (1).cpp", "c");
  put("canvas/bo_12_504_positive_sum.cpp", uses_pool + "a");
  put("canvas/bo_12_505_pool.hpp", "old");
  put("canvas/bo_12_506_pool-1.hpp.txt", "new");
  EXPECT_EQ(files("canvas"),
            "11: positive_sum.cpp=a detail/pool.hpp=b detail/pool.cpp=c; "
            "12: positive_sum.cpp=a pool.hpp=new");
  put("moodle/Ana_12_assignsubmission_file_positive_sum.cpp", uses_pool + "a");
  put("moodle/Ana_12_assignsubmission_file_POOL.HPP", "b");
  put("moodle/Ana_12_assignsubmission_file_pool_test.hpp", "c");
  EXPECT_EQ(files("moodle"), "12: positive_sum.cpp=a pool.hpp=b");
}

TEST_F(SubmittedFiles, ACopiedLibraryDoesNotDisplaceTheStudentsFiles) {
  for (int i = 0; i < 270; ++i) {
    put("ana/a/library/" + std::to_string(i) + (i < 30 ? ".cpp" : ".hpp"), "x");
  }
  put("ana/positive_sum.cpp", uses_pool + "a");
  put("ana/pool.hpp", "b");
  put("ana/pool.cpp", "c");
  EXPECT_EQ(files(), "ana: positive_sum.cpp=a pool.hpp=b pool.cpp=c");
}

TEST_F(SubmittedFiles, AnAnswerIsAsLateAsItsLatestFile) {
  assign("late_penalty: 20%");
  put("ana_11_501_positive_sum.cpp", uses_pool + "a");
  put("ana_11_502_pool.hpp", "b");
  put("ana_LATE_11_601_pool-1.hpp", "fixed");
  put("bo_12_503_positive_sum.cpp", uses_pool + "a");
  put("bo_12_504_pool.hpp", "b");
  put("bo_LATE_12_602_positive_sum-1.cpp", uses_pool + "fixed");
  put("cy_13_505_positive_sum.cpp", "a");
  put("cy_LATE_13_603_unused.hpp", "b");
  EXPECT_EQ(files(),
            "11: positive_sum.cpp=a pool.hpp=fixed -20% / positive_sum.cpp=a pool.hpp=b; "
            "12: positive_sum.cpp=fixed pool.hpp=b -20% / positive_sum.cpp=a pool.hpp=b; "
            "13: positive_sum.cpp=a");
}

TEST_F(SubmittedFiles, ALaterUploadTakesOnlyTheFilesThatItLacks) {
  put("1/ana_11_501_positive_sum.cpp", uses_pool + "a");
  put("1/ana_11_502_pool.hpp", "b");
  put("1/ana_11_503_pool.cpp", "c");
  remember("1");
  put("2/ana_11_601_pool-1.cpp", "fixed");
  EXPECT_EQ(files("2"),
            "11: positive_sum.cpp=a pool.hpp=b pool.cpp=fixed / "
            "positive_sum.cpp=a pool.hpp=b pool.cpp=c");
  put("3/ana_11_701_positive_sum-1.cpp", uses_pool + "a");
  put("3/ana_11_702_pool-1.hpp", "inline");
  EXPECT_EQ(files("3"), "11: positive_sum.cpp=a pool.hpp=inline");
}

TEST_F(SubmittedFiles, EachCommitHasItsOwnFiles) {
  NEEDS(!find_program("git").empty(), "clones (git is not installed)");
  assign("deadline: 2026-02-12 23:59 UTC\nlate_penalty: 20%");
  put("ana/positive_sum.cpp", "#include \"barrier.hpp\"\na");
  put("ana/barrier.hpp", "b");
  put("ana/barrier.cpp", "c");  // Another exercise has that name.
  commit("ana", "2026-02-10");
  put("ana/barrier.hpp", "inline");
  fs::remove(folder() / "ana/barrier.cpp");
  commit("ana", "2026-02-14");
  put("ana/unused.hpp", "not committed");
  EXPECT_EQ(files(),
            "ana: positive_sum.cpp=a barrier.hpp=inline -20% / "
            "positive_sum.cpp=a barrier.hpp=b barrier.cpp=c");
  assign("deadline: 2026-02-15 23:59 UTC\nlate_penalty: 20%");
  put("ana/barrier.hpp", "not committed");
  EXPECT_EQ(brief(), "ana=held ");
}

TEST_F(SubmittedFiles, TheDigestCoversEveryFileOfTheAnswerAndNoOther) {
  const auto fingerprint = [&] { return fingerprint_of(read().students[0], ""); };
  put("ana/positive_sum.cpp", uses_pool);
  const std::string alone = fingerprint();
  put("ana/unused.hpp", "a");
  EXPECT_EQ(fingerprint(), alone);
  put("ana/pool.hpp", "a");
  const std::string with_header = fingerprint();
  EXPECT_NE(with_header, alone);
  put("ana/pool.hpp", "b");
  EXPECT_NE(fingerprint(), with_header);
}

TEST_F(SubmittedFiles, WorkThatWasStoredWithoutItsHeadersIsStillTheSameWork) {
  assign("deadline: 2026-02-12 23:59 UTC\nlate_penalty: 20%\nsubmitted: {ana: on time}");
  put("ana/positive_sum.cpp", uses_pool + "a");
  remember();
  const std::string overridden = fingerprint_of(read().students[0], "");
  const fs::path stored = delivery_file(folder() / "results");
  Json json = Json::parse(read_file(stored));
  json["deliveries"][0]["attempts"][0].erase("companions");
  json["deliveries"][0]["attempts"][0].erase("predates_companions");
  write_file(stored, json.dump());

  put("ana/pool.hpp", "b");
  remember();
  EXPECT_EQ(files(), "ana: positive_sum.cpp=a pool.hpp=b");
  EXPECT_TRUE(is_fingerprint_of(overridden, read().students[0], ""));
  put("ana/pool.hpp", "changed");
  EXPECT_EQ(brief(), "ana=held ");
  EXPECT_FALSE(is_fingerprint_of(overridden, read().students[0], ""));
}

TEST_F(SubmittedFiles, AnotherShapeIsNamed) {
  put("ana/positive_sum.c", "a");
  put("ana/positive_sum.cpp", read_file(assignment.exercises[0].exercise.stub()));
  put("bo/positive_sum.hpp", "b");
  put("cy/positive_sum.c", "older");
  put("cy/positive_sum.cpp", "c");
  EXPECT_EQ(files(), "ana: positive_sum.cpp=a; bo: held; cy: positive_sum.cpp=c");
  const Submissions work = read();
  const std::string shape = "this exercise takes C++, in positive_sum.cpp";
  ASSERT_EQ(work.warnings.size(), 1);
  EXPECT_CONTAINS(work.warnings[0], shape);
  EXPECT_CONTAINS(join(answers_of(work.students[0])[0].notes, " "), shape);
  EXPECT_CONTAINS(work.students[1].holds.at(0).reason, shape);
  EXPECT_CONTAINS(work.students[1].wrong_shapes.at("positive-sum"), shape);
}

TEST_F(SubmittedFiles, ListedFilesAreFoundOrMissed) {
  const fs::path exercise = assign_sample("files", "c");
  put("ana/hist.c", read_file(exercise / "hist.c"));
  put("ana/tally (1).c", "b");
  put("bo/hist.c", "a");
  put("cy/hist.c", "a");
  put("cy/counting.c", "b");
  put("di/tally.c", "b");
  EXPECT_EQ(files(), "ana: hist.c=} tally.c=b; bo: hist.c=a; cy: hist.c=a held; di: held");
  const Submissions work = read();
  EXPECT_TRUE(has_begun(work.students[0], assignment.exercises[0].exercise));
  EXPECT_CONTAINS(work.warnings.at(0), "bo, hist: there is no file tally.c");
  EXPECT_CONTAINS(work.students[3].holds.at(0).reason, "takes C, in hist.c and tally.c");
}

TEST_F(SubmittedFiles, AMainFileNeedNotBeNamedAfterItsExercise) {
  const fs::path exercise = assign_sample("files", "c");
  fs::rename(exercise / "hist.c", exercise / "main.c");
  write_file(exercise / "exercise.yaml",
             replace_all(read_file(exercise / "exercise.yaml"), "hist.c", "main.c"));
  reload_sample();
  put("ana_11_501_main-1.c", "a");
  put("ana_11_502_tally.c", "b");
  EXPECT_EQ(files(), "11: main.c=a tally.c=b");
}

TEST_F(SubmittedFiles, AHeaderCanBeTheMainFile) {
  assign_sample("header", "cpp");
  put("ana/Hist (1).hpp", "a");
  put("ana/hist_test.cpp", "a test driver");
  put("bo/hist.h", "b");
  put("cy/hist.hpp", "c");
  put("cy/hist.cpp", "d");
  EXPECT_EQ(files(),
            "ana: hist.hpp=a / hist.hpp=a test driver; bo: hist.hpp=b; cy: hist.hpp=c hist.cpp=d");
}

TEST_F(SubmittedFiles, CopiesAndExportsCoverEveryFile) {
  const fs::path exercise = assign_sample("files", "cpp");
  const fs::path solution = assignment.exercises[0].exercise.solution_folder();
  for (const char* student : {"ana", "bo", "cy"}) {
    put(fs::path(student) / "hist.cpp", read_file(solution / "hist.cpp"));
  }
  put("ana/tally.cpp", read_file(solution / "alternatives/no_local_table/tally.cpp"));
  put("bo/tally.cpp", "b");
  put("cy/tally.cpp", "c");
  const Submissions work = read();
  const auto jobs = [&] { return list_jobs(this_machine().tools(), assignment, work.students, 1); };
  const std::vector<Copies> copies = find_copies(assignment, jobs());
  ASSERT_EQ(copies.size(), 1);
  EXPECT_EQ(copies[0].published, "alternatives/no_local_table");
  EXPECT_EQ(exported_sources(assignment, jobs()).at("hist/students/bo/tally.cpp"), "b");

  for (const fs::path& file : {exercise / "tally.hpp", solution / "tally.cpp"}) {
    const std::string key = jobs()[0].key;
    write_file(file, read_file(file) + "// changed\n");
    EXPECT_NE(jobs()[0].key, key) << file;
  }
}

TEST(CopyNumber, OnlyMarksOfACopyAreIgnored) {
  EXPECT_EQ(copy_number("a/Pool (2).HPP", "pool.hpp"), 2);
  EXPECT_EQ(copy_number("pool.hpp-1", "pool.hpp"), 1);
  EXPECT_EQ(copy_number("pool - Copy.hpp", "pool.hpp"), 0);
  EXPECT_EQ(copy_number("step-1.hpp", "step-1.hpp"), 0);
  for (const char* other : {"pool2.hpp", "pool_old.hpp", "pool.h", "spool.hpp", "pool.hpp.bak"}) {
    EXPECT_EQ(copy_number(other, "pool.hpp"), std::nullopt) << other;
  }
  for_mutations_of("pool (12).hpp.txt", [](const std::string& name) {
    if (const auto number = copy_number(name, "pool.hpp")) {
      EXPECT_CONTAINS(lower_case(name), ".hpp");
      EXPECT_LT(*number, 100);
    }
  });
}

}  // namespace
}  // namespace forkjoin
