#include "classroom/html_items.hpp"

#include <fmt/format.h>

#include <set>

#include "classroom/feedback.hpp"
#include "classroom/html_parts.hpp"
#include "classroom/marks_sheet.hpp"
#include "classroom/statistics.hpp"
#include "intake/documents.hpp"
#include "report/terminal.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t most_text_shown = 40'000;

std::string html_prose(const std::string& text) {
  return text.empty() ? "" : "<pre class=\"prose\">\n" + escape_markup(text) + "</pre>\n";
}

std::string html_document(const Submission& student, const std::string& written_file,
                          const Document& document, const Lateness& lateness) {
  const std::string title = escape_markup(document.path) + (lateness.late ? " (late)" : "");
  if (!document.problem.empty()) {
    return fmt::format("<p>{}: {}.</p>\n", title, escape_markup(document.problem));
  }
  const std::string link =
      fmt::format(R"(<a href="{0}">{0}</a>)",
                  escape_markup(copy_of_document(student, written_file, document).string()));
  const std::string text = text_of(document).value_or("");
  return fmt::format("<p>{} is {}.{}</p>\n{}", title, link,
                     text.size() > most_text_shown ? " Only its start is shown here." : "",
                     html_prose(text.substr(0, most_text_shown)));
}

}  // namespace

std::string html_rubric(const Gradebook& book) {
  std::string rows;
  for (std::size_t column = 0; column < book.assignment->rubric.size(); ++column) {
    const RubricItem& item = book.assignment->rubric[column];
    const MarkingProgress progress = marking_progress(book, column);
    rows += html_row({item.id, escape_markup(full_title(item)), format_points(item.points),
                      std::to_string(progress.marked), std::to_string(progress.awaited),
                      progress.marked > 0 ? format_points(progress.total / progress.marked) : ""});
  }
  return rows.empty()
             ? ""
             : "<p>Enter the points in marks.csv, and run the same command again. A team counts "
               "once.</p>\n" +
                   html_table({"Item", "Title", "Points", "Marked", "To mark", "Mean"}, rows);
}

std::string html_items(const StudentGrades& grades) {
  std::string view;
  std::set<const WrittenAnswer*> shown;  // Several questions may share a file.
  for (const ItemMark& mark : grades.items) {
    const RubricItem& item = *mark.item;
    view += fmt::format("<h3>{}{}</h3>\n", escape_markup(full_title(item)),
                        grades.is_held() ? "" : ": " + format_item_score(mark));
    for (const std::string& text : {item.question, item.description}) {
      view += text.empty() ? "" : "<p class=\"faint\">" + escape_markup(text) + "</p>\n";
    }
    view += html_list(remarks_on(mark));
    if (!mark.work().comment.empty()) {
      view += "<p class=\"comment\">" + escape_markup(mark.work().comment) + "</p>\n";
    }
    for (const MarkedWork& work : mark.works) {
      if (work.written == nullptr || !shown.insert(work.written).second) {
        continue;
      }
      for (const Document& document : work.written->documents) {
        view += html_document(*grades.student, item.file, document, work.lateness);
      }
    }
  }
  return view;
}

}  // namespace forkjoin
