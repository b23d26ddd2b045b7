// Gives one form to the common ways of writing the same statement.
#pragma once

#include "similarity/normalise.hpp"

namespace forkjoin::similarity {

struct Lexeme {
  std::string_view text;
  Passage place;
  bool is_own_name = false;  // The author chose it.
};

using Lexemes = std::vector<Lexeme>;

// The statements that this one stands for. The places in each are in the order of the source.
std::vector<Lexemes> canonical_forms(Lexemes statement, StatementKind kind);

}  // namespace forkjoin::similarity
