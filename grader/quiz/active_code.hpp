// Separates the code that the compiler sees from comments, directives and inactive #if branches.
#pragma once

#include <set>

#include "checks/model.hpp"
#include "course/answer.hpp"
#include "quiz/token_list.hpp"

namespace forkjoin {

// For each file of an answer, its active branches. A branch is numbered by its #if, #elif or #else,
// from 0.
using ActiveBranches = std::vector<std::set<std::size_t>>;

// Asks the model's preprocessor, confined. If that fails, no branch counts as active.
ActiveBranches find_active_branches(const Machine& machine, const Model& model,
                                    const Exercise& exercise, const Answer& answer);

struct PragmaTokens {
  std::size_t at = 0;  // In the code, where the whole directive is the one token "#pragma".
  TokenList words;     // Those after `pragma`.
};

struct ActiveCode {
  TokenList code;
  std::vector<PragmaTokens> pragmas;
  std::set<std::size_t> other_directives;  // Their offsets.
};

ActiveCode read_active_code(std::string_view source, const std::set<std::size_t>& active_branches);

}  // namespace forkjoin
