// Splits C, C++ and CUDA into statements without parsing it, so that any text can be split.
#pragma once

#include <cstdint>

#include "course/answer.hpp"

namespace forkjoin::similarity {

enum class StatementKind : std::uint8_t {
  simple,     // It ends with a semicolon.
  control,    // The header of an `if`, a loop or a `switch`.
  block,      // What precedes any other body, such as a function's signature.
  directive,  // A `#pragma` or a `#define`.
};

struct Statement {
  StatementKind kind = StatementKind::simple;
  std::vector<Token> tokens;  // Never empty. An operator such as "+=" is one token.
  int depth = 0;              // A body is deeper than its header. Namespaces do not count.

  // Empty beyond either end.
  std::string_view at(std::size_t index) const {
    return index < tokens.size() ? std::string_view(tokens[index].text) : std::string_view();
  }
};

// Leaves out comments, attributes, other directives, `#if 0`, `else`, namespaces and access labels.
std::vector<Statement> split_statements(const std::vector<SourceFile>& files);

// Whether it is spelt as an identifier or a keyword is.
bool is_word(std::string_view token);
bool is_integer_type(std::string_view token);
bool is_scalar_type(std::string_view token);

// Such as `const` or `static`: a word that can be added or removed without changing what code does.
bool is_qualifier(std::string_view token);

}  // namespace forkjoin::similarity
