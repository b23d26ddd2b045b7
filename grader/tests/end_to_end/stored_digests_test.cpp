// Results folders and workspaces that were written with the hash of version 0.1.0.
#include "support/digest.hpp"
#include "tests/end_to_end/classroom_fixture.hpp"

namespace forkjoin {
namespace {

// The stored folder was graded from `first` and then from `class`. It has an override that it noted
// itself, and one with a fingerprint in the assignment file.
class MurmurFolder : public ClassroomFixture {
 protected:
  MurmurFolder() {
    fs::copy(source_folder() / "grader/tests/murmur_folder", cli.folder(),
             fs::copy_options::recursive);
    cli.write("first/ana/product.cpp", "int first;\n");
    cli.write("class/ana/product.cpp", output("out/sources/product/students/ana/product.cpp"));
    cli.write("class/bo/product.cpp", "int bo;\n");
    cli.write("class/Zoë/product.cpp", "// Zo\xEB\r\nint zoe;\r\n");
  }

  Paths files_of_students() const {
    Paths files;
    for (const char* part : {"feedback", "sources", "state/results"}) {
      for (const auto& entry : fs::recursive_directory_iterator(cli.folder() / "out" / part)) {
        files.push_back(entry.path());
      }
    }
    std::ranges::sort(files);
    return files;
  }

  const std::string stored_totals = "Zoë=3 ana=10 bo=4 ";
};

TEST_F(MurmurFolder, GetsNoHoldNoRenamedFileAndNoEditedEntry) {
  const Paths before = files_of_students();
  for (int run = 0; run < 2; ++run) {
    grade();
    EXPECT_EQ(totals(), stored_totals);
    EXPECT_EQ(files_of_students(), before);
    EXPECT_FALSE(fs::exists(cli.folder() / "out/edited"));
  }
}

TEST_F(MurmurFolder, StillNoticesEditsAndNewWork) {
  cli.write("out/feedback/bo.txt", "My own words.\n");
  cli.write("class/bo/product.cpp", "int other;\n");
  grade({}, "out", 3);
  EXPECT_EQ(totals(), "Zoë=3 ana=10 bo= ");
  EXPECT_EQ(output("out/edited/feedback/bo.txt"), "My own words.\n");
}

TEST_F(MurmurFolder, AnEarlierDownloadStaysSuperseded) {
  const std::string latest = output("class/ana/product.cpp");
  EXPECT_EQ(cli.forkjoin({"grade", "first", "--assignment", "hw.yaml", "--out", "out"}).code, 0);
  EXPECT_EQ(totals(), stored_totals);
  EXPECT_EQ(output("out/sources/product/students/ana/product.cpp"), latest);
}

TEST_F(MurmurFolder, MergesWithANewFolderInBothDirections) {
  grade({"--merge", "out"}, "new");
  EXPECT_EQ(totals("new"), stored_totals);
  EXPECT_CONTAINS(output("new/state/results/bo/product.json"), digest("int bo;\n"));
  fs::remove_all(cli.folder() / "out/state/results");
  grade({"--merge", "new"});
  EXPECT_EQ(totals(), stored_totals);
}

TEST(MurmurWorkspace, OnlyAChangedStubIsReported) {
  const CliFixture cli;
  ASSERT_EQ(cli.forkjoin({"start", "product"}).code, 0);
  cli.write("work/product/product.cpp", "int mine;\n");
  const auto feedback_with = [&](const char* stub_digest) {
    cli.write("work/product/.stub-digest", stub_digest);
    return cli.forkjoin({"check", "product", "--no-timing"}).output;
  };
  EXPECT_FALSE(contains(feedback_with("8b2c1c06744e5019"), "Note:"));
  EXPECT_CONTAINS(feedback_with("0b2c1c06744e5019"), "Note:");
}

}  // namespace
}  // namespace forkjoin
