#include "course/task.hpp"

#include <algorithm>

#include "support/encoding.hpp"
#include "support/markdown.hpp"

namespace forkjoin {
namespace {

// A <details> element whose summary starts with "Hint", and its offsets in the page.
struct FoldedHint {
  std::size_t begin = 0;
  std::size_t end = 0;
  Hint hint;
};

// The page with blanks instead of its code, in which a tag is only text.
std::string with_code_blanked(std::string_view markdown) {
  std::string blanked(markdown);
  const MarkdownNode page = parse_markdown(markdown);
  for (const MarkdownNode* code : page.find_all({Markup::code_block, Markup::code})) {
    const std::size_t size = code->end - code->begin;
    if (code->kind == Markup::code_block) {
      blanked.replace(code->begin, size, size, ' ');
    } else if (const std::size_t at = blanked.find("`" + code->literal + "`", code->begin);
               at < code->end) {
      blanked.replace(at, code->literal.size() + 2, code->literal.size() + 2, ' ');
    }
  }
  return blanked;
}

// Markdown leaves HTML unparsed. A fold that is not closed ends with the page.
std::vector<FoldedHint> folded_hints_in(std::string_view markdown) {
  const std::string tags = with_code_blanked(markdown);
  const auto find = [&](std::string_view tag, std::size_t from) {
    return std::min(tags.find(tag, from), tags.size());
  };
  const auto between = [&](std::size_t tag, std::size_t end) {
    const std::size_t begin = std::min(find(">", tag) + 1, end);
    return trim(markdown.substr(begin, end - begin));
  };
  std::vector<FoldedHint> folds;
  for (std::size_t begin = find("<details", 0); begin < tags.size();
       begin = find("<details", begin + 1)) {
    constexpr std::string_view closing = "</details>";
    const std::size_t last = find(closing, begin);
    const std::size_t summary_end = std::min(find("</summary>", begin), last);
    const std::string_view summary = between(find("<summary", begin), summary_end);
    if (summary.starts_with("Hint") && (folds.empty() || folds.back().end <= begin)) {
      folds.push_back(
          {begin,
           std::min(last + closing.size(), tags.size()),
           {std::string(trim(after(summary, ":"))), std::string(between(summary_end, last))}});
    }
  }
  return folds;
}

std::string without_hint_sections(std::string_view markdown) {
  std::string kept;
  std::size_t section = 0;
  bool is_hints = false;
  for (const MarkdownNode& block : parse_markdown(markdown).children) {
    if (block.kind == Markup::heading && block.number <= 2) {
      kept += is_hints ? "" : markdown.substr(section, block.begin - section);
      section = block.begin;
      is_hints = lower_case(block.plain_text()).starts_with("hint");
    }
  }
  return kept + std::string(is_hints ? "" : markdown.substr(section));
}

}  // namespace

Task parse_task(std::string_view markdown) {
  Task task;
  std::size_t done = 0;
  for (const FoldedHint& fold : folded_hints_in(markdown)) {
    task.text += markdown.substr(done, fold.begin - done);
    done = fold.end;
    task.hints.push_back(fold.hint);
  }
  task.text = std::string(trim(task.text + std::string(markdown.substr(done))));
  const MarkdownNode page = parse_markdown(task.text);
  if (!page.children.empty() && page.children.back().kind == Markup::heading &&
      page.children.back().plain_text() == "Hints") {
    task.text.resize(page.children.back().begin);
  }
  return task;
}

std::string without_hints(std::string_view markdown) {
  std::string kept = without_hint_sections(markdown);
  const std::vector<FoldedHint> folds = folded_hints_in(kept);
  for (auto fold = folds.rbegin(); fold != folds.rend(); ++fold) {
    kept.erase(fold->begin, fold->end - fold->begin);
  }
  return std::string(trim(kept)) + "\n";
}

Task read_task(const Exercise& exercise) {
  return parse_task(decode_text(try_read_file(exercise.task()).value_or("")));
}

}  // namespace forkjoin
