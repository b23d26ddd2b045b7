#include "study/markdown.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "report/layout.hpp"
#include "support/encoding.hpp"
#include "support/markdown.hpp"

namespace forkjoin {
namespace {

std::string render_spans(const MarkdownNode& parent, const Style& style) {
  const auto marked = [&](const char* colour, const char* mark, const std::string& text) {
    return style.colour ? style.paint(colour, text) : mark + text + mark;
  };
  std::string shown;
  for (const MarkdownNode& span : parent.children) {
    if (span.kind == Markup::code) {
      shown += marked("36", "`", span.literal);
    } else if (span.kind == Markup::emphasis) {
      shown += marked("3", "*", render_spans(span, Style()));
    } else if (span.kind == Markup::strong) {
      shown += style.strong(render_spans(span, Style()));
    } else if (span.children.empty()) {
      // An entity, such as &#27;, may stand for a control character.
      shown += printable(replace_all(span.plain_text(), "\n", " "));
    } else {
      shown += render_spans(span, style);
    }
  }
  return shown;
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

std::string render_table(const MarkdownNode& node, const Style& style, std::size_t columns) {
  std::vector<Strings> table;
  for (const MarkdownNode& row : node.children) {
    Strings& cells = table.emplace_back();
    for (const MarkdownNode& cell : row.children) {
      cells.push_back(render_spans(cell, style));
    }
    if (table.size() == 1) {
      table.emplace_back();  // The rule under the headings.
    }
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
  return style.preformatted(shown);
}

// A sentence of a contract, say, which is easier to read wrapped than cut.
bool is_comment_in_prose(std::string_view line) {
  line = trim(line);
  const auto letters = static_cast<std::size_t>(
      std::ranges::count_if(line, [](unsigned char letter) { return std::isalpha(letter) != 0; }));
  return line.starts_with("// ") && !contains(line, "  ") && 2 * letters > line.size();
}

// A wide block gives up its indentation.
std::string render_code(const MarkdownNode& code, const Style& style, std::size_t columns) {
  const Strings lines = lines_of(code.literal);
  std::size_t indent = 4;
  for (const std::string& line : lines) {
    indent = std::min(indent, columns - std::min(columns, columns_of(line)));
  }
  std::string shown;
  for (const std::string& line : lines) {
    const std::string row = line.empty() ? "" : std::string(indent, ' ') + style.paint("36", line);
    shown += (is_comment_in_prose(line) ? row : style.preformatted(row)) + "\n";
  }
  return shown;
}

std::string render_paragraph(std::string_view text, std::size_t columns) {
  return join(fold_line(text, columns, 0), "\n") + "\n";
}

// A fold is shown open, and a comment not at all.
std::string render_html(const MarkdownNode& html, std::size_t columns) {
  std::string text = html.literal;
  for (const char* tag : {"<details>", "<details open>", "</details>", "<summary>", "</summary>"}) {
    text = replace_all(std::move(text), tag, " ");
  }
  text = join(words_of(text), " ");
  return text.empty() || text.starts_with("<!--") ? "" : render_paragraph(text, columns);
}

std::string render_blocks(const MarkdownNode& parent, std::string_view page, const Style& style,
                          std::size_t columns);

// An item or a quotation: its blocks, with `first` before the first row and `rest` before the
// others.
std::string render_nested(const MarkdownNode& node, const std::string& first,
                          const std::string& rest, std::string_view page, const Style& style,
                          std::size_t columns) {
  const std::size_t room = columns - std::min(first.size(), columns / 2);
  std::string shown;
  for (const std::string& row : lines_of(render_blocks(node, page, style, room))) {
    const std::string& margin = shown.empty() ? first : rest;
    shown += (row.empty() ? std::string(trim(margin)) : margin + row) + "\n";
  }
  return shown;
}

std::string render_block(const MarkdownNode& block, std::string_view page, const Style& style,
                         std::size_t columns) {
  switch (block.kind) {
    case Markup::heading:
      return style.strong(render_spans(block, Style())) + "\n";
    case Markup::code_block:
      return render_code(block, style, columns);
    case Markup::html_block:
      return render_html(block, columns);
    case Markup::table:
      return render_table(block, style, columns);
    case Markup::rule:
      return "---\n";
    case Markup::list:
      return render_blocks(block, page, style, columns);
    case Markup::quote:
      return render_nested(block, "> ", "> ", page, style, columns);
    case Markup::item: {
      const std::string mark = block.number < 0 ? "- " : std::to_string(block.number) + ". ";
      return render_nested(block, mark, std::string(mark.size(), ' '), page, style, columns);
    }
    default:
      return render_paragraph(render_spans(block, style), columns);
  }
}

bool follows_blank_line(const MarkdownNode& block, std::string_view page) {
  const std::string_view earlier = page.substr(0, block.begin);
  const std::size_t last_word = earlier.find_last_not_of(" \t\n>");
  return last_word != std::string_view::npos &&
         std::ranges::count(earlier.substr(last_word), '\n') > 1;
}

// Blocks are as far apart as in the page, but by one blank line at most.
std::string render_blocks(const MarkdownNode& parent, std::string_view page, const Style& style,
                          std::size_t columns) {
  std::string shown;
  bool is_apart = false;
  for (const MarkdownNode& block : parent.children) {
    is_apart = is_apart || follows_blank_line(block, page);
    if (const std::string rows = render_block(block, page, style, columns); !rows.empty()) {
      shown += (is_apart && !shown.empty() ? "\n" : "") + rows;
      is_apart = false;
    }
  }
  return shown;
}

}  // namespace

std::string render_markdown(std::string_view markdown, const Style& style, std::size_t columns) {
  const std::string page = printable(markdown);
  return render_blocks(parse_markdown(page), page, style, columns);
}

}  // namespace forkjoin
