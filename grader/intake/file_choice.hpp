// Picks the main file for an exercise within one attempt, by the rules in docs/assignments.md.
#pragma once

#include <span>

#include "intake/submission.hpp"
#include "support/tokens.hpp"

namespace forkjoin {

// Whether the two differ only in comments, layout and encoding.
bool has_same_tokens(const SubmittedAnswer& first, const SubmittedAnswer& second);

// Whether it has code, and is not the stub.
bool is_begun(std::string_view main_file, const Exercise& exercise);
bool is_begun(const SubmittedAnswer& answer, const Exercise& exercise);

// The one that the rules pick in this attempt alone; nothing if no file is named after the
// exercise.
std::optional<SubmittedAnswer> answer_in(const Attempt& attempt, const Exercise& exercise,
                                         const Assignment& assignment);

// The answers whose main files are in the attempt `main_attempt`, with their other files as of the
// last attempt: the chosen one, and then those that could have been meant instead.
std::vector<SubmittedAnswer> answers_by_rule(std::span<const Attempt* const> attempts,
                                             std::size_t main_attempt, const Exercise& exercise,
                                             const Assignment& assignment);

// The instructor may leave out the folders and archives around a file.
std::vector<const DeliveredFile*> files_at(const Attempt& attempt, const std::string& path);

}  // namespace forkjoin
