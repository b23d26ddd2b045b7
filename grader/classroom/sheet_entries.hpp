// Works out whose work a row of a sheet marks, and checks what was typed in it.
//
// A spreadsheet treats an id as a number: it drops leading zeros, and may round a long one. So a
// row fits every student whose id has that value, and the row's name decides among them. A name
// that belongs to another student is an error, as is a version that this student never had. Both
// arise when a single column is sorted or an id is mistyped.
#pragma once

#include <set>

#include "classroom/gradebook.hpp"
#include "classroom/sheet_rows.hpp"

namespace forkjoin {

// In the column of points, it withdraws a mark.
constexpr const char* no_mark = "none";
// After the points, it lets the row replace what is stored, even if the row may be an old one.
constexpr const char* confirmation = "!";

struct SheetEntry {
  std::string place;
  MarkKey key;
  std::map<std::string, std::string> typed;  // The points are in our own spelling.
  std::string range_problem;                 // Set if they are too many or negative.
};

class EntryReader {
 public:
  // The book has its items. Both arguments must outlive this.
  EntryReader(const Gradebook& book, const MarksRecord& record);

  // Throws UsageError, which does not have the row's place.
  SheetEntry read(const SheetRow& row) const;

 private:
  std::string student_in(const SheetRow& row) const;
  std::string item_in(const SheetRow& row) const;
  std::string version_in(const SheetRow& row, const MarkKey& key) const;

  const Gradebook& book_;
  const MarksRecord& record_;
  std::map<std::string, const Submission*> by_id_;
  std::multimap<std::string, const Submission*> by_name_;
  std::set<std::string> former_ids_;  // Of those who have had a row, and are not in the class.
  std::set<MarkKey> present_;
};

}  // namespace forkjoin
