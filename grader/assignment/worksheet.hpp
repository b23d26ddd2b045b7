// Recognises Moodle's grading worksheet, in any language.
//
// Moodle translates the headings, but the columns keep their order: the participant, the name, any
// identity fields, the status, any group and marker, the grade, the maximum grade, and later the
// times of the submission and of the grade, and the feedback. So a column whose heading is not the
// English one is found from its contents and its neighbours.
#pragma once

#include "assignment/csv.hpp"
#include "assignment/late_policy.hpp"

namespace forkjoin {

using Column = std::optional<std::size_t>;

// Lower case, without spaces and punctuation: "Student ID" and "student_id" are one heading.
Strings heading_keys(const Strings& row);

// The first of the choices that is among the keys.
Column find_column(const Strings& keys, const Strings& choices);

// Empty if there is no such column, or the row is too short.
std::string cell_at(const Strings& row, Column column);

struct Worksheet {
  Strings headings;
  std::size_t identifier = 0;
  Column name;
  Column status;
  Column group;
  Column grade;
  Column maximum;
  Column submitted;
  Column graded;
  Column feedback;
};

// The number in "Participant 12" or "Teilnehmer/in12"; empty for another text.
std::string participant_number(std::string_view cell);

// If the row `header` heads a worksheet.
std::optional<Worksheet> recognise_worksheet(const Table& table, std::size_t header);

// From "Draft (not submitted) - 2 days 3 hours late". How late is read only in English.
Arrival read_status(std::string_view status);

}  // namespace forkjoin
