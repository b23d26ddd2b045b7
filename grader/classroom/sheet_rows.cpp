#include "classroom/sheet_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assignment/person_name.hpp"
#include "assignment/roster_table.hpp"
#include "assignment/workbook.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t largest_sheet_megabytes = 32;
constexpr std::size_t most_rows_above_headings = 100;

// One of ours under its own spelling, or else as it was typed.
std::string column_named(const std::string& heading) {
  static const std::map<std::string, std::string> synonyms = {
      {"studentid", "id"}, {"score", points_column}, {"comments", comment_column}};
  const std::string key = heading.size() < 200 ? name_key(heading) : "";
  for (const std::string& ours : sheet_headings()) {
    if (key == replace_all(ours, "_", "")) {
      return ours;
    }
  }
  return synonyms.contains(key) ? synonyms.at(key) : printable_name(without_apostrophe(heading));
}

// Nothing unless the row has the headings.
std::optional<Strings> columns_in(const Strings& row) {
  Strings columns;
  std::ranges::transform(row, std::back_inserter(columns), column_named);
  const bool has_all = std::ranges::all_of(Strings{"id", "item", points_column}, [&](auto& name) {
    return std::ranges::count(columns, name) > 0;
  });
  return has_all ? std::optional(columns) : std::nullopt;
}

std::optional<std::size_t> row_of_headings(const Table& table) {
  for (std::size_t row = 0; row < std::min(table.size(), most_rows_above_headings); ++row) {
    if (columns_in(table[row])) {
      return row;
    }
  }
  return std::nullopt;
}

Strings distinct_columns(const Strings& headings, const std::string& place) {
  Strings columns = columns_in(headings).value();
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i] = columns[i].empty() ? fmt::format("column {}", i + 1) : columns[i];
    if (std::ranges::count(columns, columns[i]) > 1) {
      throw UsageError(
          fmt::format("{}: two columns mean '{}'; rename or delete one", place, columns[i]));
    }
  }
  return columns;
}

SheetRow read_sheet_row(const Strings& cells, const Strings& columns, std::string place) {
  SheetRow row{.place = std::move(place),
               .has_extra_cells = cells.size() > columns.size() && !cells.back().empty()};
  const std::map<std::string, std::string*> fixed = {
      {"id", &row.id}, {"name", &row.name}, {"item", &row.item}, {"version", &row.version}};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::string& column = columns[i];
    if (fixed.contains(column)) {
      *fixed.at(column) = without_apostrophe(text_at(cells, i));
    } else if (column == points_column) {
      row.typed[column] = without_apostrophe(text_at(cells, i));
    } else if (column == comment_column || std::ranges::count(sheet_headings(), column) == 0) {
      row.typed[column] = printable(without_apostrophe(cell_at(cells, i)));
    }
  }
  return row;
}

// An empty row, a total or a note. Each mark's row has an item and a version.
bool is_not_a_mark(const SheetRow& row) {
  const bool has_no_mark =
      row.typed.at(points_column).empty() && typed_in(row.typed, comment_column).empty();
  return row.item.empty() && row.version.empty() &&
         (has_no_mark || is_filler_row(row.id, row.name, {row.id, row.name}));
}

void add_sheet_rows(const Table& table, std::size_t header, const std::string& name,
                    std::vector<SheetRow>& rows) {
  const auto place_of = [&](std::size_t row) { return fmt::format("{}, row {}", name, row + 1); };
  const Strings columns = distinct_columns(table[header], place_of(header));
  for (std::size_t i = header + 1; i < table.size(); ++i) {
    SheetRow row = read_sheet_row(table[i], columns, place_of(i));
    if (table[i] != table[header] && !is_not_a_mark(row)) {
      rows.push_back(std::move(row));
    }
  }
}

[[noreturn]] void reject_headings(const std::string& file_name) {
  throw UsageError(fmt::format(
      "{} has no row with the headings id, item and points. Restore them or, if it is not a sheet "
      "of marks, move it out of this folder",
      file_name));
}

std::vector<SheetRow> rows_of_workbook(const fs::path& file) {
  std::vector<Table> tables = read_workbook(file);
  std::erase(tables, Table());
  std::vector<SheetRow> rows;
  bool has_headings = tables.empty();
  for (std::size_t number = 0; number < tables.size(); ++number) {
    Table& table = tables[number];
    if (const auto header = row_of_headings(table)) {
      has_headings = true;
      table[*header].resize(std::ranges::max(table, {}, std::ranges::size).size());
      const std::string sheet = tables.size() > 1 ? fmt::format(", sheet {}", number + 1) : "";
      add_sheet_rows(table, *header, display_path(file) + sheet, rows);
    }
  }
  if (!has_headings) {
    reject_headings(display_path(file));
  }
  return rows;
}

}  // namespace

const Strings& sheet_headings() {
  static const Strings headings = {"id",          "name",         "item", "title", "out_of",
                                   points_column, comment_column, "read", "note",  "version"};
  return headings;
}

std::vector<SheetRow> parse_sheet(std::string_view bytes, const std::string& file_name) {
  const std::string text = decode_text(bytes);
  std::vector<SheetRow> rows;
  if (text.find_first_not_of(",;\t\n ") == std::string::npos) {
    return rows;
  }
  for (const char separator : {',', ';', '\t', '|'}) {
    // With the wrong separator, a quote may seem never to be closed.
    if (row_of_headings(parse_csv(replace_all(text, "\"", ""), separator, file_name))) {
      const Table table = parse_csv(text, separator, file_name);
      if (const auto header = row_of_headings(table)) {
        add_sheet_rows(table, *header, file_name, rows);
        return rows;
      }
    }
  }
  reject_headings(file_name);
}

std::vector<SheetRow> load_sheet(const fs::path& file) {
  const std::string name = display_path(file);
  if (!fs::is_regular_file(file) || fs::file_size(file) > largest_sheet_megabytes << 20) {
    throw UsageError(fmt::format("{} must be a CSV or .xlsx file of at most {} MB", name,
                                 largest_sheet_megabytes));
  }
  if (std::ranges::count(Strings{".xls", ".ods", ".numbers"},
                         lower_case(file.extension().string())) > 0) {
    throw UsageError(fmt::format(
        "{} cannot be read; save it as .xlsx or CSV, and move it out of this folder", name));
  }
  const std::string bytes = read_file(file);
  return bytes.starts_with("PK\3\4") ? rows_of_workbook(file) : parse_sheet(bytes, name);
}

}  // namespace forkjoin
