// Picks the file for an exercise within one attempt, by the rules in docs/assignments.md.
#pragma once

#include "intake/submission.hpp"
#include "support/tokens.hpp"

namespace forkjoin {

// Whether the two differ only in comments, layout and encoding.
bool has_same_tokens(std::string_view first, std::string_view second,
                     Literals literals = Literals::keep);

// Whether it has code, and is not the stub.
bool is_begun(std::string_view source, const Exercise& exercise);

// The one that the rules pick in this attempt; null if no file is named after the exercise.
const DeliveredFile* file_for(const Attempt& attempt, const Exercise& exercise,
                              const Assignment& assignment);

// The chosen file, and then those that could have been meant instead.
std::vector<SubmittedAnswer> answers_by_rule(const Attempt& attempt, const Exercise& exercise,
                                             const Assignment& assignment);

// The instructor may leave out the folders and archives around a file.
std::vector<SubmittedAnswer> answers_by_path(const Attempt& attempt, const std::string& path);

}  // namespace forkjoin
