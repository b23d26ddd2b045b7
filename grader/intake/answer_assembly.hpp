// Finds the other files of an answer among all that a student handed in.
#pragma once

#include <span>

#include "intake/submission.hpp"

namespace forkjoin {

// The answer with this main file, as it stood after the last of `attempts`, which are in the order
// of their arrival. One of them holds `main_file`. An answer that lacks a file is still returned,
// and grading it says what is missing.
SubmittedAnswer assemble_answer(const DeliveredFile& main_file,
                                std::span<const Attempt* const> attempts, const Exercise& exercise,
                                const Assignment& assignment);

}  // namespace forkjoin
