// Watch mode, on a terminal.
#include <csignal>

#include "study/progress.hpp"
#include "tests/end_to_end/answers.hpp"
#include "tests/end_to_end/terminal.hpp"

namespace forkjoin {
namespace {

class WatchMode : public testing::Test {
 protected:
  void SetUp() override { NEEDS(fs::exists("/dev/ptmx"), "watch mode (no pseudo-terminals)"); }

  // By renaming a temporary file, as many editors do.
  void save(const std::string& body) const {
    cli.write("work/errand/errand.cpp", errand_answer(body));
  }

  CliFixture cli;
  fs::path work = cli.folder() / "work";
};

TEST_F(WatchMode, EachSaveIsGradedAndAStaleRunIsDropped) {
  save("return missing_name;");
  Terminal terminal(cli.command({"watch", "errand"}));
  ASSERT_TRUE(terminal.shows("compile-error"));

  save("for (volatile bool going = true; going;) {} return x;");
  ASSERT_TRUE(terminal.shows("✓ build"));
  EXPECT_TRUE(terminal.shows("grading ..."));
  save("return 0;");
  save("return x + x;");
  ASSERT_TRUE(terminal.shows("Done! Press n"));
  EXPECT_TRUE(terminal.shows("1 of 3 done"));

  terminal.type("q");
  EXPECT_EQ(terminal.finish(), 0);
  EXPECT_TRUE(terminal.is_restored());
  EXPECT_FALSE(contains(terminal.transcript(), "timeout"));
  EXPECT_TRUE(is_done(load_progress(work), "errand"));
  EXPECT_TRUE(fs::is_empty(cli.folder() / "tmp"));
}

TEST_F(WatchMode, SavingAHeaderGradesTheAnswerAgain) {
  cli.write("work/errand/errand.cpp", "#include \"own.hpp\"\n");
  Terminal terminal(cli.command({"watch", "errand"}));
  ASSERT_TRUE(terminal.shows("compile-error"));
  cli.write("work/errand/own.hpp", "int broken = missing_name;\n");
  EXPECT_TRUE(terminal.shows("own.hpp:1"));
  terminal.type("q");
  EXPECT_EQ(terminal.finish(), 0);
}

TEST_F(WatchMode, KeysGiveHelpAndMoveBetweenExercises) {
  save("return my_idea;");
  record_current(work, "errand");
  Terminal terminal(cli.command({}));
  for (const auto& [keys, text] : {std::pair("", "Edit work/errand/errand.cpp"),
                                   {"t", "Return twice"},
                                   {"h", "Think of addition"},
                                   {"h", "to itself"},
                                   {"s", "Show the solution?"},
                                   {"n?", "grade again"},
                                   {"sy", "One multiplication"},
                                   {"xy", "errand.cpp.1.bak"},
                                   {"n", "Edit work/chorus/chorus.cpp"},
                                   {"l", "> chorus"},
                                   {"\x1b[A\x1b[A", "> product"},
                                   {"\r", "Edit work/product/product.cpp"}}) {
    terminal.type(keys);
    ASSERT_TRUE(terminal.shows(text)) << keys;
  }
  terminal.type("q");
  EXPECT_EQ(terminal.finish(), 0);
  EXPECT_EQ(hints_given(work, "errand"), 2);
  EXPECT_EQ(load_current(work), "product");
  EXPECT_CONTAINS(read_file(work / "errand/errand.cpp.1.bak"), "my_idea");
}

TEST_F(WatchMode, TheTerminalIsRestoredAfterASignal) {
  save("return missing_name;");
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGSEGV, SIGABRT}) {
    Terminal terminal(cli.command({"watch", "errand"}));
    ASSERT_TRUE(terminal.shows("q quit"));
    EXPECT_FALSE(terminal.is_restored());
    terminal.send(signal);
    EXPECT_EQ(terminal.finish(), 128 + signal);
    EXPECT_TRUE(terminal.is_restored()) << signal;
  }
}

TEST_F(WatchMode, ADeletedFileIsGradedWhenItIsRestored) {
  save("return first_name;");
  Terminal terminal(cli.command({"watch", "errand"}));
  ASSERT_TRUE(terminal.shows("q quit"));
  fs::remove_all(work / "errand");
  ASSERT_TRUE(terminal.shows("Your file is not there"));
  save("return second_name;");
  EXPECT_TRUE(terminal.shows("second_name"));
}

}  // namespace
}  // namespace forkjoin
