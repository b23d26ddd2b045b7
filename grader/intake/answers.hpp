// Picks the files that are graded from all that a student handed in.
//
// Within one attempt, the rules in docs/assignments.md pick a file for each exercise. Among the
// attempts, the latest at each penalty counts, unless the same code came earlier for less. The
// gradebook then gives the student the best of these.
#pragma once

#include "intake/submission.hpp"

namespace forkjoin {

// Whether the two differ only in comments, layout and encoding.
bool has_same_tokens(std::string_view first, std::string_view second);

// Whether it has code, and is not the stub.
bool is_begun(std::string_view source, const Exercise& exercise);

struct AssessedAttempt {
  const Attempt* attempt = nullptr;
  Lateness lateness;
};

// Fills in the student's answers, and the holds and notes that concern files and lateness. The
// attempts are in the order of their arrival.
void choose_answers(const std::vector<AssessedAttempt>& attempts, const Assignment& assignment,
                    const FileChoices& choices, Submission& student);

// The one that the rules pick in this attempt; null if no file is named after the exercise.
const SourceFile* file_for(const Attempt& attempt, const Exercise& exercise,
                           const Assignment& assignment);

// What settles a doubt about which file is meant.
std::string file_remedy(const Submission& student, const std::string& exercise,
                        const std::string& path);

}  // namespace forkjoin
