// Finds a roster's headings and its students' rows among titles, totals and notes.
#pragma once

#include "assignment/worksheet.hpp"

namespace forkjoin {

// The first of these that has values gives the ids, and the others give aliases.
extern const Strings id_headings;
extern const Strings name_headings;
extern const Strings first_name_headings;
extern const Strings last_name_headings;

struct RosterTable {
  Table rows;
  std::size_t header = 0;
  std::optional<Worksheet> worksheet;
};

// Of the sheets of a workbook, the one with the best headings. Throws UsageError if several
// have a class.
std::optional<RosterTable> find_roster_table(const std::vector<Table>& sheets,
                                             const std::string& file_name);

// The text with the separator that gives the best headings. Throws UsageError for an open quote.
std::optional<RosterTable> find_roster_table(const std::string& text, const std::string& file_name);

// The cell on one line, with single spaces.
std::string text_at(const Strings& row, Column column);

// Whether a row with this id and name is a total, a rule or the like.
bool is_filler_row(const std::string& id, const std::string& name, const Strings& cells);

// Whether it has nothing but a few words where the id should be.
bool is_note_row(const std::string& id, const Strings& cells);

}  // namespace forkjoin
