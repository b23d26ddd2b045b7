// Picks the answers that are graded from all of a student's attempts, and holds what is in doubt.
//
// The latest attempt at each penalty counts, unless the same code came earlier for less. The
// gradebook then gives the student the best of these.
#pragma once

#include "intake/submission.hpp"

namespace forkjoin {

struct AssessedAttempt {
  const Attempt* attempt = nullptr;
  Lateness lateness;
};

// Fills in the student's answers, and the holds and notes that concern files and lateness. The
// attempts are in the order of their arrival.
void choose_answers(const std::vector<AssessedAttempt>& attempts, const Assignment& assignment,
                    const FileChoices& choices, Submission& student);

// Whether work that came `now` makes work that came `then` pointless to grade.
bool replaces(const Lateness& now, const Lateness& then);

// For a lateness that is in doubt. `work` is an exercise, or what a person marks.
Hold lateness_hold(const Submission& student, const std::string& work, const Lateness& lateness);

// What settles a doubt about which file is meant.
std::string file_remedy(const Submission& student, const std::string& exercise,
                        const std::string& path);

}  // namespace forkjoin
