#include "report/layout.hpp"

#include <algorithm>
#include <cstdint>

#include "report/style.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

constexpr std::string_view no_colour = "\x1b[0m";

// A character, or the code for a colour.
Glyph first_glyph(std::string_view text) {
  if (text[0] == '\x1b') {
    return {text.substr(0, std::min(text.find('m'), text.size() - 1) + 1), 0};
  }
  return first_character(text);
}

enum class LongWords : std::uint8_t { cut, keep };

// How many bytes of `text` go on a row. At least one character does.
std::size_t row_end(std::string_view text, std::size_t room, LongWords long_words) {
  const std::size_t first_word = text.find_first_not_of(' ');
  std::size_t last_space = 0;
  std::size_t used = 0;
  for (std::size_t end = 0; end < text.size();) {
    const Glyph glyph = first_glyph(text.substr(end));
    if (glyph.bytes == " " && end > first_word) {
      last_space = end;
    }
    if (used > 0 && glyph.columns > 0 && used + glyph.columns > room &&
        (last_space > 0 || long_words == LongWords::cut)) {
      return last_space > 0 ? last_space : end;
    }
    used += glyph.columns;
    end += glyph.bytes.size();
  }
  return text.size();
}

std::string colour_at_end(std::string_view row) {
  const std::size_t last = row.rfind('\x1b');
  const std::string_view code =
      last == std::string_view::npos ? no_colour : first_glyph(row.substr(last)).bytes;
  return code == no_colour ? "" : std::string(code);
}

Strings break_line(std::string_view line, std::size_t columns, std::size_t indent,
                   LongWords long_words) {
  indent = std::min(indent, columns / 2);
  Strings rows;
  std::string colour;
  do {
    const std::size_t margin = rows.empty() ? 0 : indent;
    const std::size_t end = row_end(line, columns - margin, long_words);
    const std::string row = std::string(margin, ' ') + colour + std::string(line.substr(0, end));
    colour = colour_at_end(row);
    rows.push_back(colour.empty() ? row : row + std::string(no_colour));
    line.remove_prefix(std::min(line.find_first_not_of(' ', end), line.size()));
  } while (!line.empty());
  return rows;
}

Strings lines_without_tabs(std::string_view text) {
  return lines_of(replace_all(std::string(text), "\t", "    "));
}

}  // namespace

std::size_t columns_of(std::string_view line) {
  std::size_t columns = 0;
  while (!line.empty()) {
    const Glyph glyph = first_glyph(line);
    columns += glyph.columns;
    line.remove_prefix(glyph.bytes.size());
  }
  return columns;
}

std::string pad_line(std::string line, std::size_t columns) {
  return line.append(columns - std::min(columns, columns_of(line)), ' ');
}

std::string cut_line(std::string_view line, std::size_t columns, std::size_t first) {
  const std::size_t total = columns_of(line);
  if (first == 0 && total <= columns) {
    return std::string(line);
  }
  if (total <= first || columns < 2) {
    return "";
  }
  const bool goes_on = total > first + columns;
  const std::size_t begin = first > 0 ? first + 1 : 0;
  const std::size_t end = first + columns - (goes_on ? 1 : 0);
  std::string row = first > 0 ? "…" : "";
  for (std::size_t column = 0; !line.empty();) {
    const Glyph glyph = first_glyph(line);
    const std::size_t next = column + glyph.columns;
    if (next > end) {
      break;
    }
    if (column >= begin || glyph.bytes[0] == '\x1b') {
      row += glyph.bytes;
    } else if (next > begin) {
      row += ' ';  // Half of a wide character.
    }
    column = next;
    line.remove_prefix(glyph.bytes.size());
  }
  row += colour_at_end(row).empty() ? "" : no_colour;
  return goes_on ? row + "…" : row;
}

std::string one_line(std::string_view text) {
  return join(words_of(printable(text)), " ");
}

Strings fold_line(std::string_view line, std::size_t columns, std::size_t indent) {
  return break_line(line, columns, indent, LongWords::cut);
}

Strings fold_text(std::string_view text, std::size_t columns, std::size_t first) {
  Strings rows;
  for (const std::string& line : lines_without_tabs(text)) {
    if (contains(line, preformatted_mark)) {
      rows.push_back(cut_line(replace_all(line, preformatted_mark, ""), columns, first));
      continue;
    }
    for (std::string& row : fold_line(line, columns, line.find_first_not_of(' '))) {
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

std::size_t preformatted_columns(std::string_view text) {
  std::size_t widest = 0;
  for (const std::string& line : lines_without_tabs(text)) {
    widest = std::max(widest, contains(line, preformatted_mark) ? columns_of(line) : 0);
  }
  return widest;
}

std::string wrap(std::string_view text, std::size_t indent) {
  const std::size_t room = report_columns - std::min(indent, report_columns);
  Strings rows;
  for (const std::string& line : split(text, '\n')) {
    rows = std::move(rows) + break_line(line, room, 0, LongWords::keep);
  }
  return join(rows, "\n" + std::string(indent, ' '));
}

}  // namespace forkjoin
