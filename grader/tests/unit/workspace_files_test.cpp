// A student's folder for an exercise of several files, in C, or in a header. Nothing is built.
#include "authoring/scaffold.hpp"
#include "study/answer_files.hpp"
#include "study/pages.hpp"
#include "study/saves.hpp"
#include "study/workspace.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

class WorkspaceFiles : public testing::Test {
 protected:
  Exercise create(const std::string& id, const std::string& shape = "files",
                  const std::string& language = "c") const {
    const fs::path course = scratch.path() / id;
    create_exercise(this_machine(), course, {id, "01-x", "", false, shape, language});
    return load_exercises(course, model_names()).at(0);
  }

  TemporaryFolder scratch;
  fs::path work = scratch.path() / "work";
  fs::path folder = work / "hist";
};

TEST_F(WorkspaceFiles, StartCopiesOnlyWhatIsNotThere) {
  const Exercise exercise = create("hist");
  EXPECT_EQ(start_exercise(work, exercise), (Paths{folder / "hist.c", folder / "tally.c"}));
  write_file(folder / "tally.c", "mine");
  fs::remove(folder / "hist.c");
  EXPECT_EQ(student_file(work, exercise).file, folder / "hist.c");
  EXPECT_CONTAINS(student_file(work, exercise).note, "copies the stub of hist.c");
  EXPECT_EQ(start_exercise(work, exercise), Paths{folder / "hist.c"});
  EXPECT_EQ(read_file(folder / "tally.c"), "mine");
}

TEST_F(WorkspaceFiles, ResetBacksUpEveryChangedFileAndKeepsTheStudentsOwn) {
  const Exercise exercise = create("hist");
  for (const char* name : {"hist.c", "tally.c", "own.h"}) {
    write_file(folder / name, name);
  }
  EXPECT_EQ(reset_exercise(work, exercise),
            (Paths{folder / "hist.c.1.bak", folder / "tally.c.1.bak"}));
  EXPECT_EQ(read_file(folder / "tally.c.1.bak"), "tally.c");
  EXPECT_EQ(read_file(folder / "tally.c"), read_file(exercise.folder() / "tally.c"));
  EXPECT_EQ(read_file(folder / "own.h"), "own.h");
  EXPECT_EQ(reset_exercise(work, exercise), Paths());
}

TEST_F(WorkspaceFiles, ResetSetsAsideASourceThatWouldBeBuiltWithTheStub) {
  const Exercise exercise = create("hist", "header", "cpp");
  write_file(folder / "hist.cpp", "mine");
  EXPECT_EQ(reset_exercise(work, exercise), Paths{folder / "hist.cpp.1.bak"});
  EXPECT_EQ(read_file(folder / "hist.cpp.1.bak"), "mine");
}

TEST_F(WorkspaceFiles, NotesNameAChangedStubAndAnotherLanguage) {
  const Exercise exercise = create("hist");
  start_exercise(work, exercise);
  write_file(folder / "tally.c", "mine");
  EXPECT_EQ(student_file(work, exercise).note, "");
  write_file(exercise.folder() / "tally.c", "updated");
  EXPECT_CONTAINS(student_file(work, exercise).note, "tally.c was edited later");
  write_file(folder / "hist.cpp", "mine");
  EXPECT_CONTAINS(student_file(work, exercise).note,
                  "hist.cpp is not graded: this exercise takes C, in hist.c and tally.c");
}

TEST_F(WorkspaceFiles, ARenameMovesEveryFileAndCorrectsItsIncludes) {
  start_exercise(work, create("old"));
  write_file(work / "old/tally.c", "#include \"old.h\"\n");
  write_file(work / "old/detail/own.h", "#include \"old.h\"\n");
  write_file(work / "old/detail/notes.txt", "mine");
  Exercise exercise = create("hist");
  EXPECT_EQ(stray_copies(work, {exercise}), Paths{work / "old/old.c"});
  exercise.manifest.formerly = {"old"};
  EXPECT_EQ(follow_renames(work, {exercise}).size(), 1);
  for (const char* name : {"hist.c", "tally.c", "detail/own.h"}) {
    EXPECT_CONTAINS(read_file(folder / name), "#include \"hist.h\"");
  }
  EXPECT_EQ(read_file(folder / "detail/notes.txt"), "mine");
  EXPECT_FALSE(fs::exists(work / "old"));
  EXPECT_EQ(student_file(work, exercise).note, "");
}

TEST_F(WorkspaceFiles, ANewHeaderIsASave) {
  start_exercise(work, create("hist"));
  SaveWatcher watcher(folder / "hist.c");
  write_file(folder / "build/hist.c", "the debugger's copy");
  EXPECT_EQ(watcher.poll(), Save::none);
  for (const char* name : {"tally.c", "detail/new.h"}) {
    write_file(folder / name, "mine");
    EXPECT_EQ(watcher.poll(), Save::in_progress);
    EXPECT_EQ(watcher.poll(), Save::finished);
  }
}

TEST_F(WorkspaceFiles, AnyFileOrTheFolderStandsForTheAnswer) {
  const std::vector<Exercise> exercises = {create("hist"), create("other")};
  const fs::path mine = scratch.path() / "mine";
  write_file(mine / "hist.c", "#include \"detail/own.h\"\n");
  write_file(mine / "tally.c", "");
  write_file(mine / "detail/own.h", "");
  write_file(mine / "attempt.c", "");
  for (const fs::path& path : {mine, mine / "hist.c", mine / "tally.c", mine / "detail/own.h"}) {
    EXPECT_EQ(exercise_of_path(exercises, path), exercises.data()) << path;
    EXPECT_EQ(main_file_for(exercises[0], path), mine / "hist.c");
  }
  EXPECT_EQ(exercise_of_path(exercises, mine / "attempt.c"), nullptr);
  EXPECT_EQ(main_file_for(exercises[0], mine / "attempt.c"), mine / "attempt.c");
}

TEST_F(WorkspaceFiles, PagesShowEveryContractAndEveryDifference) {
  const Exercise exercise = create("hist");
  EXPECT_CONTAINS(task_page(exercise, {}, 100), "void tally_bytes(");
  write_file(folder / "hist.c", read_file(exercise.reference()));
  write_file(folder / "tally.c", "mine");
  EXPECT_CONTAINS(solution_diff(exercise, folder / "hist.c", {}), "++local[bytes[i]];");
}

}  // namespace
}  // namespace forkjoin
