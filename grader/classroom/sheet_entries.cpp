#include "classroom/sheet_entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "assignment/person_name.hpp"
#include "assignment/unicode.hpp"
#include "report/terminal.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

// A number as a spreadsheet shows it, and how far the one that it stands for may be from it.
struct ShownNumber {
  double value = 0;
  double error = 0;
};

std::optional<ShownNumber> shown_number(const std::string& text) {
  static const Pattern whole(R"('?([0-9]{1,30})(?:[.,]0+)?)");
  static const Pattern grouped(R"([0-9]{1,3}(?:[,. '\u202f][0-9]{3})+)");
  static const Pattern scientific(R"(([0-9]+)(?:[.,]([0-9]+))?e\+?([0-9]{1,2}))");
  static const Pattern digit("[0-9]");
  const auto value_of = [](const std::string& digits) {
    return leading_number<double>(digits).value_or(0);
  };
  const auto parts = whole.groups(text);
  if (grouped.matches(text) || parts) {
    const double value =
        value_of(grouped.matches(text) ? join(digit.find_all(text), "") : (*parts)[1]);
    return ShownNumber{value, value * 1e-14 < 10 ? 0 : value * 1e-14};  // It keeps 15 digits.
  }
  if (const auto power = scientific.groups(text)) {
    const double places = value_of((*power)[3]) - static_cast<double>((*power)[2].size());
    return ShownNumber{value_of(replace_all(text, ",", ".")), std::pow(10, places) / 2};
  }
  return std::nullopt;
}

// Ids with a letter e or a point can be numbers too.
bool may_stand_for(const ShownNumber& shown, const std::string& id) {
  double value = 0;
  const auto [end, error] = std::from_chars(id.data(), id.data() + id.size(), value);
  return error == std::errc() && end == id.data() + id.size() &&
         std::abs(value - shown.value) <= shown.error;
}

// Empty, `no_mark`, or a number in our own spelling, with the `confirmation` if the cell has it.
std::string points_in(const std::string& cell, const RubricItem* item) {
  static const Pattern number(
      R"(([-+\u2212]?) ?([0-9]{1,9}(?:[.,][0-9]*)?(?:e[-+]?0?[0-9])?|[.,][0-9]+))");
  const std::string suffix = cell.ends_with(confirmation) ? confirmation : "";
  const std::string text = lower_case(trim(cell.substr(0, cell.size() - suffix.size())));
  if (cell.empty() || text == no_mark) {
    return text + suffix;
  }
  const auto parts = number.groups(text);
  if (!parts) {
    throw UsageError(fmt::format(
        "'{}' is not a number of points; write one such as 2.5, or leave the cell empty", cell));
  }
  const double size = leading_number<double>("0" + replace_all((*parts)[2], ",", ".")).value_or(0);
  const bool has_minus = !(*parts)[1].empty() && (*parts)[1] != "+";
  const bool is_deduction = item != nullptr && item->kind == ItemKind::deduction;
  return format_points(has_minus && !is_deduction ? 0 - size : size) + suffix;
}

}  // namespace

EntryReader::EntryReader(const Gradebook& book, const MarksRecord& record)
    : book_(book), record_(record) {
  for (const StudentGrades& grades : book.students) {
    const Submission& student = *grades.student;
    by_id_[student.id] = &student;
    by_name_.emplace(name_key(student.name), &student);
    for (const ItemMark& mark : grades.items) {
      for (const MarkedWork& work : mark.works) {
        present_.insert({student.graded_as, mark.item->id, work.version});
      }
    }
  }
  for (const auto& entry : record.marks) {
    if (!by_id_.contains(entry.first.student)) {
      former_ids_.insert(entry.first.student);
    }
  }
}

std::string EntryReader::student_in(const SheetRow& row) const {
  const std::optional<ShownNumber> shown = shown_number(row.id);
  const auto fits = [&](const std::string& id) {
    return id == row.id || (shown && may_stand_for(*shown, id));
  };
  std::vector<const Submission*> fitting;
  for (const auto& [id, student] : by_id_) {
    if (fits(id)) {
      fitting.push_back(student);
    }
  }
  if (row.id.empty()) {
    throw UsageError("there is no id");
  }
  try {
    if (fitting.empty()) {
      fitting = {&find_student(book_.work->students, row.id)};
    }
  } catch (const UnknownStudent&) {
    const auto former = std::ranges::find_if(former_ids_, fits);
    if (former == former_ids_.end()) {
      throw;
    }
    return *former;
  }
  const auto [first, last] = by_name_.equal_range(name_key(row.name));
  std::vector<const Submission*> named;
  for (auto entry = first; entry != last; ++entry) {
    if (std::ranges::count(fitting, entry->second->graded_as, &Submission::graded_as) > 0) {
      named.push_back(entry->second);
    }
  }
  if (named.empty() && first != last && !row.name.empty()) {
    throw UsageError(fmt::format("the id is that of {}, but the name is that of {}; correct one",
                                 name_and_id(*fitting[0]), name_and_id(*first->second)));
  }
  fitting = named.empty() ? fitting : named;
  if (fitting.size() > 1 && by_id_.contains(row.id) && row.id.starts_with('0')) {
    fitting = {by_id_.at(row.id)};  // The zeros are still there.
  }
  if (fitting.front()->graded_as != fitting.back()->graded_as) {
    throw UsageError(
        fmt::format("'{}' could be {} or {}; format the column as text and write the id in full, "
                    "or give the name",
                    row.id, name_and_id(*fitting.front()), name_and_id(*fitting.back())));
  }
  return fitting[0]->graded_as;
}

std::string EntryReader::item_in(const SheetRow& row) const {
  Strings ids;
  for (const RubricItem& item : book_.assignment->rubric) {
    if (lower_case(item.id) == lower_case(row.item)) {
      return item.id;
    }
    ids.push_back(item.id);
  }
  if (std::ranges::none_of(record_.marks,
                           [&](const auto& mark) { return mark.first.item == row.item; })) {
    throw UsageError(
        fmt::format("the rubric has no item '{}'; {}", row.item, suggestion(row.item, ids)));
  }
  return row.item;
}

// A row without one is for the work that the last sheet showed, or else for the present work.
std::string EntryReader::version_in(const SheetRow& row, const MarkKey& key) const {
  if (!row.version.empty()) {
    const MarkKey full{key.student, key.item, lower_case(row.version)};
    const MarkKey as_typed{row.id, key.item, full.version};  // The student's team may have changed.
    if (!present_.contains(full) && !record_.marks.contains(full) &&
        !record_.marks.contains(as_typed)) {
      throw UsageError(
          fmt::format("{} has no version '{}' of the work for {}. If the id and the item are "
                      "right, empty that cell",
                      key.student, row.version, key.item));
    }
    return full.version;
  }
  Strings versions;
  const auto collect = [&](const auto& keys) {
    for (const MarkKey& other : keys) {
      if (other.student == key.student && other.item == key.item) {
        versions.push_back(other.version);
      }
    }
  };
  collect(record_.rows);
  if (versions.empty()) {
    collect(present_);
  }
  if (versions.size() > 1) {
    throw UsageError(
        fmt::format("there are several versions of this work; give one of {} under 'version'",
                    listed_in_words(versions)));
  }
  return versions.empty() ? "" : versions[0];
}

SheetEntry EntryReader::read(const SheetRow& row) const {
  if (row.has_extra_cells) {
    throw UsageError(
        "there are more cells than headings; put quotes around a cell that has a comma");
  }
  Strings problems;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const UsageError& error) {
      problems.emplace_back(error.what());
    }
  };
  SheetEntry entry{.place = row.place, .typed = row.typed};
  attempt([&] { entry.key.student = student_in(row); });
  attempt([&] { entry.key.item = item_in(row); });
  if (problems.empty()) {
    attempt([&] { entry.key.version = version_in(row, entry.key); });
  }
  const std::vector<RubricItem>& rubric = book_.assignment->rubric;
  const auto found = std::ranges::find(rubric, entry.key.item, &RubricItem::id);
  const RubricItem* const item = found == rubric.end() ? nullptr : &*found;
  std::string& points = entry.typed.at(points_column);
  attempt([&] { points = points_in(std::exchange(points, ""), item); });
  if (const auto number = leading_number<double>(points);
      number && item != nullptr && (*number < 0 || *number > item->points)) {
    entry.range_problem =
        fmt::format("{} is out of range; {} takes 0 to {}", row.typed.at(points_column), item->id,
                    format_points(item->points));
  }
  if (!problems.empty()) {
    throw UsageError(join(problems, ". Also, ") +
                     (entry.range_problem.empty() ? "" : ". Also, " + entry.range_problem));
  }
  return entry;
}

}  // namespace forkjoin
