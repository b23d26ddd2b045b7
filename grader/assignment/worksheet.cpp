#include "assignment/worksheet.hpp"

#include <algorithm>
#include <functional>

#include "assignment/person_name.hpp"
#include "assignment/unicode.hpp"
#include "assignment/written_time.hpp"

namespace forkjoin {
namespace {

const Strings status_headings = {"status", "statut", "estado",  "estat",    "stato", "stav",
                                 "tila",   "durum",  "статус",  "状态",     "狀態",  "ステータス",
                                 "状態",   "상태",   "állapot", "κατάσταση"};

using CellTest = std::function<bool(const std::string&)>;

std::vector<std::size_t> columns_where(const Table& rows, std::size_t from, std::size_t to,
                                       const CellTest& holds_for_all) {
  std::vector<std::size_t> columns;
  for (std::size_t column = from; column < to; ++column) {
    if (std::ranges::all_of(
            rows, [&](const Strings& row) { return holds_for_all(cell_at(row, column)); })) {
      columns.push_back(column);
    }
  }
  return columns;
}

bool is_time_or_dash(const std::string& cell) {
  static const Pattern time(R"(-|(?=.{10,80}$).*([0-9]{4}|[0-9]:[0-9]{2}).*)");
  return time.matches(cell) && !contains(cell, "@") && !contains(cell, " - ");
}

// The last column before the times that has one number in every row.
Column find_maximum(const Table& rows, std::size_t end) {
  static const Pattern number(R"([0-9]+([.,][0-9]+)?)");
  for (std::size_t column = end; column-- > 2;) {
    const std::string first = cell_at(rows[0], column);
    const auto is_same = [&](const std::string& cell) { return cell == first; };
    if (number.matches(first) && !columns_where(rows, column, column + 1, is_same).empty()) {
      return column;
    }
  }
  return std::nullopt;
}

// The first column before the grade in which Moodle has joined remarks, or else the last.
std::size_t find_status(const Table& rows, std::size_t grade) {
  const auto is_plain = [](const std::string& cell) { return !contains(cell, " - "); };
  for (std::size_t column = 2; column < grade; ++column) {
    if (columns_where(rows, column, column + 1, is_plain).empty()) {
      return column;
    }
  }
  return grade - 1;
}

void find_by_position(const Table& rows, Worksheet& sheet) {
  const std::size_t width = sheet.headings.size();
  const std::vector<std::size_t> times = columns_where(rows, 4, width, is_time_or_dash);
  const Column maximum = times.empty() ? std::nullopt : find_maximum(rows, times[0]);
  if (!maximum || *maximum < 3) {
    return;
  }
  const std::size_t grade = *maximum - 1;
  sheet.maximum = maximum;
  sheet.grade = grade;
  sheet.status = sheet.status.value_or(find_status(rows, grade));
  sheet.name = *sheet.status > 1 ? Column(1) : std::nullopt;  // Blind marking leaves it out.
  sheet.group = *sheet.status + 1 < grade ? Column(*sheet.status + 1) : std::nullopt;
  sheet.submitted = times.size() > 1 ? Column(times[0]) : std::nullopt;
  sheet.graded = times[std::min<std::size_t>(1, times.size() - 1)];
  sheet.feedback = *sheet.graded + 1 < width ? Column(*sheet.graded + 1) : std::nullopt;
}

}  // namespace

Strings heading_keys(const Strings& row) {
  Strings keys;
  for (const std::string& cell : row) {
    keys.push_back(cell.size() < 200 ? name_key(cell) : "");
  }
  return keys;
}

Column find_column(const Strings& keys, const Strings& choices) {
  for (const std::string& choice : choices) {
    if (const auto key = std::ranges::find(keys, name_key(choice)); key != keys.end()) {
      return key - keys.begin();
    }
  }
  return std::nullopt;
}

std::string cell_at(const Strings& row, Column column) {
  return column && *column < row.size() ? row[*column] : "";
}

std::string participant_number(std::string_view cell) {
  static const Pattern participant(R"([\p{L}\p{M}][\p{L}\p{M}/*:().\-\s]{2,40}?([0-9]+))");
  const auto parts = participant.groups(cell);
  return parts ? (*parts)[1] : "";
}

std::optional<Worksheet> recognise_worksheet(const Table& table, std::size_t header) {
  const Strings keys = heading_keys(table[header]);
  const Column identifier = find_column(keys, {"identifier"});
  Worksheet sheet{.headings = table[header],
                  .identifier = identifier.value_or(0),
                  .name = find_column(keys, {"fullname"}),
                  .status = find_column(keys, status_headings),
                  .group = find_column(keys, {"group"}),
                  .grade = find_column(keys, {"grade"}),
                  .maximum = find_column(keys, {"maximumgrade"}),
                  .submitted = find_column(keys, {"lastmodifiedsubmission"}),
                  .graded = find_column(keys, {"lastmodifiedgrade"}),
                  .feedback = find_column(keys, {"feedbackcomments"})};
  const auto is_participant = [&](const Strings& row) {
    return !participant_number(cell_at(row, sheet.identifier)).empty();
  };
  const auto filled = std::ranges::count_if(keys, [](const auto& key) { return !key.empty(); });
  if (is_participant(table[header]) || (!identifier && filled < 5)) {
    return std::nullopt;
  }
  Table rows;
  std::copy_if(table.begin() + static_cast<std::ptrdiff_t>(header) + 1, table.end(),
               std::back_inserter(rows), is_participant);
  if (rows.empty()) {
    return std::nullopt;
  }
  if (identifier && lower_case(cell_at(rows[0], identifier)).starts_with("participant")) {
    return sheet;
  }
  find_by_position(rows, sheet);
  return sheet.graded && sheet.maximum ? std::optional(sheet) : std::nullopt;
}

// After the first part, one with a date is an extension, and any other with a number says how late.
Arrival read_status(std::string_view status) {
  static const Pattern with_date(R"((?=.*[0-9][^0-9]+[0-9]).*[0-9]{4}.*)");
  static const Pattern with_number(R"(.*[0-9].*)");
  static const Pattern in_english(R"([^0-9]*([0-9].*) late)");
  static const Pattern says_late(R"(.*\blate\b.*)");
  static const Pattern english_status("(submitted|draft|reopened|no submission).*");
  if (status.empty()) {
    return {};
  }
  Arrival arrival{.overdue = marked_on_time};
  const Strings parts = split(replace_all(std::string(status), " - ", "\n"), '\n');
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::string& part = parts[i];
    if (i > 0 && with_date.matches(part)) {
      arrival.extended = true;
    } else if (says_late.matches(part) ||
               (i > 0 && with_number.matches(part) && !english_status.matches(status))) {
      const auto words = in_english.groups(part);
      const auto length = words ? read_duration((*words)[1]) : std::nullopt;
      arrival.overdue = length.value_or(marked_late);
      arrival.overdue->earliest = std::max<std::time_t>(arrival.overdue->earliest, 1);
    }
  }
  return arrival;
}

}  // namespace forkjoin
