#include "intake/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "intake/csv.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

// The first of these that a roster has gives the ids, and the others give aliases.
const Strings id_headings = {
    "id",        "identifier", "studentid", "username",       "login", "userid",      "sisloginid",
    "sisuserid", "idnumber",   "github",    "githubusername", "email", "emailaddress"};

// "Student ID" and "student_id" are one heading.
Strings headings_in(Strings row) {
  for (std::string& cell : row) {
    std::erase_if(cell, [](unsigned char letter) { return std::isalnum(letter) == 0; });
    cell = lower_case(cell);
  }
  return row;
}

bool is_header(const Strings& row) {
  const Strings headings = headings_in(row);
  return std::ranges::find_first_of(headings, id_headings) != headings.end();
}

struct RosterRow {
  const Strings& headings;
  const Strings& cells;

  std::string under(const Strings& choices) const {
    for (const std::string& choice : choices) {
      const std::size_t column = std::ranges::find(headings, choice) - headings.begin();
      if (column < headings.size()) {
        return column < cells.size() ? printable(join(words_of(cells[column]), " ")) : "";
      }
    }
    return "";
  }
};

Enrolled read_enrolled(const RosterRow& row) {
  Enrolled student{.id = row.under(id_headings),
                   .name = row.under({"name", "fullname", "student", "studentname"}),
                   .section = row.under({"section"})};
  const std::string status = row.under({"status"});
  if (status.starts_with("Submitted") || status.starts_with("Draft") ||
      status.starts_with("Reopened")) {
    student.late = status.starts_with("Submitted") && contains(status, " late");
  }
  if (student.id.starts_with("Participant ")) {
    student.id = after(student.id, " ");
  }
  // A spreadsheet may have taken the id for a decimal number.
  if (student.id.ends_with(".0") && leading_number<int>(student.id.substr(0, 1))) {
    student.id.resize(student.id.size() - 2);
  }
  if (student.name.empty()) {
    student.name = trim(row.under({"firstname", "givenname"}) + " " +
                        row.under({"lastname", "surname", "familyname"}));
  }
  for (const std::string& heading : id_headings) {
    if (const std::string alias = row.under({heading}); !alias.empty()) {
      student.aliases.push_back(alias);
      student.aliases.emplace_back(before(alias, "@"));
    }
  }
  return student;
}

std::vector<Enrolled> read_rows(const std::vector<Strings>& rows, std::size_t header,
                                const std::string& file_name) {
  const Strings headings = headings_in(rows[header]);
  std::vector<Enrolled> roster;
  for (std::size_t i = header + 1; i < rows.size(); ++i) {
    Enrolled student = read_enrolled({headings, rows[i]});
    const auto reject = [&](const std::string& problem) {
      throw UsageError(fmt::format("{}: row {} {}", file_name, i + 1, problem));
    };
    // Canvas puts "Points Possible" among the students.
    const bool is_filler = student.name.empty() || student.name == "Points Possible";
    if ((student.id.empty() && is_filler) || rows[i] == rows[header] || rows[i][0] == "```") {
      continue;
    }
    if (student.id.empty()) {
      reject(fmt::format("gives '{}' no id", student.name));
    }
    if (std::ranges::count(roster, student.id, &Enrolled::id) > 0) {
      reject(fmt::format("has the id '{}' again; keep one", student.id));
    }
    student.name = student.name.empty() ? student.id : student.name;
    roster.push_back(std::move(student));
  }
  if (roster.empty()) {
    throw UsageError(fmt::format("{}: there are no students under the headings", file_name));
  }
  return roster;
}

// Whether the two are one name, of which the first has its accents as letters of their own, as a
// Mac writes them. Which accent it is does not count.
bool is_decomposed(std::string_view apart, std::string_view whole) {
  const auto skip_letter = [](std::string_view& text) {
    do {
      text.remove_prefix(1);
    } while (!text.empty() && (text[0] & 0xC0) == 0x80);
  };
  const auto is_accent = [](std::string_view text) {  // U+0300 to U+037F.
    return text.starts_with('\xCC') || text.starts_with('\xCD');
  };
  while (!apart.empty() && !whole.empty()) {
    if (!is_accent(apart.substr(1))) {
      if (apart[0] != whole[0]) {
        return false;
      }
      apart.remove_prefix(1);
      whole.remove_prefix(1);
    } else if ((whole[0] & 0x80) == 0) {
      return false;
    } else {
      skip_letter(whole);
      do {
        skip_letter(apart);
      } while (is_accent(apart));
    }
  }
  return apart.empty() && whole.empty();
}

// How well the name fits: 0 for not at all.
int fit_of(const Enrolled& student, const std::string& name) {
  if (lower_case(student.id) == name) {
    return 4;
  }
  if (std::ranges::count(student.aliases, name, lower_case) > 0) {
    return 3;
  }
  const std::string listed = lower_case(student.name);
  if (listed == name) {
    return 2;
  }
  return is_decomposed(name, listed) || is_decomposed(listed, name) ? 1 : 0;
}

}  // namespace

std::vector<Enrolled> parse_roster(std::string_view bytes, const std::string& file_name) {
  if (bytes.starts_with("PK\3\4")) {
    throw UsageError(fmt::format("{} is a workbook; save it as CSV", file_name));
  }
  const std::string text = decode_text(bytes);
  const Strings lines = lines_of(text);
  // The header is the first line with a column of ids, and shows which separator is in use.
  for (const std::string& line : lines) {
    const char separator = std::ranges::max(
        {',', ';', '\t', '|'}, {}, [&](char choice) { return std::ranges::count(line, choice); });
    if (is_header(split(line, separator))) {
      const std::vector<Strings> rows = parse_csv(text, separator, file_name);
      if (const auto header = std::ranges::find_if(rows, is_header); header != rows.end()) {
        return read_rows(rows, header - rows.begin(), file_name);
      }
    }
  }
  throw UsageError(
      fmt::format("{} has no column of ids; head one 'id', and another 'name'", file_name));
}

const Enrolled* find_enrolled(const std::vector<Enrolled>& roster, const std::string& submission) {
  const Enrolled* best = nullptr;
  int best_fit = 0;
  for (const Enrolled& student : roster) {
    const int fit = fit_of(student, lower_case(submission));
    if (fit > 0 && fit >= best_fit) {
      best = fit > best_fit ? &student : nullptr;
      best_fit = fit;
    }
  }
  return best;
}

std::map<std::string, const Enrolled*> find_after_prefix(const std::vector<Enrolled>& roster,
                                                         const Strings& submissions) {
  std::map<std::string, std::map<std::string, const Enrolled*>> by_prefix;
  for (const std::string& name : submissions) {
    for (std::size_t end = name.find('-'); end != std::string::npos;
         end = name.find('-', end + 1)) {
      if (const Enrolled* student = find_enrolled(roster, name.substr(end + 1))) {
        by_prefix[lower_case(name.substr(0, end))][name] = student;
      }
    }
  }
  // Of equals the first wins, and a beginning sorts before any that continues it.
  std::map<std::string, const Enrolled*> most;
  for (const auto& entry : by_prefix) {
    most = entry.second.size() > most.size() ? entry.second : most;
  }
  return most;
}

}  // namespace forkjoin
