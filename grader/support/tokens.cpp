#include "support/tokens.hpp"

#include <algorithm>
#include <cctype>

namespace forkjoin {
namespace {

bool is_word_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '$' || letter >= 0x80;
}

std::size_t length_through(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t at = text.find(end, from);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

std::size_t quoted_length(std::string_view text) {
  std::size_t length = 1;
  while (length < text.size() && text[length] != text[0] && text[length] != '\n') {
    length += text[length] == '\\' ? 2 : 1;
  }
  return std::min(length + 1, text.size());
}

std::size_t word_length(std::string_view text) {
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  std::size_t length = 0;
  while (length < text.size() &&
         (is_word_letter(text[length]) || (is_number && contains("'.", text.substr(length, 1))))) {
    ++length;
  }
  return length;
}

struct Piece {
  std::size_t length = 1;
  bool is_token = false;
};

Piece next_piece(std::string_view text, Literals literals) {
  if (text.starts_with("//")) {
    return {length_through(text, "\n", 2)};
  }
  if (text.starts_with("/*")) {
    return {length_through(text, "*/", 2)};
  }
  if (text[0] == '"' || text[0] == '\'') {
    return {quoted_length(text), literals == Literals::keep};
  }
  const std::size_t length = word_length(text);
  if (length == 0) {
    return {text.starts_with("::") ? 2U : 1U, !trim(text.substr(0, 1)).empty()};
  }
  const std::string_view word = text.substr(0, length);
  const bool raw_prefix =
      word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
  if (raw_prefix && text.substr(length).starts_with('"')) {
    const std::string end = ")" + std::string(before(text.substr(length + 1, 17), "(")) + '"';
    return {length_through(text, end, length + 1), literals == Literals::keep};
  }
  return {length, true};
}

}  // namespace

std::vector<Token> tokenize(std::string_view source, int first_line, Literals literals) {
  std::vector<Token> tokens;
  int line = first_line;
  const char* const start = source.data();
  while (!source.empty()) {
    const Piece piece = next_piece(source, literals);
    const std::string_view text = source.substr(0, piece.length);
    if (piece.is_token) {
      tokens.push_back({std::string(text), line, static_cast<std::size_t>(text.data() - start)});
    }
    line += static_cast<int>(std::ranges::count(text, '\n'));
    source.remove_prefix(piece.length);
  }
  return tokens;
}

std::vector<SourceSpan> source_spans_of(std::string_view text) {
  std::vector<SourceSpan> spans = {{.text = text.substr(0, 0)}};
  std::vector<SourceSpan> open_files = spans;
  while (!text.empty()) {
    const std::string_view current = text.substr(0, length_through(text, "\n", 0));
    text.remove_prefix(current.size());
    // A line marker: # LINE "FILE" FLAGS. Flag 1 opens a file, 2 returns to one, 3 is for a
    // system's.
    const auto number =
        current.starts_with("# ") ? leading_number<int>(current.substr(2)) : std::optional<int>();
    if (!number || !contains(current, "\"")) {
      std::string_view& so_far = spans.back().text;
      so_far = {so_far.data(), so_far.size() + current.size()};
      continue;
    }
    const std::string_view flags = current.substr(current.rfind('"') + 1);
    if (flags.starts_with(" 1")) {
      open_files.push_back({.file = after(current.substr(0, current.rfind('"')), "\""),
                            .is_system = contains(flags, " 3")});
    } else if (flags.starts_with(" 2") && open_files.size() > 1) {
      open_files.pop_back();
    }
    spans.push_back({text.substr(0, 0), std::clamp(*number, 0, 1'000'000), open_files.back().file,
                     open_files.back().is_system, flags.starts_with(" 1")});
  }
  return spans;
}

}  // namespace forkjoin
