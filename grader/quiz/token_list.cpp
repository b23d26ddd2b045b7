#include "quiz/token_list.hpp"

#include <algorithm>
#include <cctype>

namespace forkjoin {
namespace {

// Takes the first word off a list of words.
std::string_view take_listed_word(std::string_view& words) {
  const std::string_view word = words.substr(0, words.find(' '));
  words.remove_prefix(std::min(word.size() + 1, words.size()));
  return word;
}

}  // namespace

TokenList::TokenList(std::vector<CodeToken> tokens)
    : tokens_(std::move(tokens)),
      partners_(size(), size()),
      parents_(size(), size()),
      bodies_(size(), size()) {
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < size(); ++i) {
    if (is(i, ") ] }") && !open.empty()) {
      partners_[i] = open.back();
      partners_[open.back()] = i;
      open.pop_back();
    }
    if (!open.empty()) {
      const std::size_t around = open.back();
      parents_[i] = around;
      bodies_[i] = bodies_[around] == size() && opens_function(around) ? around : bodies_[around];
    }
    if (is(i, "( [ {")) {
      open.push_back(i);
    }
  }
}

const std::string& TokenList::operator[](std::size_t i) const {
  static const std::string none;
  return i < size() ? tokens_[i].text : none;
}

bool TokenList::is(std::size_t i, std::string_view words) const {
  while (i < size() && !words.empty()) {
    if (take_listed_word(words) == tokens_[i].text) {
      return true;
    }
  }
  return false;
}

bool TokenList::is_name(std::size_t i) const {
  const unsigned char first = (*this)[i][0];
  return (std::isalpha(first) != 0 || first == '_' || first >= 0x80) &&
         !is(i, "if else for while do switch case return co_return co_await co_yield throw");
}

bool TokenList::is_number(std::size_t i) const {
  return std::isdigit(static_cast<unsigned char>((*this)[i][0])) != 0;
}

bool TokenList::has_sequence(std::size_t i, std::string_view words) const {
  while (!words.empty()) {
    if (take_listed_word(words) != (*this)[i++]) {
      return false;
    }
  }
  return true;
}

std::size_t TokenList::find(TokenRange range, std::string_view words) const {
  for (std::size_t i = range.begin; i < std::min(range.end, size()); ++i) {
    if (is(i, words)) {
      return i;
    }
  }
  return size();
}

std::size_t TokenList::find_outside_brackets(TokenRange range, std::string_view words) const {
  for (std::size_t i = range.begin; i < std::min(range.end, size()); ++i) {
    if (is(i, words)) {
      return i;
    }
    i = is(i, "( [ {") ? partner(i) : i;
  }
  return size();
}

std::vector<TokenRange> TokenList::split_at(TokenRange range, std::string_view separator) const {
  std::vector<TokenRange> parts;
  range.end = std::min(range.end, size());
  for (std::size_t begin = range.begin; range.size() > 0 && begin <= range.end;) {
    const std::size_t end =
        std::min(range.end, find_outside_brackets({begin, range.end}, separator));
    parts.push_back({begin, end});
    begin = end + 1;
  }
  return parts;
}

bool TokenList::opens_function(std::size_t brace) const {
  if (!is(brace, "{")) {
    return false;
  }
  constexpr std::size_t longest_return_type = 12;
  for (std::size_t back = 1; back <= longest_return_type && !is(brace - back, "; { } )"); ++back) {
    if (is(brace - back, "->")) {
      return true;
    }
  }
  return is(brace - 1, ") } const noexcept override mutable try");
}

bool TokenList::closes_condition(std::size_t i) const {
  return is(i, ")") && is(partner(i) - 1, "if for while");
}

bool TokenList::starts_statement(std::size_t i) const {
  return function_body(i) < size() && is(parent(i), "{") &&
         (is(i - 1, "; { } else do #pragma") || closes_condition(i - 1));
}

TokenRange TokenList::statement_at(std::size_t i) const {
  std::size_t at = i;
  std::size_t open_ifs = 0;
  while (at < size()) {
    if (is(at, "if for while switch")) {
      open_ifs += is(at, "if") ? 1 : 0;
      at = std::max(at, partner(is(at + 1, "constexpr") ? at + 2 : at + 1)) + 1;
    } else if (is(at, "#pragma")) {
      ++at;
    } else {
      at = (is(at, "{") ? partner(at) : find_outside_brackets({at, size()}, ";")) + 1;
      if (open_ifs == 0 || !is(at, "else")) {
        break;
      }
      --open_ifs;
      ++at;
    }
  }
  return {i, std::min(at, size())};
}

// The start of an expression such as `std::get(a)[i].b->name`.
std::size_t TokenList::start_of_postfix(std::size_t name) const {
  std::size_t start = name;
  while (is(start - 1, ". -> ::")) {
    --start;
    while (is(start - 1, ") ]") && !closes_condition(start - 1) && partner(start - 1) < start) {
      start = partner(start - 1);
    }
    start -= is_name(start - 1) ? 1 : 0;
  }
  return start;
}

std::optional<CallTokens> TokenList::call_at(std::size_t name) const {
  if (!is(name + 1, "(") || !is_name(name) || partner(name + 1) == size() ||
      function_body(name) == size()) {
    return std::nullopt;
  }
  const TokenRange whole{start_of_postfix(name), partner(name + 1) + 1};
  if (is_name(whole.begin - 1)) {
    return std::nullopt;  // A declaration.
  }
  return CallTokens{.whole = whole,
                    .name = name,
                    .arguments = split_at(inside(name + 1), ","),
                    .is_member = is(name - 1, ". ->"),
                    .is_statement = starts_statement(whole.begin) && is(whole.end, ";")};
}

std::string TokenList::text(TokenRange range) const {
  std::string line;
  for (std::size_t i = range.begin; i < std::min(range.end, size()); ++i) {
    const bool has_gap = i > range.begin && tokens_[i].begin > tokens_[i - 1].end;
    line += (has_gap ? " " : "") + tokens_[i].text;
  }
  return line;
}

std::string TokenList::quote(TokenRange range) const {
  constexpr std::size_t most_tokens = 16;
  return range.size() <= most_tokens
             ? "`" + text(range) + "`"
             : "`" + text({range.begin, range.begin + most_tokens - 4}) + " ...`";
}

SourceEdit TokenList::replace(TokenRange range, std::string text) const {
  if (range.size() == 0 || range.end > size()) {
    return {};
  }
  return {tokens_[range.begin].begin, tokens_[range.end - 1].end, std::move(text)};
}

SourceEdit TokenList::replace(std::size_t i, std::string text) const {
  return replace({i, i + 1}, std::move(text));
}

SourceEdit TokenList::append(std::size_t i, std::string text) const {
  return i < size() ? SourceEdit{tokens_[i].end, tokens_[i].end, std::move(text)} : SourceEdit{};
}

SourceEdit TokenList::erase(TokenRange range) const {
  SourceEdit edit = replace(range, "");
  // A longer gap may hold a comment, or the end of a directive.
  if (edit.end > 0 && range.begin > 0 && tokens_[range.begin - 1].end + 1 == edit.begin &&
      !is(range.begin - 1, "#pragma")) {
    --edit.begin;
  }
  return edit;
}

SourceEdit TokenList::remove_statement(TokenRange range) const {
  return replace(range, is(range.begin - 1, "; { }") ? "" : "{}");
}

}  // namespace forkjoin
