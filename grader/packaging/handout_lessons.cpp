#include "packaging/handout_lessons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "packaging/course_copy.hpp"
#include "packaging/pages.hpp"

namespace forkjoin {
namespace {

// The other pages are for instructors and authors, and some of them show answers.
constexpr std::array pages_for_students = {
    "clusters", "containers", "gpu-simulator", "grading", "installing",
    "mpi",      "offloading", "profiling",     "quiz",    "schedules",
    "security", "students",   "whole-programs"};

// A passage that explains a ratio to the reference, and what a handout says instead.
struct HandoutPassage {
  const char* page;
  const char* start;
  const char* replacement;
};

constexpr std::array<HandoutPassage, 9> handout_passages = {{
    {"chapters/00-start/README.md", "**Speed.**",
     "**Speed.** Your code and the stub are timed alternately on your machine. A result of "
     "`4.00x`\n"
     "   means that your code is four times as fast as the stub. The report says whether that "
     "meets\n"
     "   the exercise's [practice target](../../README.md#speed)."},
    {"chapters/glossary.md", "Pass mark",
     "The lowest speed that an exercise accepts. In this handout, a\n"
     "[practice target](../README.md#speed) replaces it."},
    {"docs/grading.md", "Speed",
     "In this handout, your answer and the stub are built in the same way, and run in alternating\n"
     "pairs. Each pair gives a speed-up: the stub's time divided by yours. The result is the "
     "median,\n"
     "with a confidence interval, and it is compared with the\n"
     "[practice target](../README.md#speed)."},
    {"docs/grading.md", "Scaling",
     "`scale` needs the solutions, so it does not work in this handout."},
    {"docs/gpu-simulator.md", "The estimate of speed",
     "Without a GPU, the `speed` check estimates the time of your answer on a model of a GPU, at "
     "the\n"
     "size of the benchmark, and compares it with the [practice target](../README.md#speed). The\n"
     "same file always gets the same estimate. The check is skipped if the estimate's interval\n"
     "contains the target."},
    {"docs/gpu-simulator.md", "Its error",
     "The report shows the estimate with an interval, which is the model's measured error."},
    {"docs/gpu-simulator.md", "The skipped blocks do not write",
     "The skipped blocks do not write their results, which limits the model. If the answer cannot\n"
     "run without those results, there is no estimate, and the check is skipped."},
    {"docs/profiling.md", "Profiling",
     "`profile` shows where a correct answer spends its time, and what limits its speed. In this\n"
     "handout it shows the stub's figures beside yours."},
    {"docs/profiling.md", "`communication`",
     "| `communication` | This diagnosis needs the solutions, so a handout does not make it. |"},
}};

constexpr const char* handout_notice =
    "*This copy of the course is a handout, and has no reference solutions. What this page says "
    "about them applies only to the whole course.*";

// Later lessons build on the exercises before them, and may give those away.
void copy_lessons(const Assignment& assignment, const fs::path& course, const fs::path& root) {
  std::string last;
  for (const Assigned& assigned : assignment.exercises) {
    last = std::max(last, assigned.exercise.chapter);
  }
  for (const fs::path& from : {course, assignment.private_course}) {
    for (const fs::path& entry : from.empty() ? Paths() : entries_of(from / "chapters")) {
      if (!fs::is_directory(entry) || entry.filename() == "figures" || entry.filename() <= last) {
        copy_tree(entry, root / "chapters" / entry.filename());
      }
    }
  }
}

void copy_manual(const fs::path& sources, const fs::path& root) {
  for (const char* name : pages_for_students) {
    const std::string page = fmt::format("docs/{}.md", name);
    if (const std::optional<std::string> text = try_read_file(sources / page)) {
      write_file(root / page, contains(*text, "the reference")
                                  ? fmt::format("{}\n\n{}", handout_notice, *text)
                                  : *text);
    }
  }
}

void remove_solution_listings(const Assignment& assignment, const fs::path& root) {
  for (const fs::path& page : Paths(fs::recursive_directory_iterator(root), {})) {
    if (page.extension() != ".md") {
      continue;
    }
    for (const Assigned& assigned : assignment.exercises) {
      const std::string folder =
          fmt::format("solutions/{}/{}/", assigned.exercise.chapter, assigned.exercise.id);
      if (const std::string text = read_file(page); contains(text, folder)) {
        write_file(page, without_listings_from(text, folder));
      }
    }
  }
}

}  // namespace

void copy_lessons_and_manual(const Assignment& assignment, const fs::path& sources,
                             const fs::path& course, const fs::path& root) {
  copy_lessons(assignment, course, root);
  copy_manual(sources, root);
  for (const auto& [page, start, replacement] : handout_passages) {
    if (const std::optional<std::string> text = try_read_file(root / page)) {
      write_file(root / page, with_passage_replaced(*text, start, replacement));
    }
  }
  remove_solution_listings(assignment, root);
}

}  // namespace forkjoin
