// Picks the written answers that people mark from all of a student's attempts.
//
// As with code, the latest attempt at each penalty counts. Nothing here has to choose between two
// files, because a person reads them: an answer has every file that is named after it or, if there
// is none, every document that is named after no other answer.
#pragma once

#include "intake/answers.hpp"

namespace forkjoin {

// Fills in the student's written answers, and the holds and notes that concern them. The attempts
// are in the order of their arrival.
void choose_written_answers(const std::vector<AssessedAttempt>& attempts,
                            const Assignment& assignment, Submission& student);

// Of the documents that are named after that written answer. Empty if there are none.
std::string digest_of_named(const Attempt& attempt, const std::string& written_file);

}  // namespace forkjoin
