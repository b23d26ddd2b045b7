// Reads who is in the class from a table: one's own, or an export of a learning platform.
#pragma once

#include "assignment/assignment.hpp"
#include "assignment/worksheet.hpp"

namespace forkjoin {

enum class Platform : std::uint8_t { none, canvas, moodle, blackboard, brightspace };

// "none", "canvas" and so on, in the order of the enum.
const Strings& platform_names();

struct RosterEntry {
  std::string id;
  std::string name;  // Empty if the roster has none.
  std::string section;
  std::string team;
  std::string group;  // A team only if a submission is named after it.
  Strings aliases;    // User names and the like.
  Arrival arrival;
  std::string grade;  // What the platform's gradebook has for this assignment.
  Strings cells;      // The row as it came.
};

struct Roster {
  std::string file_name;               // Empty if the assignment has no roster.
  Platform platform = Platform::none;  // Whose export it is, and so whose ids it has.
  std::vector<RosterEntry> students;
  std::optional<Worksheet> worksheet;
  std::string canvas_heading;  // Of this assignment's column, such as "Homework 1 (5501)".
  double canvas_maximum = 0;   // Its points possible, if the export has them.
};

// Both throw UsageError, which starts with the file's name.
Roster load_roster(const Assignment& assignment);
Roster parse_roster(std::string_view bytes, const std::string& file_name,
                    const Assignment& assignment);

}  // namespace forkjoin
