#include "support/markdown.hpp"

#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

// The header that declares it includes one that conda-forge's package does not install.
extern "C" void cmark_gfm_core_extensions_ensure_registered();

namespace forkjoin {
namespace {

// What is nested more deeply is left out, so that no page can overflow the stack.
constexpr int deepest_markup = 100;

Markup kind_of(cmark_node* node) {
  static const std::map<std::string_view, Markup> kinds = {{"heading", Markup::heading},
                                                           {"paragraph", Markup::paragraph},
                                                           {"code_block", Markup::code_block},
                                                           {"html_block", Markup::html_block},
                                                           {"block_quote", Markup::quote},
                                                           {"list", Markup::list},
                                                           {"item", Markup::item},
                                                           {"table", Markup::table},
                                                           {"thematic_break", Markup::rule},
                                                           {"text", Markup::text},
                                                           {"softbreak", Markup::soft_break},
                                                           {"linebreak", Markup::hard_break},
                                                           {"code", Markup::code},
                                                           {"html_inline", Markup::html},
                                                           {"emph", Markup::emphasis},
                                                           {"strong", Markup::strong},
                                                           {"link", Markup::link},
                                                           {"image", Markup::image}};
  const auto found = kinds.find(cmark_node_get_type_string(node));
  return found == kinds.end() ? Markup::other : found->second;
}

std::string text_or_empty(const char* text) {
  return text == nullptr ? "" : text;
}

// The offset of each line, and then the page's size.
std::vector<std::size_t> line_offsets(std::string_view page) {
  std::vector<std::size_t> offsets = {0};
  for (std::size_t at = 0; at < page.size(); ++at) {
    if (page[at] == '\n' || (page[at] == '\r' && page.substr(at + 1, 1) != "\n")) {
      offsets.push_back(at + 1);
    }
  }
  offsets.push_back(page.size());
  return offsets;
}

void set_offsets(cmark_node* from, const std::vector<std::size_t>& lines, MarkdownNode& node) {
  const auto offset_of = [&](std::ptrdiff_t line) {
    return lines[std::clamp<std::ptrdiff_t>(line - 1, 0, std::ssize(lines) - 1)];
  };
  const int first = cmark_node_get_start_line(from);
  // cmark's last line of an HTML comment is one too few.
  const std::ptrdiff_t count = node.kind == Markup::html_block
                                   ? std::ranges::count(node.literal, '\n')
                                   : cmark_node_get_end_line(from) - first + 1;
  node.begin = offset_of(first);
  node.end = offset_of(first + std::max<std::ptrdiff_t>(count, 1));
}

void copy_children(cmark_node* from, const std::vector<std::size_t>& lines, int depth,
                   MarkdownNode& parent) {
  const bool is_numbered = cmark_node_get_list_type(from) == CMARK_ORDERED_LIST;
  int number = cmark_node_get_list_start(from);
  for (cmark_node* child = cmark_node_first_child(from); child != nullptr && depth < deepest_markup;
       child = cmark_node_next(child)) {
    MarkdownNode node{.kind = kind_of(child),
                      .literal = text_or_empty(cmark_node_get_literal(child)),
                      .detail = text_or_empty(cmark_node_get_url(child)) +
                                text_or_empty(cmark_node_get_fence_info(child)),
                      .number = cmark_node_get_heading_level(child),
                      .begin = parent.begin,
                      .end = parent.end};
    if (node.kind == Markup::item) {
      node.number = is_numbered ? number++ : -1;
    }
    // A paragraph that a table directly follows has no line numbers.
    if (node.kind != Markup::other && node.kind < Markup::text &&
        cmark_node_get_start_line(child) > 0) {
      set_offsets(child, lines, node);
    }
    copy_children(child, lines, depth + 1, node);
    parent.children.push_back(std::move(node));
  }
}

}  // namespace

std::string MarkdownNode::plain_text() const {
  std::string text = kind == Markup::soft_break || kind == Markup::hard_break ? " " : literal;
  for (const MarkdownNode& child : children) {
    text += child.plain_text();
  }
  return text;
}

std::vector<const MarkdownNode*> MarkdownNode::find_all(std::initializer_list<Markup> kinds) const {
  std::vector<const MarkdownNode*> found;
  for (const MarkdownNode& child : children) {
    if (std::ranges::count(kinds, child.kind) > 0) {
      found.push_back(&child);
    }
    std::ranges::copy(child.find_all(kinds), std::back_inserter(found));
  }
  return found;
}

MarkdownNode parse_markdown(std::string_view page) {
  static std::mutex tables_in_cmark;  // Its parsers change them as they run.
  const std::scoped_lock lock(tables_in_cmark);
  cmark_gfm_core_extensions_ensure_registered();
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(
      cmark_parser_new(CMARK_OPT_DEFAULT), cmark_parser_free);
  cmark_parser_attach_syntax_extension(parser.get(), cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser.get(), page.data(), page.size());
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> tree(cmark_parser_finish(parser.get()),
                                                                cmark_node_free);
  MarkdownNode root{.end = page.size()};
  copy_children(tree.get(), line_offsets(page), 0, root);
  return root;
}

}  // namespace forkjoin
