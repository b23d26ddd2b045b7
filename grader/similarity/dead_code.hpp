// Removes the code that can be added to a copy without changing what it does.
#pragma once

#include <set>

#include "similarity/statements.hpp"

namespace forkjoin::similarity {

using Names = std::set<std::string, std::less<>>;

// Functions, types and macros that nothing uses, scalar variables that nothing reads, and bodies
// under a false condition. `used_outside` are the names that the exercise's tests may use.
std::vector<Statement> without_dead_code(std::vector<Statement> statements,
                                         const Names& used_outside);

}  // namespace forkjoin::similarity
