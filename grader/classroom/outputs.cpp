#include "classroom/outputs.hpp"

#include <fmt/format.h>

#include "classroom/feedback.hpp"
#include "classroom/html.hpp"
#include "classroom/imports.hpp"
#include "classroom/leaderboard.hpp"
#include "classroom/marks_sheet.hpp"
#include "classroom/output_files.hpp"
#include "classroom/results_json.hpp"
#include "classroom/similar_page.hpp"
#include "classroom/tables.hpp"
#include "intake/names.hpp"
#include "support/error.hpp"

namespace forkjoin {

void require_own_folder(const fs::path& results) {
  if (fs::exists(results) && !fs::is_directory(results)) {
    throw UsageError(fmt::format("'{}' is a file; --out takes a folder", results.string()));
  }
  if (fs::exists(Store(results).folder() / "class.json")) {
    return;
  }
  if (fs::exists(results / "forkjoin") && fs::exists(results / "exercises")) {
    throw UsageError(fmt::format(
        "'{}' is a course or a handout, which students may see; give --out a folder of its own",
        results.string()));
  }
  for (const char* name : {"results.json", "grades.csv", "canvas.csv", "moodle.csv", "regrade.csv",
                           "report.html", "feedback", "sources", similarity_page_name}) {
    if (fs::exists(results / name)) {
      throw UsageError(fmt::format("{} would be overwritten; give --out a folder of its own",
                                   (results / name).string()));
    }
  }
}

Strings write_outputs(const Gradebook& book, const std::vector<Job>& jobs, const fs::path& results,
                      const fs::path& sources) {
  std::map<fs::path, std::string> files;
  for (const StudentGrades& grades : book.students) {
    files["feedback/" + safe_file_name(grades.student->id, grades.student->hash) + ".txt"] =
        format_feedback(grades, *book.assignment);
  }
  for (auto& [name, source] : exported_sources(*book.assignment, jobs)) {
    files["sources" / name] = std::move(source);
  }
  files["grades.csv"] = grades_csv(book);
  files["canvas.csv"] = canvas_csv(book);
  files["moodle.csv"] = moodle_csv(book);
  files["regrade.csv"] = regrade_csv(book);
  const std::string style_sheet = read_file(sources / "grader/classroom/report.css");
  files["report.html"] = format_html(book, style_sheet);
  files[similarity_page_name] =
      similarity_page(book.similarity, book.assignment->title, style_sheet);
  if (book.assignment->leaderboard) {
    files["leaderboard.html"] = leaderboard_page(book, style_sheet);
  }
  files["results.json"] = results_json(book);
  return replace_outputs(results, files, exported_documents(book));
}

}  // namespace forkjoin
