// A cell is an edit if it differs both from the stored mark and from what its file had in the last
// run. An edit may replace a stored mark or comment only if its author can have seen that. There
// are three signs that they have not: the value is one that was replaced earlier, the file is a
// copy that did not have the stored value, or the file has lost other marks. Then a person must
// decide.
#include "classroom/sheet_merge.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assignment/unicode.hpp"
#include "classroom/sheet_entries.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

Paths sheets_in(const fs::path& results) {
  static const Pattern copy(R"(marks([-_ .(].*)?\.(csv|tsv|xlsx|xls|ods|numbers))");
  Paths files = entries_of(results);
  std::erase_if(files,
                [](const fs::path& file) { return !copy.matches(file.filename().string()); });
  return files;
}

struct PlacedValue {
  std::string value;
  std::string place;
};

using PlacedCells = std::map<std::string, PlacedValue>;  // By column.
using PlacedValues = std::map<MarkKey, PlacedCells>;

std::string quoted_cell(const std::string& text) {
  return "'" + join(words_of(text), " ") + "'";
}

// As it is stored.
std::string value_to_store(const std::string& column, const std::string& typed) {
  if (column != points_column) {
    return typed;
  }
  const std::string points(before(typed, confirmation));
  return points == no_mark ? "" : points;
}

// Whether the column ever had that value. An empty value counts only if it replaced another.
bool had_value(const std::vector<MarkEdit>& edits, const std::string& column,
               const std::string& value) {
  bool was_filled = false;
  for (const MarkEdit& edit : edits) {
    was_filled |= edit.cells.contains(column);
    if (was_filled && typed_in(edit.cells, column) == value) {
      return true;
    }
  }
  return false;
}

class SheetMerger {
 public:
  SheetMerger(const Gradebook& book, const MarksRecord& record)
      : reader_(book, record), record_(record) {}

  void read(const fs::path& file) {
    const std::string name = printable_name(file.filename().string());
    std::vector<SheetRow> rows;
    try {
      rows = load_sheet(file);
    } catch (const UsageError& error) {
      problems_.emplace_back(error.what());
    }
    PlacedValues values;
    for (const SheetRow& row : rows) {
      try {
        add_entry(reader_.read(row), name, values);
      } catch (const UsageError& error) {
        problems_.push_back(fmt::format("{}: {}", row.place, error.what()));
      }
    }
    const bool has_lost_marks = std::ranges::any_of(values, [&](const auto& row) {
      return lacks_stored_points(row.first, row.second) &&
             !value_before(name, row.first, points_column).empty();
    });
    std::map<MarkKey, TypedCells>& sheet = sheets_[name];
    for (const auto& [key, cells] : values) {
      TypedCells& now = sheet[key];
      for (const auto& [column, cell] : cells) {
        if (!cell.value.empty()) {
          now[column] = cell.value;
        }
      }
      find_edits(key, cells, name, has_lost_marks);
    }
  }

  // Throws if any row was faulty.
  MarksRecord merged() const {
    if (!problems_.empty()) {
      const char* const remedy =
          "\nIf a file is an old copy, move it away: the stored marks stay. Otherwise enter the "
          "stored value in the row, or put '!' after its points, as in '2.5!', to replace that.";
      throw UsageError(fmt::format("the marks have {}, so none was taken:\n  {}{}",
                                   count_of(problems_.size(), "problem"), join(problems_, "\n  "),
                                   has_doubts_ ? remedy : ""));
    }
    MarksRecord record = record_;
    record.sheets = sheets_;
    for (const auto& [key, cells] : edits_) {
      MarkEdit edit{.cells = record.cells_of(key), .time = format_time(std::time(nullptr))};
      for (const auto& [column, cell] : cells) {
        edit.place = cell.place;
        edit.cells[column] = cell.value;
      }
      std::erase_if(edit.cells, [](const auto& cell) { return cell.second.empty(); });
      record.marks[key].push_back(std::move(edit));
    }
    return record;
  }

 private:
  std::string value_before(const std::string& file, const MarkKey& key,
                           const std::string& column) const {
    const auto sheet = record_.sheets.find(file);
    return sheet != record_.sheets.end() && sheet->second.contains(key)
               ? typed_in(sheet->second.at(key), column)
               : "";
  }

  // A row may be there twice, if the two do not disagree.
  void add_entry(const SheetEntry& entry, const std::string& file, PlacedValues& values) const {
    const bool is_unchanged_copy =
        file != sheet_name &&
        entry.typed.at(points_column) == value_before(file, entry.key, points_column);
    if (!entry.range_problem.empty() && !is_unchanged_copy) {
      throw UsageError(entry.range_problem);
    }
    for (const auto& [column, value] : entry.typed) {
      PlacedValue& known = values[entry.key][column];
      if (known.value.empty()) {
        known = {value, entry.place};
      } else if (!value.empty() && value != known.value) {
        throw UsageError(disagreement(entry.key, column, value, known));
      }
    }
  }

  static std::string disagreement(const MarkKey& key, const std::string& column,
                                  const std::string& value, const PlacedValue& other) {
    return fmt::format("{}, {} has {} under '{}', but {} in {}; keep one", key.student, key.item,
                       quoted_cell(value), column, quoted_cell(other.value), other.place);
  }

  bool lacks_stored_points(const MarkKey& key, const PlacedCells& cells) const {
    return cells.at(points_column).value.empty() && record_.cells_of(key).contains(points_column);
  }

  // Why an edit must be confirmed. It is empty if it need not be.
  std::string doubt_about(const MarkKey& key, const std::string& column, const std::string& value,
                          bool may_be_old) const {
    if ((column != points_column && column != comment_column) || !record_.marks.contains(key)) {
      return "";
    }
    const std::string stored = typed_in(record_.cells_of(key), column);
    const std::string what = column == points_column ? "mark" : "comment";
    const std::string shown = quoted_cell(value.empty() ? no_mark : value);
    if (had_value(record_.marks.at(key), column, value)) {
      return fmt::format("{} is a {} that has since been changed to {}", shown, what,
                         quoted_cell(stored.empty() ? no_mark : stored));
    }
    return may_be_old && !stored.empty()
               ? fmt::format("{} would replace the {} {}, which this copy may not have shown",
                             shown, what, quoted_cell(stored))
               : "";
  }

  void find_edits(const MarkKey& key, const PlacedCells& cells, const std::string& file,
                  bool has_lost_marks) {
    const TypedCells stored = record_.cells_of(key);
    const std::string& points = cells.at(points_column).value;
    for (const auto& [column, cell] : cells) {
      const std::string value = value_to_store(column, cell.value);
      const std::string earlier = value_before(file, key, column);
      const bool may_be_old =
          has_lost_marks ||
          (file != sheet_name && value_to_store(column, earlier) != typed_in(stored, column));
      if (cell.value == earlier || value == typed_in(stored, column) ||
          (cell.value.empty() && (may_be_old || lacks_stored_points(key, cells)))) {
        continue;
      }
      const std::string doubt = cell.value.empty() || points.ends_with(confirmation)
                                    ? ""
                                    : doubt_about(key, column, value, may_be_old);
      const auto [other, is_first] =
          edits_[key].try_emplace(column, PlacedValue{value, cell.place});
      if (!is_first && other->second.value != value) {
        problems_.push_back(cell.place + ": " + disagreement(key, column, value, other->second));
      } else if (!doubt.empty()) {
        problems_.push_back(
            fmt::format("{}: for {}, {}, {}", cell.place, key.student, key.item, doubt));
        has_doubts_ = true;
      }
    }
  }

  EntryReader reader_;
  const MarksRecord& record_;
  std::map<std::string, std::map<MarkKey, TypedCells>> sheets_;
  PlacedValues edits_;
  Strings problems_;
  bool has_doubts_ = false;
};

// The marks that marks.csv had, that are still in force, and that it has no longer.
std::size_t count_lost_marks(const MarksRecord& earlier, const MarksRecord& now) {
  const auto has_points = [](const MarksRecord& record, const MarkKey& key) {
    const auto sheet = record.sheets.find(sheet_name);
    return sheet != record.sheets.end() && sheet->second.contains(key) &&
           sheet->second.at(key).contains(points_column);
  };
  return std::ranges::count_if(earlier.rows, [&](const MarkKey& key) {
    return has_points(earlier, key) && !has_points(now, key) &&
           now.cells_of(key).contains(points_column);
  });
}

}  // namespace

Strings merge_sheets(const fs::path& results, const Gradebook& book, MarksRecord& record) {
  if (book.assignment->rubric.empty()) {
    return {};
  }
  SheetMerger merger(book, record);
  for (const fs::path& file : sheets_in(results)) {
    merger.read(file);
  }
  const MarksRecord earlier = std::exchange(record, merger.merged());
  Strings notices;
  if (const std::size_t lost = count_lost_marks(earlier, record); lost > 0) {
    notices.push_back(
        fmt::format("{} had lost {} since the last run, and was filled in again from state/. To "
                    "withdraw a mark, write '{}' as its points.",
                    sheet_name, count_of(lost, "mark"), no_mark));
  }
  const auto has_lost_comment = [&](const MarkKey& key) {
    return earlier.cells_of(key).contains(comment_column) &&
           !record.cells_of(key).contains(comment_column);
  };
  if (const auto removed = std::ranges::count_if(earlier.rows, has_lost_comment); removed > 0) {
    notices.push_back(fmt::format(
        "Removed from the sheet, and so from the feedback: {}. state/marks.json has the text.",
        count_of(removed, "comment")));
  }
  return notices;
}

}  // namespace forkjoin
