// Finds the table in a roster whose separator and title rows are unknown. The text is parsed with
// each usual separator, and each of the first 100 rows is scored by how many known headings it has;
// it needs one for ids. A row with the shape of Moodle's worksheet outranks all others. The best
// score, and then the widest row, decides both the separator and the header.
#include "assignment/roster_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assignment/unicode.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {

const Strings id_headings = {
    "id",           "identifier",     "studentid",   "username",     "login",          "userid",
    "sisloginid",   "sisuserid",      "idnumber",    "github",       "githubusername", "email",
    "emailaddress", "canvasuserid",   "loginid",     "orgdefinedid", "studentnumber",  "studentno",
    "netid",        "matrikelnummer", "emailadresse"};
const Strings name_headings = {"name", "fullname", "student", "studentname"};
const Strings first_name_headings = {"firstname", "givenname", "vorname", "prénom"};
const Strings last_name_headings = {"lastname", "surname", "familyname", "nachname", "nom"};

namespace {

constexpr std::size_t most_title_rows = 100;

// How much a row looks like the headings; 0 without a column of ids. In a title block,
// "Email, plum@example.edu" has one too, but it also has a value, and no second heading.
int heading_score(const Strings& row) {
  static const Strings known = name_headings + first_name_headings + last_name_headings +
                               id_headings + Strings{"section", "team", "status"};
  static const Pattern value(R"(.*@.*|[0-9.,]+)");
  const Strings keys = heading_keys(row);
  if (std::ranges::find_first_of(keys, id_headings) == keys.end()) {
    return 0;
  }
  const auto count = std::ranges::count_if(
      keys, [](const std::string& key) { return std::ranges::count(known, key) > 0; });
  const bool has_value =
      std::ranges::any_of(row, [](const std::string& cell) { return value.matches(cell); });
  return (2 * static_cast<int>(count)) - (has_value ? 1 : 0);
}

struct Candidate {
  RosterTable table;
  int score = 0;
};

Candidate best_header(const Table& rows) {
  constexpr int worksheet_score = 1000;
  Candidate best;
  for (std::size_t row = 0; row < std::min(rows.size(), most_title_rows); ++row) {
    const std::optional<Worksheet> worksheet = recognise_worksheet(rows, row);
    const int score = worksheet ? worksheet_score : heading_score(rows[row]);
    // A title of several cells above a worksheet passes for its headings, so there the last wins.
    if (score > best.score || (worksheet && rows[row] != rows[best.table.header])) {
      best = {{.header = row, .worksheet = worksheet}, score};
    }
    if (best.table.worksheet && row + 1 < rows.size() &&
        !participant_number(cell_at(rows[row + 1], best.table.worksheet->identifier)).empty() &&
        rows[row + 1].size() > 1) {
      break;
    }
  }
  best.table.rows = rows;
  return best;
}

}  // namespace

std::optional<RosterTable> find_roster_table(const std::vector<Table>& sheets,
                                             const std::string& file_name) {
  constexpr int two_headings = 4;
  Candidate best;
  for (const Table& sheet : sheets) {
    Candidate candidate = best_header(sheet);
    if (candidate.score > 0 &&
        (candidate.score == best.score || std::min(candidate.score, best.score) >= two_headings)) {
      throw UsageError(fmt::format(
          "{} has students on several sheets; put the class on one, and hide or delete the others",
          file_name));
    }
    if (candidate.score > best.score) {
      best = std::move(candidate);
    }
  }
  return best.score > 0 ? std::optional(std::move(best.table)) : std::nullopt;
}

std::optional<RosterTable> find_roster_table(const std::string& text,
                                             const std::string& file_name) {
  Candidate best;
  char best_separator = ',';
  const auto width = [](const Candidate& one) {
    return one.score > 0 ? one.table.rows[one.table.header].size() : 0;
  };
  for (const char separator : {',', ';', '\t', '|'}) {
    Candidate candidate;
    try {
      candidate = best_header(parse_csv(text, separator, file_name));
    } catch (const UsageError&) {  // If this is the separator, the last line reports the quote.
      candidate = best_header(parse_csv(replace_all(text, "\"", ""), separator, file_name));
    }
    if (std::pair(candidate.score, width(candidate)) > std::pair(best.score, width(best))) {
      best = std::move(candidate);
      best_separator = separator;
    }
  }
  if (best.score == 0) {
    return std::nullopt;
  }
  best.table.rows = parse_csv(text, best_separator, file_name);
  return std::move(best.table);
}

std::string text_at(const Strings& row, Column column) {
  return printable(join(words_of(replace_all(cell_at(row, column), "\u00a0", " ")), " "));
}

bool is_filler_row(const std::string& id, const std::string& name, const Strings& cells) {
  static const Pattern label(
      R"(((class|grand|sub) ?)?(totals?|sum|average|mean|median|count|summe|gesamt|anzahl|totale|totaal))"
      R"(( (of )?(students|enrolled|count))? ?[:=]? ?([0-9.,]+( \p{L}+)?)?|points possible)");
  static const Pattern not_a_name(R"(([0-9].*)?)");
  const auto first = std::ranges::find_if(cells, [](const auto& cell) { return !cell.empty(); });
  return (id.empty() && name.empty()) || label.matches(name) || id.starts_with("```") ||
         id.starts_with("--") || id.starts_with(":-") ||
         (label.matches(*first) && (not_a_name.matches(name) || id.empty()));
}

bool is_note_row(const std::string& id, const Strings& cells) {
  static const Pattern note(R"([-:=_ ]+|(\S+ )+\S+)");
  const auto filled = std::ranges::count_if(cells, [](const auto& cell) { return !cell.empty(); });
  return filled == 1 && cells.size() > 1 && note.matches(id);
}

}  // namespace forkjoin
