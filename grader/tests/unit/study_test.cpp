// The parts of watch mode that need no terminal: saves, keys, and the layout of pages.
#include <fstream>

#include "backends/models.hpp"
#include "course/task.hpp"
#include "report/layout.hpp"
#include "report/terminal.hpp"
#include "study/frame.hpp"
#include "study/markdown.hpp"
#include "study/pages.hpp"
#include "study/saves.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

TEST(Saves, TwoRenamesInARowAreOneSave) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "a.cpp";
  write_file(file, "first");
  SaveWatcher watcher(file);
  write_file(folder.path() / ".a.cpp.swp", "the editor's own");
  EXPECT_EQ(watcher.poll(), Save::none);

  fs::rename(file, folder.path() / "a.cpp~");
  EXPECT_EQ(watcher.poll(), Save::in_progress);
  for (const char* content : {"second", "third"}) {
    write_file(file, content);
    EXPECT_EQ(watcher.poll(), Save::in_progress);
  }
  EXPECT_EQ(watcher.poll(), Save::finished);
  EXPECT_EQ(watcher.poll(), Save::none);
}

// A write through another name sends no event to the file's folder, as on a shared mount.
TEST(Saves, AChangeIsSeenWithNoEventAndTheSameSizeAndTime) {
  const TemporaryFolder folder;
  const fs::path file = folder.path() / "guest/a.cpp";
  write_file(file, "i < n");
  fs::create_hard_link(file, folder.path() / "host.cpp");
  const auto time = fs::last_write_time(file);
  SaveWatcher watcher(file);
  std::ofstream(folder.path() / "host.cpp") << "i > n";
  fs::last_write_time(file, time);
  EXPECT_EQ(watcher.poll(), Save::in_progress);
  EXPECT_EQ(watcher.poll(), Save::finished);
}

TEST(Keys, ASequenceMayArriveInParts) {
  std::string bytes = "h\r\x1b[15~\x1bOB\x1b[";
  EXPECT_EQ(take_keys(bytes), (Strings{"h", "enter", "down"}));
  bytes += "6~q";
  EXPECT_EQ(take_keys(bytes), (Strings{"page-down", "q"}));
  EXPECT_EQ(bytes, "");
}

TEST(Layout, AColourContinuesAfterALineBreak) {
  EXPECT_EQ(fold_line("a \x1b[31mbb cc\x1b[0m", 4, 1),
            (Strings{"a \x1b[31mbb\x1b[0m", " \x1b[31mcc\x1b[0m"}));
}

TEST(Layout, ACutLineKeepsItsColoursAndItsColumns) {
  EXPECT_EQ(cut_line("ab\x1b[31mcdefg\x1b[0m", 4), "ab\x1b[31mc\x1b[0m…");
  EXPECT_EQ(cut_line("ab\x1b[31mcdefg\x1b[0m", 4, 3), "…\x1b[31mefg\x1b[0m");
  EXPECT_EQ(cut_line("漢字漢字", 6, 2), "… 漢字");
  EXPECT_EQ(cut_line("ab", 4, 2), "");
}

TEST(Layout, WatchModeWrapsProseButNotDiagrams) {
  const Style style{.has_keys = true};
  const std::string page = render_markdown(
      "one two three\n\n- a\n  ```\n  o -- o -- o -- x\n  |    |\n  ```\n", style, 12);
  EXPECT_EQ(fold_text(page, 12),
            (Strings{"one two", "three", "", "- a", "  o -- o --…", "  |    |"}));
  EXPECT_EQ(preformatted_columns(page), 18);
  EXPECT_EQ(fold_text(page, 12, 6), (Strings{"one two", "three", "", "- a", "…o -- o -- x", "…|"}));

  const std::string header = "```\n// Returns the sum.\n// o -- o -- o\n```\n";
  EXPECT_EQ(fold_text(render_markdown(header, style, 12), 12),
            (Strings{"// Returns", "the sum.", "// o -- o -…"}));

  Finding finding{.advice = "Advice in several words."};
  finding.interleaving.steps = {{0, {.note = "locks the first mutex"}}, {1, {.note = "waits"}}};
  const Strings rows = fold_text(format_finding(finding, "a.cpp", true, style), 20);
  EXPECT_EQ(rows, (Strings{"", "      thread 0     …", "      locks the fir…",
                           std::string(19, ' ') + "…", "", "    Advice in", "    several words."}));
}

TEST(Layout, AFrameFillsAWindowOfAnySize) {
  const Frame frame{.head = "racy-sum: A sum that loses updates\nEdit work/racy-sum/racy_sum.cpp",
                    .body = Strings(50, "x"),
                    .notice = "Start again from the stub? Your file is kept as a backup. [y/N]",
                    .status = "race",
                    .done = 3,
                    .exercises = 7,
                    .keys = "t task  h hint  n next  ? keys  q quit"};
  for (const std::size_t height : {1, 2, 5, 24, 100}) {
    for (const std::size_t width : {1, 3, 20, 80, 300}) {
      const Strings rows = draw_frame(frame, 2, {height, width}, {.colour = true});
      EXPECT_EQ(rows.size(), height);
      EXPECT_LE(columns_of(std::ranges::max(rows, {}, columns_of)), width);
    }
  }
}

TEST(Markdown, ProseIsRefilledAndCodeIsUnchanged) {
  EXPECT_EQ(render_markdown("# Title\n\n- see [the\n  lesson](a.md) and `a[i](x)` too\n\n"
                            "<!-- listing: a.cpp -->\n```cpp\na * b * c\n```\n\n"
                            "| n | ms |\n|---|---|\n| 100 | 2 |\n",
                            Style(), 22),
            "Title\n\n- see the lesson and\n  `a[i](x)` too\n\n    a * b * c\n\n"
            "  n    ms\n  ---  --\n  100  2\n");
}

TEST(Markdown, ADamagedPageIsShownWithoutControlCharacters) {
  const std::string page =
      "# A\n\n1. **b** *c* `d` [e](f)\n\n| g | h |\n|--|--|\n| i \\| j | k |\n\n```\nl\n```\n"
      "## Hints\n<details>\n<summary>Hint 1: m</summary>\n\nn\n</details>\n";
  for_mutations_of(page, [](const std::string& input) {
    EXPECT_FALSE(contains(render_markdown(parse_task(input).text, Style(), 12), "\x1b"));
  });
}

TEST(Pages, EveryTaskHasThreeHiddenHints) {
  for (const Exercise& exercise : load_exercises(source_folder(), model_names())) {
    const Task task = read_task(exercise);
    ASSERT_EQ(task.hints.size(), 3) << exercise.id;
    for (const Hint& hint : task.hints) {
      EXPECT_FALSE(contains(task.text, hint.text)) << exercise.id;
    }
  }
}

}  // namespace
}  // namespace forkjoin
