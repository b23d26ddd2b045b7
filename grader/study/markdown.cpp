#include "study/markdown.hpp"

#include <algorithm>
#include <numeric>

#include "report/layout.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

// What stands between the `mark` at the start of `text` and the next one, with no space inside
// them.
std::string_view enclosed_by(std::string_view mark, std::string_view text) {
  const std::size_t end = text.find(mark, mark.size() + 1);
  const bool is_enclosed = text.starts_with(mark) && end != std::string_view::npos &&
                           (mark == "`" || (text[mark.size()] != ' ' && text[end - 1] != ' '));
  return is_enclosed ? text.substr(mark.size(), end - mark.size()) : "";
}

std::string render_spans(std::string_view text, const Style& style) {
  std::string shown;
  while (!text.empty()) {
    const std::string_view label = before(after(text, "["), "]");
    const std::string_view target = after(text, "]");
    if (const std::string_view code = enclosed_by("`", text); !code.empty()) {
      shown += style.colour ? style.paint("36", code) : "`" + std::string(code) + "`";
      text.remove_prefix(code.size() + 2);
    } else if (const std::string_view bold = enclosed_by("**", text); !bold.empty()) {
      shown += style.strong(render_spans(bold, Style()));
      text.remove_prefix(bold.size() + 4);
    } else if (const std::string_view italic = enclosed_by("*", text); !italic.empty()) {
      shown += style.colour ? style.paint("3", italic) : "*" + std::string(italic) + "*";
      text.remove_prefix(italic.size() + 2);
    } else if ((text[0] == '[' || text.starts_with("![")) && target.starts_with('(') &&
               contains(target, ")")) {
      shown += render_spans(label, style);
      text = after(target, ")");
    } else {
      const bool is_escape =
          text[0] == '\\' && text.size() > 1 && contains("*_[]<>|`", text.substr(1, 1));
      shown += text[is_escape ? 1 : 0];
      text.remove_prefix(is_escape ? 2 : 1);
    }
  }
  return shown;
}

// The length of "- " or "12. " with the spaces before it; 0 if the line starts no item.
std::size_t item_mark(std::string_view line) {
  const std::size_t start = std::min(line.find_first_not_of(' '), line.size());
  const std::size_t end = std::min(line.find_first_not_of("0123456789", start), line.size());
  const std::string_view mark = line.substr(end, 2);
  return (end > start ? mark == ". " : mark == "- " || mark == "* ") ? end + 2 : 0;
}

bool starts_block(std::string_view line) {
  const std::string_view text = trim(line);
  return text.empty() || item_mark(line) > 0 || text.starts_with("```") || line.starts_with('|') ||
         line.starts_with('#') || text.starts_with("<!--");
}

Strings cells_of(const std::string& row, const Style& style) {
  Strings cells;
  for (const std::string& cell :
       split(replace_all(std::string(trim(row)).substr(1), "\\|", "\r"), '|')) {
    cells.push_back(render_spans(replace_all(std::string(trim(cell)), "\r", "|"), style));
  }
  if (cells.back().empty()) {
    cells.pop_back();
  }
  return cells;
}

// The widest columns give way until the table fits.
std::vector<std::size_t> column_widths(const std::vector<Strings>& table, std::size_t columns) {
  std::vector<std::size_t> widths;
  for (const Strings& cells : table) {
    widths.resize(std::max(widths.size(), cells.size()), 1);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      widths[i] = std::max(widths[i], columns_of(cells[i]));
    }
  }
  while (std::accumulate(widths.begin(), widths.end(), 2 * widths.size()) > columns &&
         std::ranges::max(widths) > 4) {
    --*std::ranges::max_element(widths);
  }
  return widths;
}

std::string render_table(const Strings& lines, const Style& style, std::size_t columns) {
  std::vector<Strings> table;
  for (const std::string& line : lines) {
    const bool is_rule =
        contains(line, "--") && line.find_first_not_of("|-: ") == std::string::npos;
    table.push_back(is_rule ? Strings() : cells_of(line, style));
  }
  const std::vector<std::size_t> widths = column_widths(table, columns);
  std::string shown;
  for (const Strings& cells : table) {
    Strings rows(1);
    std::size_t left = 2;
    for (std::size_t i = 0; i < widths.size(); left += widths[i++] + 2) {
      const Strings parts = cells.empty()
                                ? Strings{style.faint(std::string(widths[i], '-'))}
                                : fold_line(i < cells.size() ? cells[i] : "", widths[i], 0);
      rows.resize(std::max(rows.size(), parts.size()));
      for (std::size_t row = 0; row < parts.size(); ++row) {
        rows[row] += std::string(left - std::min(left, columns_of(rows[row])), ' ') + parts[row];
      }
    }
    shown += join(rows, "\n") + "\n";
  }
  return shown;
}

std::string render_paragraph(const Strings& lines, const Style& style, std::size_t columns) {
  const std::size_t indent = std::max(item_mark(lines[0]), lines[0].find_first_not_of(' '));
  std::string text = lines[0].substr(indent);
  for (std::size_t i = 1; i < lines.size(); ++i) {
    text += " " + std::string(trim(lines[i]));
  }
  return join(fold_line(lines[0].substr(0, indent) + render_spans(text, style), columns, indent),
              "\n") +
         "\n";
}

}  // namespace

std::string render_markdown(std::string_view markdown, const Style& style, std::size_t columns) {
  const Strings lines = lines_of(printable(markdown));
  const auto is_fence = [](const std::string& line) { return trim(line).starts_with("```"); };
  const auto is_row = [](const std::string& line) { return line.starts_with('|'); };
  std::string shown;
  for (auto line = lines.begin(); line != lines.end();) {
    auto end = line + 1;
    if (is_fence(*line)) {
      for (; end != lines.end() && !is_fence(*end); ++end) {
        shown += end->empty() ? "\n" : "    " + style.paint("36", *end) + "\n";
      }
      end += end == lines.end() ? 0 : 1;
    } else if (is_row(*line)) {
      end = std::find_if_not(line, lines.end(), is_row);
      shown += render_table({line, end}, style, columns);
    } else if (line->starts_with('#')) {
      shown += style.strong(render_spans(after(*line, " "), Style())) + "\n";
    } else if (trim(*line).empty()) {
      shown += shown.empty() || shown.ends_with("\n\n") ? "" : "\n";
    } else if (!trim(*line).starts_with("<!--")) {
      end = std::find_if(end, lines.end(), starts_block);
      shown += render_paragraph({line, end}, style, columns);
    }
    line = end;
  }
  return shown.ends_with("\n\n") ? shown.substr(0, shown.size() - 1) : shown;
}

}  // namespace forkjoin
