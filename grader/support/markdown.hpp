// A Markdown page as a tree, read by cmark-gfm as GitHub reads it.
#pragma once

#include <cstdint>

#include "support/text.hpp"

namespace forkjoin {

enum class Markup : std::uint8_t {
  other,  // The page itself, and the rows and cells of a table.
  heading,
  paragraph,
  code_block,
  html_block,
  quote,
  list,
  item,
  table,
  rule,
  text,
  soft_break,
  hard_break,
  code,
  html,
  emphasis,
  strong,
  link,
  image,
};

struct MarkdownNode {
  Markup kind = Markup::other;
  std::string literal;  // Of text, code and HTML.
  std::string detail;   // The target of a link or an image; the language of a code block.
  int number = 0;       // The level of a heading; the number of an item, or -1 for a bullet.
  // Offsets in the page: of the whole lines of a block, and of the block that holds anything else.
  std::size_t begin = 0;
  std::size_t end = 0;
  std::vector<MarkdownNode> children;

  // Without any markup.
  std::string plain_text() const;

  // The nodes of these kinds below it, in the page's order.
  std::vector<const MarkdownNode*> find_all(std::initializer_list<Markup> kinds) const;
};

MarkdownNode parse_markdown(std::string_view page);

}  // namespace forkjoin
