// Finds what in an answer reaches outside its task, so that an instructor knows whose code to read.
#pragma once

#include "toolchain/builder.hpp"

namespace forkjoin {

// Such as a raw system call.
struct OutsideUse {
  std::string what;
  int line = 0;      // 0 if it is not known.
  std::string file;  // Empty for the main one.
};

// In the order of their files and lines. `symbols` are those of every build of the answer.
std::vector<OutsideUse> find_outside_uses(const Answer& answer,
                                          const std::vector<PreprocessedUnit>& preprocessed,
                                          const std::vector<Symbol>& symbols,
                                          bool is_whole_program = false);

}  // namespace forkjoin
