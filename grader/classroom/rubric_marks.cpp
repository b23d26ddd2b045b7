#include "classroom/rubric_marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/digest.hpp"

namespace forkjoin {
namespace {

// The letter keeps a spreadsheet from taking it for a number.
std::string version_from(const std::string& work) {
  return "v" + digest(work).substr(0, 8);
}

// The version stays when the assignment gains or loses an exercise or a written answer.
std::string whole_version(const Submission& student, const Assignment& assignment,
                          MarksRecord& record) {
  std::map<std::string, std::string> digests = {{"/", student.handed_in ? "handed in" : ""}};
  if (!student.code_digest.empty()) {
    digests["//"] = student.code_digest;
  }
  for (const std::string& id : assignment.ids()) {
    digests[id] = student.answers.contains(id) ? student.answers.at(id)[0].digest : "";
  }
  for (const std::string& file : written_files_of(assignment.rubric)) {
    if (student.written.contains(file) || student.unsearched.empty()) {
      digests["/" + file] =
          student.written.contains(file) ? student.written.at(file)[0].digest : "";
    }
  }
  WholeWork& known = record.whole_work[student.graded_as];
  std::string all;
  bool has_changed = known.version.empty();
  for (const auto& [name, work] : digests) {
    all += name + work;
    has_changed |= known.digests.contains(name) && known.digests.at(name) != work;
    known.digests[name] = work;
  }
  known.version = has_changed ? version_from(all) : known.version;
  return known.version;
}

// Sets `works` and `absence`.
void find_work_to_mark(ItemMark& mark, const StudentGrades& grades, const std::string& whole) {
  const RubricItem& item = *mark.item;
  const Submission& student = *grades.student;
  if (item.is_written() && student.written.contains(item.file)) {
    for (const WrittenAnswer& answer : student.written.at(item.file)) {
      mark.works.push_back({version_from(answer.digest), answer.lateness, &answer});
    }
  } else if (item.is_written()) {
    mark.absence = "there is no file " + item.file;
  } else if (item.exercise.empty()) {
    mark.works.push_back({whole});
  } else if (const SubmittedAnswer* answer = grades.mark_of(item.exercise).answer) {
    mark.works.push_back({version_from(answer->digest), answer->lateness});
  } else {
    mark.absence = "there is no answer to " + item.exercise;
  }
  if (!student.refusal.empty()) {
    mark.absence = "the submission was refused";
  } else if (!student.handed_in) {
    mark.absence = "nothing was handed in";
  }
  if (mark.works.empty()) {
    mark.works.push_back({"absent"});
  }
}

void read_entry(const TypedCells& cells, MarkedWork& work) {
  work.points = leading_number<double>(typed_in(cells, points_column));
  work.comment = typed_in(cells, comment_column);
}

// The latest mark for any other version.
std::optional<MarkedWork> replaced_mark(const ItemMark& mark, const std::string& student,
                                        const MarksRecord& record) {
  std::optional<MarkedWork> latest;
  std::string time;
  for (auto entry = record.marks.lower_bound({student, mark.item->id, ""});
       entry != record.marks.end() && entry->first.student == student &&
       entry->first.item == mark.item->id;
       ++entry) {
    MarkedWork work{.version = entry->first.version};
    read_entry(record.cells_of(entry->first), work);
    if (work.points && entry->second.back().time >= time) {
      time = entry->second.back().time;
      latest = work;
    }
  }
  const bool was_nothing = latest && mark.item->kind != ItemKind::points && latest->points == 0;
  return was_nothing ? std::nullopt : latest;
}

bool needs_mark(const ItemMark& mark, const Submission& student) {
  const RubricItem& item = *mark.item;
  const bool may_have_work =
      mark.absence.empty() || !student.refusal.empty() ||
      (!student.unsearched.empty() && (item.is_written() || item.exercise.empty()));
  const bool is_required =
      item.kind == ItemKind::points || (item.kind == ItemKind::bonus && item.is_written());
  return mark.replaced || (may_have_work && is_required);
}

// A late penalty reduces what an item earns, and not what it subtracts.
double worth_of(double points, const MarkedWork& work, ItemKind kind) {
  return kind == ItemKind::deduction ? 0 - points
                                     : points - (std::round(points * work.lateness.percent) / 100);
}

void score_item(ItemMark& mark, bool is_needed) {
  const RubricItem& item = *mark.item;
  bool is_marked = false;
  for (std::size_t i = 0; i < mark.works.size(); ++i) {
    const MarkedWork& work = mark.works[i];
    const double worth = worth_of(work.points.value_or(0), work, item.kind);
    if (work.points && (!is_marked || worth >= mark.score)) {
      is_marked = true;
      mark.counted = i;
      mark.score = worth;
      mark.penalty = item.kind == ItemKind::deduction ? 0 : *work.points - worth;
    }
  }
  for (MarkedWork& work : mark.works) {
    const double gain = std::abs(worth_of(item.points, work, item.kind)) - mark.score;
    work.is_awaited = is_needed && !work.points && gain > 0.005;
    mark.open = std::max(mark.open, work.is_awaited ? gain : 0);
  }
}

ItemMark mark_for_item(const RubricItem& item, const StudentGrades& grades,
                       const std::string& whole, const MarksRecord& record) {
  const Submission& student = *grades.student;
  ItemMark mark{.item = &item};
  find_work_to_mark(mark, grades, whole);
  for (MarkedWork& work : mark.works) {
    read_entry(record.cells_of({student.graded_as, item.id, work.version}), work);
    if (work.points > item.points) {  // The item's points were lowered after the sheet was deleted.
      work.points.reset();
    }
  }
  if (std::ranges::none_of(mark.works, [](const auto& work) { return work.points.has_value(); })) {
    mark.replaced = replaced_mark(mark, student.graded_as, record);
  }
  score_item(mark, needs_mark(mark, student));
  return mark;
}

}  // namespace

std::string ItemMark::versions() const {
  std::string all;
  for (const MarkedWork& one : works) {
    all += one.version;
  }
  return all;
}

void set_item_marks(Gradebook& book, MarksRecord& record, const Decisions& decisions) {
  const std::vector<RubricItem>& rubric = book.assignment->rubric;
  if (rubric.empty()) {
    return;
  }
  for (StudentGrades& grades : book.students) {
    const std::string whole = whole_version(*grades.student, *book.assignment, record);
    grades.items.clear();
    for (const RubricItem& item : rubric) {
      ItemMark& mark = grades.items.emplace_back(mark_for_item(item, grades, whole, record));
      if (mark.open > 0) {
        mark.closed = decisions.date_closed(*grades.student, item.id, mark.versions());
      }
    }
  }
}

Strings unused_marks(const Gradebook& book, const MarksRecord& record) {
  std::map<std::string, std::size_t> counts;
  // After a change of id or team, the sheet brings a mark to the new id.
  const auto has_moved = [&](const MarkKey& key) {
    return std::ranges::any_of(book.work->students, [&](const Submission& student) {
      return std::ranges::count(student.aliases + Strings{student.id}, key.student) > 0 &&
             record.cells_of({student.graded_as, key.item, key.version}).contains(points_column);
    });
  };
  for (const auto& [key, edits] : record.marks) {
    if (!record.cells_of(key).contains(points_column)) {
      continue;
    }
    if (std::ranges::count(book.assignment->rubric, key.item, &RubricItem::id) == 0) {
      ++counts[fmt::format("the item '{}', which is no longer in the rubric", key.item)];
    } else if (std::ranges::count(book.work->students, key.student, &Submission::graded_as) == 0 &&
               !has_moved(key)) {
      ++counts[fmt::format("{}, who is no longer marked under that id", key.student)];
    }
  }
  Strings sentences;
  for (const auto& [owner, count] : counts) {
    sentences.push_back(fmt::format("Not counted, and kept in state/marks.json: {} for {}.",
                                    count_of(count, "mark"), owner));
  }
  return sentences;
}

}  // namespace forkjoin
