#include "gpusim/translate/code.hpp"

#include <algorithm>
#include <cctype>

namespace gpusim {
namespace {

// Calls `visit` with the start and the end of each piece of a line in the range, except in lines
// of the preprocessor.
template <typename Visit>
void for_each_line(std::string_view text, std::size_t start, std::size_t end, Visit visit) {
  while (start < end) {
    const std::size_t stop = std::min(text.find('\n', start), end);
    if (text[start] != '#' || (start > 0 && text[start - 1] != '\n')) {
      visit(start, stop);
    }
    start = stop + 1;
  }
}

}  // namespace

Code::Code(std::string_view preprocessed, bool (*is_library)(std::string_view file))
    : original_(preprocessed), text_(preprocessed) {
  for (const forkjoin::SourceSpan& span : forkjoin::source_spans_of(preprocessed)) {
    if (span.is_system || (is_library != nullptr && is_library(span.file))) {
      continue;
    }
    files_.emplace_back(span.file);
    int line_of_pragma = -1;
    for (forkjoin::Token& token : forkjoin::tokenize(span.text, span.line)) {
      line_of_pragma = token.text == "#" ? token.line : line_of_pragma;
      token.file = files_.size() - 1;
      token.offset += span.text.data() - preprocessed.data();
      if (token.line != line_of_pragma) {
        tokens_.push_back(std::move(token));
      }
    }
  }
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < size(); ++i) {
    ends_.push_back(i);
    if (is_any_of(i, {"(", "[", "{"})) {
      open.push_back(i);
    } else if (is_any_of(i, {")", "]", "}"}) && !open.empty()) {
      ends_[open.back()] = i;
      open.pop_back();
    }
  }
}

const std::string& Code::operator[](std::size_t index) const {
  static const std::string nothing;
  return index < size() ? tokens_[index].text : nothing;
}

bool Code::is_name(std::size_t index) const {
  const unsigned char first = (*this)[index].c_str()[0];
  return std::isalpha(first) != 0 || first == '_' || first == '$' || first >= 0x80;
}

bool Code::is_any_of(std::size_t index, std::initializer_list<std::string_view> texts) const {
  return std::ranges::find(texts, (*this)[index]) != texts.end();
}

std::size_t Code::end_of(std::size_t index) const {
  return index < size() ? ends_[index] : index;
}

std::size_t Code::find(std::size_t index, std::initializer_list<std::string_view> texts) const {
  while (index < size() && !is_any_of(index, texts)) {
    index = end_of(index) + 1;
  }
  return std::min(index, size());
}

std::size_t Code::end_offset(std::size_t index) const {
  return tokens_.at(index).offset + tokens_[index].text.size();
}

std::string Code::text_between(std::size_t first, std::size_t last) const {
  std::string text;
  for_each_line(original_, end_offset(first), tokens_.at(last).offset,
                [&](std::size_t start, std::size_t end) {
                  text.append(original_, start, end - start) += ' ';
                });
  return text;
}

void Code::insert_before(std::size_t index, const std::string& text) {
  insertions_[tokens_.at(index).offset] += " " + text + " ";
}

void Code::insert_after(std::size_t index, const std::string& text) {
  insertions_[end_offset(index)].insert(0, " " + text + " ");
}

void Code::replace(std::size_t index, const std::string& text) {
  erase(index, index);
  insert_before(index, text);
}

void Code::erase(std::size_t first, std::size_t last) {
  for_each_line(
      original_, tokens_.at(first).offset, end_offset(last),
      [&](std::size_t start, std::size_t end) { std::fill_n(&text_[start], end - start, ' '); });
}

std::string Code::changed_text() const {
  std::string text;
  std::size_t copied = 0;
  for (const auto& [offset, insertion] : insertions_) {
    text.append(text_, copied, offset - copied) += insertion;
    copied = offset;
  }
  return text.append(text_, copied);
}

}  // namespace gpusim
