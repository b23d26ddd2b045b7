// An instructor's own exercise of two C files, from `author new` to a gradebook, a handout and
// Gradescope.
#include "intake/archive.hpp"
#include "tests/end_to_end/classroom_fixture.hpp"

namespace forkjoin {
namespace {

// Its header has the name of one of the system's.
class ClassOfTwoFiles : public ClassroomFixture {
 protected:
  ClassOfTwoFiles() {
    const CliFixture author(cli.folder() / "own");
    EXPECT_TRUE(
        author.forkjoin(words_of("author new 01-x/time --shape files --language c")).succeeded());
    cli.write("hw.yaml", "private: own\nexercises: [time]\n");
  }

  std::string known(const fs::path& name) const { return output("own/solutions/01-x/time" / name); }
};

TEST_F(ClassOfTwoFiles, EveryFileIsGradedAndAChangeToOneRegrades) {
  cli.write("class/ana_11_501_time-1.c", known("time.c"));
  cli.write("class/ana_11_502_Tally.c", known("mistakes/signed_index/tally.c"));
  cli.write("class/bo_12_503_time.c", known("time.c"));
  cli.write("class/cy_13_504_time.cpp", "#include <vector>\n");
  cli.write("class/cy_13_505_tally.c", known("tally.c"));
  EXPECT_CONTAINS(grade().output, "cy (13), time: time.cpp was graded as if it were time.c");
  EXPECT_EQ(totals(), "11=0 12=0 13=0 ");
  EXPECT_CONTAINS(output("out/feedback/11.txt"), "tally.c:6");
  EXPECT_CONTAINS(output("out/feedback/12.txt"), "there is no file tally.c");
  EXPECT_CONTAINS(output("out/feedback/13.txt"), "written in C++");
  EXPECT_CONTAINS(output("out/report.html"), "<summary>Tally.c</summary>");

  cli.write("class/ana_11_601_tally-1.c", known("tally.c"));
  EXPECT_CONTAINS(grade().errors, "Graded 1 file");
  EXPECT_EQ(totals(), "11=10 12=0 13=0 ");
  EXPECT_EQ(output("out/sources/time/students/11/tally.c"), known("tally.c"));
  grade({"--merge", "out"}, "merged");
  EXPECT_EQ(totals("merged"), totals());
}

TEST_F(ClassOfTwoFiles, AHandoutHasEveryStubAndNoReference) {
  NEEDS(!find_program("git").empty(), "handouts (git is not installed)");
  ASSERT_TRUE(cli.forkjoin(words_of("handout --assignment hw.yaml --out hw")).succeeded());
  for (const char* name : {"time.c", "tally.c", "tally.h", ".stub/time.c", ".stub/tally.c"}) {
    EXPECT_EQ(output(fs::path("hw/exercises/01-x/time") / name),
              output("own/exercises/01-x/time" / fs::path(name).filename()));
  }
  cli.write("own/chapters/01-x/example.c", known("tally.c"));
  EXPECT_CONTAINS(cli.forkjoin(words_of("handout --assignment hw.yaml --out leak")).errors,
                  "tally.c away");
}

TEST_F(ClassOfTwoFiles, GradescopesZipHasEveryFileOfTheReference) {
  NEEDS(reads_archives(), "archives (libarchive is not installed)");
  ASSERT_TRUE(cli.forkjoin(words_of("gradescope --assignment hw.yaml --out a.zip")).succeeded());
  Strings names;
  for_each_entry(this_machine(), cli.folder() / "a.zip",
                 [&](const auto& entry) { names.push_back(entry.path); });
  for (const char* name :
       {"course/solutions/01-x/time/tally.c", "course/exercises/01-x/time/tally.h"}) {
    EXPECT_EQ(std::ranges::count(names, name), 1) << name;
  }
}

}  // namespace
}  // namespace forkjoin
