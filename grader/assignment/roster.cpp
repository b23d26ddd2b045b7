#include "assignment/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "assignment/person_name.hpp"
#include "assignment/roster_table.hpp"
#include "assignment/roster_times.hpp"
#include "assignment/unicode.hpp"
#include "assignment/workbook.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

constexpr std::uint64_t largest_roster_megabytes = 32;

const Strings time_headings = {"submittedat",    "submissiontime", "submissiontimestamp",
                               "submissiondate", "timesubmitted",  "datesubmitted",
                               "submittedon",    "submitted",      "handedin"};

struct RosterColumns {
  Column id;
  Column name;
  Column first_name;
  Column last_name;
  Column section;
  Column team;
  Column group;
  Column status;
  Column time;
  Column grade;
  std::vector<Column> aliases;
};

bool is_canvas_export(const Strings& keys) {
  return find_column(keys, {"student", "lastname"}) && find_column(keys, {"id"}) &&
         find_column(keys, {"section"});
}

// Canvas heads an assignment's column "TITLE (ID)".
Column find_canvas_column(const Strings& headings, const std::string& title) {
  static const Pattern numbered(R"((.*) \([0-9]+\))");
  for (std::size_t column = 0; column < headings.size(); ++column) {
    const auto parts = numbered.groups(headings[column]);
    if (fold_case(parts ? (*parts)[1] : headings[column]) == fold_case(title)) {
      return column;
    }
  }
  return std::nullopt;
}

double points_possible(const RosterTable& table, Column column) {
  for (const Strings& row : table.rows) {
    if (name_key(cell_at(row, 0)) == "pointspossible") {
      return leading_number<double>(replace_all(cell_at(row, column), ",", ".")).value_or(0);
    }
  }
  return 0;
}

RosterColumns find_columns(const RosterTable& table) {
  const Strings keys = heading_keys(table.rows[table.header]);
  RosterColumns columns{.name = find_column(keys, name_headings),
                        .first_name = find_column(keys, first_name_headings),
                        .last_name = find_column(keys, last_name_headings),
                        .section = find_column(keys, {"section"}),
                        .team = find_column(keys, {"team", "teamname", "teamid"}),
                        .group = find_column(keys, {"group", "groupname"}),
                        .time = find_column(keys, time_headings)};
  for (const std::string& heading : id_headings) {
    const Column column = find_column(keys, {heading});
    if (std::any_of(table.rows.begin() + static_cast<std::ptrdiff_t>(table.header) + 1,
                    table.rows.end(),
                    [&](const Strings& row) { return !cell_at(row, column).empty(); })) {
      columns.aliases.push_back(column);
    }
  }
  columns.id = columns.aliases.empty() ? std::nullopt : columns.aliases[0];
  if (const std::optional<Worksheet>& sheet = table.worksheet) {
    columns.id = sheet->identifier;
    columns.name = sheet->name ? sheet->name : columns.name;
    columns.group = sheet->group;
    columns.status = sheet->status;
    columns.time = columns.time ? columns.time : sheet->submitted;
    columns.grade = sheet->grade;
  }
  return columns;
}

// A spreadsheet may have taken the id for a decimal number, and Brightspace puts "#" before it.
std::string plain_id(const std::string& cell) {
  static const Pattern decorated(R"(#?'?([0-9]+)[.,]0+|[#'](.+))");
  const auto parts = decorated.groups(cell);
  return parts ? (*parts)[1] + (*parts)[2] : cell;
}

RosterEntry read_roster_entry(const Strings& row, const RosterColumns& columns, bool is_worksheet) {
  const std::string id = text_at(row, columns.id);
  RosterEntry student{.id = is_worksheet ? participant_number(id) : plain_id(id),
                      .name = text_at(row, columns.name),
                      .section = text_at(row, columns.section),
                      .team = plain_id(text_at(row, columns.team)),
                      .group = text_at(row, columns.group),
                      .arrival = read_status(text_at(row, columns.status)),
                      .grade = text_at(row, columns.grade),
                      .cells = row};
  if (student.name.empty() || (columns.first_name && !columns.last_name)) {
    // Beside a column of first names, "Name" holds the last name.
    const std::string first = text_at(row, columns.first_name);
    const std::string last = student.name.empty() ? text_at(row, columns.last_name) : student.name;
    student.name =
        contains(last, first) && contains(last, " ") ? last : std::string(trim(first + " " + last));
  }
  static const Pattern no_team(
      "|0|na|no(ne|team|group)?|null|nil|tb[ad]|solo|alone|single|individual|unassigned|keine?s?");
  if (no_team.matches(name_key(student.team))) {
    student.team.clear();
  }
  for (const Column& column : columns.aliases) {
    if (const std::string alias = plain_id(text_at(row, column)); !alias.empty()) {
      student.aliases.push_back(alias);
      student.aliases.emplace_back(before(alias, "@"));
    }
  }
  return student;
}

void read_students(const RosterTable& table, const RosterColumns& columns, Roster& roster) {
  static const Pattern rounded_number(R"([0-9][.,][0-9]+E\+[0-9]+)");
  const Strings& headings = table.rows[table.header];
  // GitHub Classroom's ids are whatever the teacher typed, and are all that an unlinked row has.
  const bool ids_may_be_names = find_column(heading_keys(headings), {"githubusername"}) &&
                                find_column(heading_keys(headings), {"identifier"});
  std::set<std::string> ids;
  for (std::size_t i = table.header + 1; i < table.rows.size(); ++i) {
    Strings row = table.rows[i];
    row.resize(std::max(row.size(), headings.size()));
    RosterEntry student = read_roster_entry(row, columns, table.worksheet.has_value());
    const auto reject = [&](const std::string& problem) {
      throw UsageError(fmt::format("{}: row {} {}", roster.file_name, i + 1, problem));
    };
    if (table.rows[i] == headings || is_filler_row(text_at(row, columns.id), student.name, row) ||
        (!ids_may_be_names && is_note_row(text_at(row, columns.id), row)) ||
        (student.id.empty() && student.name.empty())) {
      continue;
    }
    if (student.id.empty()) {
      reject(fmt::format("gives '{}' no id", student.name));
    }
    if (rounded_number.matches(student.id)) {
      reject(
          fmt::format("has the id {}, which a spreadsheet has rounded; format that column as text",
                      student.id));
    }
    if (!ids.insert(student.id).second) {
      reject(fmt::format("has the id '{}' again; keep one", student.id));
    }
    roster.students.push_back(std::move(student));
  }
  if (roster.students.empty()) {
    throw UsageError(fmt::format("{}: there are no students under the headings", roster.file_name));
  }
}

Roster read_roster(const std::optional<RosterTable>& table, const std::string& file_name,
                   const Assignment& assignment) {
  if (!table) {
    throw UsageError(
        fmt::format("{} has no column of ids; head one 'id', and another 'name'", file_name));
  }
  const Strings& headings = table->rows[table->header];
  Roster roster{.file_name = file_name, .worksheet = table->worksheet};
  RosterColumns columns = find_columns(*table);
  if (table->worksheet) {
    roster.platform = Platform::moodle;
  } else if (is_canvas_export(heading_keys(headings))) {
    roster.platform = Platform::canvas;
    columns.grade = find_canvas_column(headings, assignment.title);
    roster.canvas_heading = cell_at(headings, columns.grade);
    roster.canvas_maximum = points_possible(*table, columns.grade);
  }
  if (const std::string& wanted = assignment.submitted_column; !wanted.empty()) {
    columns.time = find_column(heading_keys(headings), {wanted});
    if (!columns.time) {
      throw UsageError(fmt::format("{} has no column '{}'; {}", file_name, wanted,
                                   suggestion(wanted, headings)));
    }
  } else if (assignment.late.deadline) {
    require_one_time_column(headings, file_name);
  }
  read_students(*table, columns, roster);
  read_arrivals(roster, columns.time, assignment);
  return roster;
}

}  // namespace

const Strings& platform_names() {
  static const Strings names = {"none", "canvas", "moodle", "blackboard", "brightspace"};
  return names;
}

Roster parse_roster(std::string_view bytes, const std::string& file_name,
                    const Assignment& assignment) {
  return read_roster(find_roster_table(decode_text(bytes), file_name), file_name, assignment);
}

Roster load_roster(const Assignment& assignment) {
  if (assignment.roster.empty()) {
    return {};
  }
  const std::string name = display_path(assignment.roster);
  if (!fs::is_regular_file(assignment.roster) ||
      fs::file_size(assignment.roster) > largest_roster_megabytes << 20) {
    throw UsageError(fmt::format("{} must be a CSV or .xlsx file of at most {} MB", name,
                                 largest_roster_megabytes));
  }
  const std::string bytes = read_file(assignment.roster);
  if (bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw UsageError(
        fmt::format("{} is an .xls or an encrypted workbook; save it as .xlsx or CSV", name));
  }
  return bytes.starts_with("PK\3\4")
             ? read_roster(find_roster_table(read_workbook(assignment.roster), name), name,
                           assignment)
             : parse_roster(bytes, name, assignment);
}

}  // namespace forkjoin
