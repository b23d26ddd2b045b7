#include "assignment/csv.hpp"

#include <fmt/format.h>

#include "assignment/unicode.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

bool needs_apostrophe(std::string_view text) {
  static const Pattern negative_number(R"(-[0-9]+(\.[0-9]+)?)");
  return text.size() > 1 && contains("=+-@", text.substr(0, 1)) && !negative_number.matches(text);
}

}  // namespace

Table parse_csv(std::string_view text, char separator, const std::string& file_name) {
  Table rows(1);
  std::string cell;
  bool quoted = false;
  const auto end_cell = [&] {
    rows.back().emplace_back(trim(cell));
    cell.clear();
  };
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (quoted && text.substr(i, 2) == "\"\"") {
      cell += text[i++];
    } else if (letter == '"' && (quoted || trim(cell).empty())) {
      quoted = !quoted;
    } else if (quoted || (letter != separator && letter != '\n')) {
      cell += letter;
    } else {
      end_cell();
      rows.resize(rows.size() + (letter == '\n' ? 1 : 0));
    }
  }
  if (quoted) {
    throw UsageError(fmt::format("{}: a quote in row {} is never closed", file_name, rows.size()));
  }
  if (cell.empty() && rows.back().empty()) {
    rows.pop_back();
  } else {
    end_cell();
  }
  return rows;
}

std::string csv_row(const Strings& cells) {
  Strings written;
  for (std::string cell : cells) {
    const std::string_view text = trim(cell);
    if (needs_apostrophe(text)) {
      cell.insert(0, "'");
    }
    const bool needs_quotes = cell.find_first_of(",;\"\n\r\t") != std::string::npos;
    written.push_back(needs_quotes ? '"' + replace_all(cell, "\"", "\"\"") + '"' : cell);
  }
  return join(written, ",") + "\r\n";
}

std::string without_apostrophe(const std::string& cell) {
  return cell.starts_with('\'') && needs_apostrophe(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace forkjoin
