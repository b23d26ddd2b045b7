// Splits C++ into tokens, so that a rule never trips over a comment or a string.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/text.hpp"

namespace forkjoin {

// A name, a number, "::" or one other character. Comments are dropped.
struct Token {
  std::string text;
  int line = 0;
  std::size_t offset = 0;  // In the source.
  std::size_t file = 0;    // Where a list of tokens is from several files, the number of its own.
};

// A string or character literal that is kept is one token, with its quotes.
enum class Literals : std::uint8_t { drop, keep };

std::vector<Token> tokenize(std::string_view source, int first_line = 1,
                            Literals literals = Literals::drop);

// The text between two line markers of the preprocessor.
struct SourceSpan {
  std::string_view text;
  int line = 1;
  std::string_view file;  // As it was opened, whatever #line says. Empty for the main file.
  bool is_system = false;
  bool opens_file = false;
};

// From the output of `g++ -E`.
std::vector<SourceSpan> source_spans_of(std::string_view text);

}  // namespace forkjoin
