#include "classroom/marks_sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assignment/csv.hpp"
#include "classroom/output_files.hpp"
#include "classroom/sheet_merge.hpp"
#include "classroom/sheet_rows.hpp"
#include "intake/documents.hpp"
#include "intake/names.hpp"
#include "report/terminal.hpp"

namespace forkjoin {
namespace {

struct RowToMark {
  MarkKey key;
  std::map<std::string, std::string> cells;  // Those that are not typed.
};

std::string name_in_sheet(const Submission& student, const Submissions& work) {
  Strings names;
  for (const Submission& member : work.students) {
    if (member.graded_as == student.graded_as) {
      names.push_back(member.name);
    }
  }
  return student.team.empty() ? student.name : student.team + ": " + join(names, "; ");
}

bool counts_latest_answer(const StudentGrades& grades, const std::string& exercise) {
  const SubmittedAnswer* const answer = grades.mark_of(exercise).answer;
  return answer == nullptr || answer->digest == grades.student->answers.at(exercise)[0].digest;
}

std::string files_to_read(const ItemMark& mark, const MarkedWork& work,
                          const StudentGrades& grades) {
  const RubricItem& item = *mark.item;
  const Submission& student = *grades.student;
  if (work.written != nullptr) {
    Strings paths;
    for (const Document& document : work.written->documents) {
      if (document.problem.empty()) {
        paths.push_back(copy_of_document(student, item.file, document));
      }
    }
    return join(paths, " ");
  }
  if (!mark.absence.empty()) {
    return "";
  }
  if (item.exercise.empty() || !counts_latest_answer(grades, item.exercise)) {
    return "report.html";
  }
  return fmt::format("sources/{}/students/{}", item.exercise,
                     safe_file_name(student.id, student.hash));
}

void add_document_notes(const WrittenAnswer& answer, const std::string& file, Strings& notes) {
  Strings paths;
  for (const Document& document : answer.documents) {
    paths.push_back(document.path);
    if (!document.problem.empty()) {
      notes.push_back(
          fmt::format("Look for {} in the download: {}.", document.path, document.problem));
    }
  }
  if (!answer.is_named) {
    notes.push_back(fmt::format("It may not be {}: it was handed in as {}. If it is not, enter 0.",
                                file, listed_in_words(paths)));
  } else if (paths.size() > 1) {
    notes.push_back(fmt::format("It was handed in as {}.", listed_in_words(paths)));
  }
}

std::string note_on_work(const ItemMark& mark, const MarkedWork& work,
                         const StudentGrades& grades) {
  const Submission& student = *grades.student;
  Strings notes;
  if (const auto& old = mark.replaced) {
    notes.push_back(fmt::format(
        "Mark it again: {}. It had {}{}.",
        old->version == work.version ? "the maximum has changed" : "the work has changed",
        format_points(*old->points), old->comment.empty() ? "" : " (" + old->comment + ")"));
  }
  if (!student.refusal.empty()) {
    notes.emplace_back("The submission was refused.");
  } else if (!mark.absence.empty() && !student.unsearched.empty()) {
    notes.push_back(fmt::format("There may be work to mark: {}.", student.unsearched));
  } else if (!mark.absence.empty() && !mark.replaced) {
    notes.push_back(fmt::format("It is 0 unless you enter points: {}.", mark.absence));
  }
  if (work.written != nullptr) {
    add_document_notes(*work.written, mark.item->file, notes);
  }
  if (mark.works.size() > 1) {
    notes.push_back(fmt::format("There are {} versions, and the best counts.", mark.works.size()));
  }
  if (work.lateness.percent >= 100) {
    notes.emplace_back("It came too late to count.");
  } else if (work.lateness.percent > 0 && mark.item->kind != ItemKind::deduction) {
    notes.emplace_back("It came late. Do not deduct for that: the grader does.");
  }
  return join(notes, " ");
}

// Item by item, so that one person can mark one question for the whole class.
std::vector<RowToMark> rows_to_mark(const Gradebook& book) {
  std::vector<RowToMark> rows;
  for (std::size_t column = 0; column < book.assignment->rubric.size(); ++column) {
    for (const StudentGrades& grades : book.students) {
      const Submission& student = *grades.student;
      const ItemMark& mark = grades.items.at(column);
      const RubricItem& item = *mark.item;
      if (student.id != student.graded_as || !grades.is_identified()) {
        continue;
      }
      for (const MarkedWork& work : mark.works) {
        rows.push_back({{student.id, item.id, work.version},
                        {{"id", student.id},
                         {"name", name_in_sheet(student, *book.work)},
                         {"item", item.id},
                         {"title", full_title(item)},
                         {"out_of", format_points(item.points)},
                         {"read", files_to_read(mark, work, grades)},
                         {"note", note_on_work(mark, work, grades)},
                         {"version", work.version}}});
      }
    }
  }
  return rows;
}

// Columns that people have added follow ours. Excel needs the byte order mark to read UTF-8.
std::string format_sheet(const std::vector<RowToMark>& rows,
                         const std::map<MarkKey, TypedCells>& typed) {
  Strings headings = sheet_headings();
  for (const auto& [key, cells] : typed) {
    for (const auto& cell : cells) {
      if (std::ranges::count(headings, cell.first) == 0) {
        headings.push_back(cell.first);
      }
    }
  }
  std::string text = "\xEF\xBB\xBF" + csv_row(headings);
  for (const RowToMark& row : rows) {
    Strings cells;
    for (const std::string& heading : headings) {
      cells.push_back(typed_in(row.cells, heading) +
                      (typed.contains(row.key) ? typed_in(typed.at(row.key), heading) : ""));
    }
    text += csv_row(cells);
  }
  return text;
}

// What the sheet is to show. A mark above the item's present maximum is only in the row's note.
std::map<MarkKey, TypedCells> cells_to_show(const std::vector<RowToMark>& rows,
                                            const MarksRecord& record) {
  std::map<MarkKey, TypedCells> typed;
  for (const RowToMark& row : rows) {
    TypedCells& cells = typed[row.key] = record.cells_of(row.key);
    if (leading_number<double>(typed_in(cells, points_column)) >
        leading_number<double>(row.cells.at("out_of"))) {
      cells.erase(points_column);
    }
  }
  return typed;
}

}  // namespace

void write_sheet(const fs::path& results, const Gradebook& book, MarksRecord& record) {
  if (book.assignment->rubric.empty()) {
    return;
  }
  const std::vector<RowToMark> rows = rows_to_mark(book);
  const std::map<MarkKey, TypedCells> typed = cells_to_show(rows, record);
  const std::string layout = digest(format_sheet(rows, {}));
  for (const RowToMark& row : rows) {
    record.marks.try_emplace(row.key);
  }
  save_marks(results, record);
  if (layout == record.layout && record.sheets.contains(sheet_name) &&
      record.sheets.at(sheet_name) == typed) {
    return;
  }
  if (const auto present = try_read_file(results / sheet_name);
      present && digest(*present) != record.written) {
    move_to_edited(results, sheet_name);
  }
  const std::string text = format_sheet(rows, typed);
  write_file(results / sheet_name, text);
  record.sheets[sheet_name] = typed;
  record.layout = layout;
  record.written = digest(text);
  record.rows.clear();
  std::ranges::transform(rows, std::back_inserter(record.rows), &RowToMark::key);
  save_marks(results, record);
}

fs::path copy_of_document(const Submission& student, const std::string& written_file,
                          const Document& document) {
  Strings digests;
  for (const WrittenAnswer& answer : student.written.at(written_file)) {
    std::ranges::transform(answer.documents, std::back_inserter(digests), &Document::digest);
  }
  const auto number = std::ranges::find(digests, document.digest) - digests.begin() + 1;
  // No safe file name has a tilde, so that of another student cannot be the same.
  return fs::path("written") / safe_file_name(fs::path(written_file).stem()) /
         (safe_file_name(student.graded_as, student.hash) +
          (number > 1 ? fmt::format("~{}", number) : "") +
          safe_extension_of(document, written_file));
}

std::map<fs::path, fs::path> exported_documents(const Gradebook& book) {
  std::map<fs::path, fs::path> copies;
  for (const Submission& student : book.work->students) {
    for (const auto& [file, answers] : student.written) {
      for (const WrittenAnswer& answer : answers) {
        for (const Document& document : answer.documents) {
          if (fs::exists(document.file)) {
            copies[copy_of_document(student, file, document)] = document.file;
          }
        }
      }
    }
  }
  return copies;
}

}  // namespace forkjoin
