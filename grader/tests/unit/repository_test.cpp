// Promises about the repository itself: its pages, and the shape of the grader.
#include "course/lesson.hpp"
#include "course/source_code.hpp"
#include "support/markdown.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

Paths files_in(const Strings& folders, const Strings& extensions) {
  Paths files;
  for (const std::string& folder : folders) {
    for (const auto& entry : fs::recursive_directory_iterator(source_folder() / folder)) {
      if (std::ranges::count(extensions, entry.path().extension().string()) > 0) {
        files.push_back(entry.path());
      }
    }
  }
  return files;
}

Paths all_pages() {
  Paths pages = files_in({"chapters", "exercises", "solutions", "docs", "teaching/plans"}, {".md"});
  for (const char* name : {"README.md", "CHANGELOG.md", "CONTRIBUTING.md", "teaching/README.md",
                           "teaching/questions/README.md"}) {
    pages.push_back(source_folder() / name);
  }
  return pages;
}

// So that a listing may be indented less than in its file.
std::string unindented(const Strings& lines) {
  std::string text = "\n";
  for (const std::string& line : lines) {
    text += std::string(trim(line)) + "\n";
  }
  return text;
}

TEST(Pages, EveryListingMatchesConsecutiveLinesOfItsFile) {
  int listings = 0;
  for (const fs::path& page : all_pages()) {
    const MarkdownNode tree = parse_markdown(read_file(page));
    const MarkdownNode* previous = &tree;
    for (const MarkdownNode* block : tree.find_all({Markup::html_block, Markup::code_block})) {
      const MarkdownNode& comment = *std::exchange(previous, block);
      const std::string name(before(after(comment.literal, "<!-- listing: "), " -->"));
      if (comment.kind != Markup::html_block || comment.end != block->begin || name.empty()) {
        EXPECT_NE(block->detail, "cpp") << page << ": C++ needs a <!-- listing: FILE --> before it";
        continue;
      }
      const std::string shown = unindented(lines_of(block->literal));
      EXPECT_TRUE(contains(unindented(lines_of(read_file(page.parent_path() / name))), shown))
          << page << " shows what is not in " << name << ":" << shown;
      ++listings;
    }
  }
  EXPECT_GT(listings, 0);
}

TEST(Pages, EveryLocalLinkHasATarget) {
  for (const fs::path& page : all_pages()) {
    const MarkdownNode tree = parse_markdown(read_file(page));
    for (const MarkdownNode* node : tree.find_all({Markup::link, Markup::image})) {
      const std::string& link = node->detail;
      if (contains(link, "://")) {
        continue;
      }
      const fs::path target = link.starts_with('#') ? page : page.parent_path() / before(link, "#");
      EXPECT_TRUE(fs::exists(target)) << page << " links to " << link;
      if (contains(link, "#") && fs::exists(target)) {
        EXPECT_EQ(std::ranges::count(anchors_of(read_file(target)), after(link, "#")), 1)
            << page << " links to " << link;
      }
    }
  }
}

TEST(Architecture, AFolderIncludesOnlyThoseBeforeIt) {
  const Strings order = words_of(
      "support sandbox course toolchain timing profile checks backends grading report study "
      "similarity quiz assignment intake classroom packaging authoring cli");
  for (auto folder = order.begin(); folder != order.end(); ++folder) {
    for (const fs::path& file : files_in({"grader/" + *folder}, {".cpp", ".hpp"})) {
      for (const std::string& line : lines_of(read_file(file))) {
        const std::string_view used = before(after(line, "#include \""), "/");
        const bool is_shared = contains(line, "gpusim/translate/") ||
                               contains(line, "gpusim/cards/") ||
                               contains(line, "gpusim/sampling/trace.hpp");
        EXPECT_TRUE(used.empty() || is_shared ||
                    std::find(order.begin(), folder + 1, used) != folder + 1)
            << file << ": " << line;
      }
    }
  }
}

TEST(Architecture, TheSimulatorDoesNotDependOnTheCourse) {
  for (const fs::path& file : files_in({"grader/gpusim"}, {".cpp", ".hpp"})) {
    for (const std::string& line : lines_of(read_file(file))) {
      const std::string_view used = before(after(line, "#include \""), "/");
      EXPECT_TRUE(used.empty() || used == "gpusim" ||
                  (used == "support" && file.parent_path().filename() == "translate"))
          << file << ": " << line;
    }
  }
}

TEST(Pages, EveryLessonOfAProfileExists) {
  int lessons = 0;
  for (const char* folder : {"profile", "backends/profilers"}) {
    for (const fs::path& file : code_files_below(source_folder() / "grader" / folder)) {
      for (const std::string& text : split(read_file(file), '"')) {
        if (leading_number<int>(text) && contains(text, "#")) {
          const fs::path page = lesson_page(source_folder() / "chapters" / before(text, "#"),
                                            std::string(after(text, "#")));
          EXPECT_EQ(std::ranges::count(anchors_of(read_file(page)), after(text, "#")), 1) << text;
          ++lessons;
        }
      }
    }
  }
  EXPECT_GT(lessons, 60);
}

}  // namespace
}  // namespace forkjoin
