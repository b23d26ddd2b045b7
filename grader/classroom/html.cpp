#include "classroom/html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "classroom/feedback.hpp"
#include "classroom/html_items.hpp"
#include "classroom/html_parts.hpp"
#include "classroom/notices.hpp"
#include "classroom/similar_page.hpp"
#include "classroom/statistics.hpp"
#include "report/terminal.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t most_failures_shown = 12;
constexpr std::size_t most_leaders_shown = 10;
constexpr std::size_t most_source_shown = 20'000;

std::string css_class_of(Verdict verdict) {
  if (verdict == Verdict::passed || verdict == Verdict::missing) {
    return name_of(verdict);
  }
  if (exit_code(verdict) != 1) {
    return "open";
  }
  return earns_nothing(verdict) ? "wrong" : "short";
}

std::string badge(Verdict verdict) {
  return fmt::format(R"(<span class="badge {}">{}</span>)", css_class_of(verdict),
                     name_of(verdict));
}

class ClassPage {
 public:
  explicit ClassPage(const Gradebook& book) : book_(book), exercises_(book.assignment->exercises) {}

  std::string overview() const {
    return html_section("Scores", distribution()) + html_section("Held", holds()) +
           html_section("Marks that would fall", falling()) +
           html_section("To regrade", regrades()) +
           html_section("To look at", html_list(notices_for(book_))) +
           html_section("Similar answers", similarity_section(book_.similarity)) +
           html_section("Marked by people", html_rubric(book_)) +
           html_section("Exercises", verdicts()) + html_section("Commonest failures", failures()) +
           html_section("Speed", leaders()) + html_section("Students", matrix());
  }

  std::string student_views() const {
    std::string views;
    for (const StudentGrades& grades : book_.students) {
      views += student_view(grades);
    }
    return views;
  }

 private:
  std::size_t index_of(const StudentGrades& grades) const {
    return &grades - book_.students.data();
  }

  std::string link_to(const StudentGrades& grades) const {
    return fmt::format(R"(<a href="#student-{}">{}</a>)", index_of(grades),
                       escape_markup(grades.student->name));
  }

  std::string distribution() const {
    const std::vector<double> totals = final_totals(book_);
    if (totals.empty()) {
      return "<p>No total is final yet.</p>\n";
    }
    const double most = book_.assignment->max_score();
    std::array<int, 10> bins{};
    for (const double total : totals) {
      ++bins.at(std::min(static_cast<std::size_t>((10 * total / most) + 1e-9), bins.size() - 1));
    }
    std::string bars;
    for (std::size_t i = 0; i < bins.size(); ++i) {
      bars += fmt::format(R"(<div><b>{}</b><i style="height:{}px"></i><span>{}%</span></div>)",
                          bins[i], 140 * bins[i] / std::ranges::max(bins), 10 * i);
    }
    const std::size_t count = totals.size();
    return fmt::format(
        "<p>Mean <b>{}</b>, median <b>{}</b> of {}, over the {} of {} students who handed "
        "something in and whose total is final. A bar starts at its label.</p>\n"
        "<div class=\"histogram\">{}</div>\n",
        format_points(std::accumulate(totals.begin(), totals.end(), 0.0) / count),
        format_points((totals[(count - 1) / 2] + totals[count / 2]) / 2), format_points(most),
        count, book_.students.size(), bars);
  }

  std::string holds() const {
    std::string rows;
    for (const HeldStudents& group : held_students(book_)) {
      Strings links;
      for (const StudentGrades* grades : group.students) {
        const Submission& student = *grades->student;
        links.push_back(link_to(*grades) +
                        (student.name == student.id ? "" : " (" + escape_markup(student.id) + ")"));
      }
      rows +=
          html_row({join(links, "; "), escape_markup(group.reason), escape_markup(group.remedy)});
    }
    return rows.empty()
               ? ""
               : "<p>These students have no mark, and no row in the files to import.</p>\n" +
                     html_table({"Students", "Why", "To resolve it, in the assignment file"}, rows);
  }

  std::string falling() const {
    const std::string list = html_list(falling_marks(book_));
    return list.empty() ? ""
                        : "<p>The grader has changed. The old marks stand until you add "
                          "<code>--accept-lower all</code>, or a student's id.</p>\n" +
                              list;
  }

  std::string regrades() const {
    std::string rows;
    const std::vector<Regrade> list = book_.regrades();
    for (const auto& [grades, mark, reason] : list) {
      rows += html_row({link_to(*grades), mark->result.exercise, format_points(mark->unassessed()),
                        escape_markup(reason)});
    }
    return rows.empty()
               ? ""
               : fmt::format(
                     "<details{}><summary>{} with points that are neither earned nor lost. These "
                     "students' totals are blank in the CSV files.</summary>\n{}</details>\n",
                     list.size() <= 10 ? " open" : "", count_of(list.size(), "result"),
                     html_table({"Student", "Exercise", "Points", "Why"}, rows));
  }

  std::string verdicts() const {
    std::string rows;
    for (std::size_t column = 0; column < exercises_.size(); ++column) {
      auto counts = verdict_counts(book_, column);
      std::ranges::sort(counts, std::greater());
      std::string bar;
      Strings words;
      for (const auto& [verdict, count] : counts) {
        bar += fmt::format(R"(<i class="{}" style="flex:{}"></i>)", css_class_of(verdict), count);
        words.push_back(fmt::format("{}&nbsp;{}", count, badge(verdict)));
      }
      const Exercise& exercise = exercises_[column].exercise;
      rows += html_row({exercise.id, format_points(exercise.manifest.max_score()),
                        "<div class=\"shares\">" + bar + "</div>" + join(words, " ")});
    }
    return rows.empty() ? "" : html_table({"Exercise", "Points", "Verdicts"}, rows);
  }

  std::string failures() const {
    std::vector<CommonFailure> common = common_failures(book_);
    common.resize(std::min(common.size(), most_failures_shown));
    std::string rows;
    for (const CommonFailure& failure : common) {
      rows += html_row({std::to_string(failure.students.size()), failure.exercise,
                        badge(failure.verdict), escape_markup(failure.reason),
                        link_to(*failure.students[0])});
    }
    return rows.empty() ? ""
                        : html_table({"Students", "Exercise", "Verdict", "What", "Example"}, rows);
  }

  std::string leaders() const {
    std::string tables;
    for (std::size_t column = 0; column < exercises_.size(); ++column) {
      const std::vector<const StudentGrades*> timed = by_speed(book_, column);
      std::string rows;
      for (std::size_t i = 0; i < std::min(timed.size(), most_leaders_shown); ++i) {
        const Estimate& ratio = timed[i]->marks[column].result.speed->comparison.ratio;
        rows += html_row({std::to_string(i + 1), link_to(*timed[i]),
                          fmt::format("<b>{:.2f}x</b>", ratio.median),
                          fmt::format("{:.2f} to {:.2f}", ratio.low, ratio.high)});
      }
      if (!rows.empty()) {
        tables += fmt::format("<div><h3>{}</h3>\n{}</div>\n", exercises_[column].exercise.id,
                              html_table({"", "Student", "Speed", "Interval"}, rows));
      }
    }
    return tables.empty() ? ""
                          : "<p>Relative to the reference. Where intervals overlap, the order is "
                            "not significant.</p>\n<div class=\"columns\">" +
                                tables + "</div>\n";
  }

  static std::string item_cell(const ItemMark& mark) {
    return (mark.unassessed() > 0 ? "?" : format_points(mark.score)) +
           (mark.is_late() ? " late" : "");
  }

  std::string matrix() const {
    Strings headings = {"Student", "Total"};
    for (const Assigned& assigned : exercises_) {
      headings.push_back(assigned.exercise.id);
    }
    for (const RubricItem& item : book_.assignment->rubric) {
      headings.push_back(item.id);
    }
    std::string rows;
    for (const StudentGrades& grades : book_.students) {
      Strings cells = {link_to(grades), grades.is_final()
                                            ? "<b>" + format_points(grades.score()) + "</b>"
                                            : grades.status()};
      for (const Mark& mark : grades.marks) {
        cells.push_back(
            grades.is_held()
                ? badge(mark.result.verdict)
                : fmt::format("{}&nbsp;{}{}{}{}", badge(mark.result.verdict),
                              format_points(mark.score()), mark.unassessed() > 0 ? "+?" : "",
                              mark.is_late() ? " late" : "", mark.overridden ? " set" : ""));
      }
      for (const ItemMark& mark : grades.items) {
        cells.push_back(grades.is_held() ? "" : item_cell(mark));
      }
      rows += html_row(cells);
    }
    return html_table(headings, rows);
  }

  static std::string code_view(const std::string& title, const std::string& source) {
    std::string code;
    for (const std::string& line : lines_of(decode_text(source).substr(0, most_source_shown))) {
      code += "<span>" + escape_markup(line) + "</span>\n";
    }
    return fmt::format("<details><summary>{}</summary><pre class=\"code\">{}</pre></details>\n",
                       escape_markup(title), code);
  }

  static std::string mark_view(const Mark& mark, const StudentGrades& grades) {
    std::string view = fmt::format(
        "<h3>{} {} {}</h3>\n{}", mark.result.exercise, badge(mark.result.verdict),
        grades.is_held() ? ""
                         : format_score(mark.score(), mark.result.max_score, mark.unassessed()),
        html_list(remarks_on(mark)));
    if (mark.answer == nullptr) {
      return view + "<p>" + escape_markup(reason_for(mark.result)) + "</p>\n";
    }
    if (std::ranges::any_of(mark.result.checks, &CheckResult::hidden)) {
      view += "<p>This is from a hidden test. The student is told only the verdict.</p>\n";
    }
    if (mark.regraded) {
      view += fmt::format(
          "<p>The present grader says:</p>\n<pre>{}</pre>\n<p>An earlier grader's result still "
          "gives the mark:</p>\n",
          escape_markup(trim(format_checks(*mark.regraded, {}, false))));
    }
    view += "<pre>" + escape_markup(trim(format_checks(mark.result, {}, false))) + "</pre>\n";
    const SubmittedAnswer& answer = *mark.answer;
    view += code_view(answer.others.empty() ? "The code" : answer.path, answer.source);
    for (const OtherFile& file : answer.others) {
      view += code_view(file.path, file.source);
    }
    return view;
  }

  std::string student_view(const StudentGrades& grades) const {
    const Submission& student = *grades.student;
    Strings notes = student.notes;
    if (grades.overridden) {
      notes.push_back("The total was set: " + grades.overridden->reason);
    }
    if (!grades.pseudonym.empty()) {
      notes.push_back("On the leaderboard: " + grades.pseudonym);
    }
    for (const Hold& hold : grades.holds) {
      notes.push_back(fmt::format("Held: {}. To settle it: {}", hold.reason, hold.remedy));
    }
    std::string view = fmt::format(
        "<article id=\"student-{}\">\n<p><a href=\"#class\">Back to the class</a></p>\n"
        "<h2>{}</h2>\n<p>{} &middot; <b>{}</b> &middot; {}</p>\n{}",
        index_of(grades), escape_markup(student.name), escape_markup(student.id),
        grades.is_held()
            ? "no mark"
            : format_score(grades.score(), book_.assignment->max_score(), grades.unassessed()),
        grades.status(), html_list(notes));
    for (const Mark& mark : grades.marks) {
      view += mark_view(mark, grades);
    }
    return view + html_items(grades) + "</article>\n";
  }

  const Gradebook& book_;
  const std::vector<Assigned>& exercises_;
};

std::string graded_with(const Gradebook& book) {
  std::set<std::string> setups;
  for (const StudentGrades& grades : book.students) {
    for (const Mark& mark : grades.marks) {
      const Result& result = mark.result;
      if (!result.machine.empty()) {
        setups.insert(fmt::format("Forkjoin {} with {} on {}", result.course_version,
                                  result.compiler, result.machine));
      }
    }
  }
  return setups.empty() ? "" : join({setups.begin(), setups.end()}, "; ") + ". ";
}

}  // namespace

std::string format_html(const Gradebook& book, const std::string& style_sheet) {
  const ClassPage page(book);
  return html_page(
      book.assignment->title, style_sheet,
      fmt::format("<p class=\"faint\">Seed {}. {}Not for students: it shows names, code and hidden "
                  "tests.</p>\n{}<main id=\"class\">\n{}</main>\n",
                  book.seed, escape_markup(graded_with(book)), page.student_views(),
                  page.overview()));
}

}  // namespace forkjoin
