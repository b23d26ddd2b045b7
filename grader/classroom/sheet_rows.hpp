// Reads the rows of a sheet of marks, however a spreadsheet has saved it.
//
// The table starts at the first row that has the headings id, item and points, in any order. In a
// text file, the separator is the one that gives such a row. Every sheet of a workbook is read.
#pragma once

#include "classroom/marks_record.hpp"

namespace forkjoin {

// Those that `grade` writes, in their order.
const Strings& sheet_headings();

struct SheetRow {
  std::string place;  // "hw1/marks.csv, row 12"
  std::string id;
  std::string name;
  std::string item;
  std::string version;
  std::map<std::string, std::string> typed;  // As TypedCells, but with the empty ones too.
  bool has_extra_cells = false;              // More than the headings.
};

// Both throw UsageError, which starts with the file's name. An empty file has no rows.
std::vector<SheetRow> parse_sheet(std::string_view bytes, const std::string& file_name);
std::vector<SheetRow> load_sheet(const fs::path& file);

}  // namespace forkjoin
