#include "packaging/pages.hpp"

#include <map>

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

}  // namespace forkjoin
