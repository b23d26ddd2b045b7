// Every mark that a person has entered, with the work that it was given for. It is kept in
// state/marks.json, and nothing is ever removed from it.
#pragma once

#include <map>

#include "support/files.hpp"
#include "support/text.hpp"

namespace forkjoin {

struct MarkKey {
  std::string student;  // Of a team, the first member.
  std::string item;
  std::string version;  // Of the work.

  auto operator<=>(const MarkKey&) const = default;
};

// What was typed in a row, by column: the two below, and any that people have added. None is empty.
using TypedCells = std::map<std::string, std::string>;
constexpr const char* points_column = "points";
constexpr const char* comment_column = "comment";

// Empty if there is no such cell.
std::string typed_in(const TypedCells& cells, const std::string& column);

struct MarkEdit {
  TypedCells cells;   // After it.
  std::string place;  // "marks.csv, row 12"
  std::string time;
};

// The digest of each exercise's answer and each written answer, for items that mark all of them.
struct WholeWork {
  std::string version;
  std::map<std::string, std::string> digests;
};

struct MarksRecord {
  // The latest edit is the last. A row of the sheet in which nothing was typed has none.
  std::map<MarkKey, std::vector<MarkEdit>> marks;
  // By file: what it had when it was last read or written, so that an edit can be recognised.
  std::map<std::string, std::map<MarkKey, TypedCells>> sheets;
  std::map<std::string, WholeWork> whole_work;  // By student.
  std::vector<MarkKey> rows;                    // Of the sheet that was last written.
  std::string layout;                           // The digest of all in it that is not typed.
  std::string written;                          // The digest of its bytes.

  TypedCells cells_of(const MarkKey& key) const;
};

// Throws UsageError if the file is damaged.
MarksRecord load_marks(const fs::path& results);
void save_marks(const fs::path& results, const MarksRecord& record);

// Copies the marks that `record` lacks.
void add_missing_marks(MarksRecord& record, const MarksRecord& other);

}  // namespace forkjoin
