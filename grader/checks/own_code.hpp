// The student's own code in what the compiler reads and says.
#pragma once

#include "checks/finding.hpp"
#include "support/tokens.hpp"
#include "toolchain/builder.hpp"

namespace forkjoin {

// The first "FILE:LINE", "FILE(LINE)" or "at line LINE of FILE" of `text` that is in one of the
// answer's files.
std::optional<Place> place_in(std::string_view text, const Answer& answer);

// In these lists, a token's `file` is an index into the answer's files.
Place place_of(const Token& token, const Answer& answer);

// As they are written, with their directives.
std::vector<Token> written_tokens(const Answer& answer, Literals literals = Literals::drop);

struct ExpandedCode {
  std::vector<Token> own_tokens;  // Those of the answer's files, with their macros expanded.
  Strings included;               // Every file that the compiler opened.
};
ExpandedCode read_preprocessed(const std::vector<PreprocessedUnit>& units, const Answer& answer,
                               Literals literals = Literals::drop);

}  // namespace forkjoin
