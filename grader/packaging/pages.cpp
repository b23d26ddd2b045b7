#include "packaging/pages.hpp"

#include <algorithm>
#include <map>

#include "support/encoding.hpp"
#include "support/markdown.hpp"

namespace forkjoin {
namespace {

bool is_dead(const std::string& target, const fs::path& folder) {
  std::error_code too_long;
  return !contains(target, ":") && !fs::exists(folder / before(target, "#"), too_long);
}

// Of the bracket that closes at `closing`; npos if there is none.
std::size_t opening_bracket(std::string_view text, std::size_t closing) {
  int depth = 0;
  for (std::size_t at = closing; at < text.size(); --at) {
    depth += (text[at] == ']' ? 1 : 0) - (text[at] == '[' ? 1 : 0);
    if (depth == 0) {
      return at;
    }
  }
  return std::string_view::npos;
}

}  // namespace

// cmark's columns are wrong for a link that spans lines. So it says which links there are, and each
// is then looked up by its target in the lines of its block.
std::string without_dead_links(std::string_view page, const fs::path& folder) {
  std::map<std::size_t, std::size_t, std::greater<>> cuts;  // Offsets and lengths.
  const MarkdownNode tree = parse_markdown(page);
  for (const MarkdownNode* link : tree.find_all({Markup::link, Markup::image})) {
    if (!is_dead(link->detail, folder)) {
      continue;
    }
    const std::string_view lines = page.substr(0, link->end);
    const std::string target = "](" + link->detail;
    std::size_t middle = lines.find(target, link->begin);
    while (middle != std::string_view::npos &&
           (cuts.contains(middle) ||
            lines.find_first_of(") \n", middle + target.size()) != middle + target.size())) {
      middle = lines.find(target, middle + 1);
    }
    const std::size_t opening = opening_bracket(lines, middle);
    const std::size_t last = lines.find(')', middle + target.size());
    if (opening != std::string_view::npos && last != std::string_view::npos) {
      const std::size_t mark = opening > 0 && page[opening - 1] == '!' ? 2 : 1;
      cuts[opening + 1 - mark] = mark;
      cuts[middle] = last + 1 - middle;
    }
  }
  std::string kept(page);
  for (const auto& [offset, length] : cuts) {
    kept.erase(std::min(offset, kept.size()), length);
  }
  return kept;
}

std::string with_passage_replaced(std::string_view page, std::string_view start,
                                  std::string_view replacement) {
  const MarkdownNode tree = parse_markdown(page);
  std::string edited(page);
  const std::vector<const MarkdownNode*> headings = tree.find_all({Markup::heading});
  const auto heading = std::ranges::find(headings, start, &MarkdownNode::plain_text);
  if (heading != headings.end()) {
    const std::size_t end = heading + 1 == headings.end() ? page.size() : heading[1]->begin;
    return edited.replace((*heading)->end, end - (*heading)->end,
                          "\n" + std::string(replacement) + "\n\n");
  }
  for (const MarkdownNode* paragraph : tree.find_all({Markup::paragraph})) {
    // What comes before the words on their line is the marker of a list's item.
    const std::size_t begin = page.find(start, paragraph->begin);
    if (begin < page.find('\n', paragraph->begin)) {
      return edited.replace(begin, paragraph->end - begin, std::string(replacement) + "\n");
    }
  }
  if (const std::size_t row = page.find("\n| " + std::string(start)); row < page.size()) {
    return edited.replace(row + 1, page.find('\n', row + 1) - row - 1, replacement);
  }
  return edited;
}

std::string without_listings_from(std::string_view page, std::string_view folder) {
  const std::vector<MarkdownNode> blocks = parse_markdown(page).children;
  std::string kept(page);
  for (std::size_t i = blocks.size(); i-- > 1;) {
    const MarkdownNode& comment = blocks[i - 1];
    if (blocks[i].kind == Markup::code_block && comment.literal.starts_with("<!-- listing:") &&
        contains(comment.literal, folder)) {
      kept.replace(comment.begin, blocks[i].end - comment.begin,
                   "*This handout leaves out the listing, which is part of a solution.*\n");
    }
  }
  return kept;
}

std::string markdown_literal(std::string_view text) {
  const std::string line = join(words_of(printable(text)), " ");
  // At the start of a line, these would begin a list or underline a heading.
  const std::size_t marker = line.find_first_not_of("0123456789");
  std::string escaped;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const std::string_view letter(&line[i], 1);
    if (contains("\\`*_[]<>|#&~$", letter) || (i == marker && contains("-+=.)", letter))) {
      escaped += '\\';
    }
    escaped += letter;
  }
  return escaped;
}

std::string markdown_literal_lines(std::string_view text) {
  std::string escaped;
  const char* separator = "";
  for (const std::string& line : lines_of(trim(text))) {
    if (trim(line).empty()) {
      separator = "\n\n";
    } else {
      escaped += separator + markdown_literal(line);
      separator = "  \n";
    }
  }
  return escaped;
}

}  // namespace forkjoin
