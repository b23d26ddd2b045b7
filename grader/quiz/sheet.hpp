// Printable pages for an oral check. They have no script and nothing to fetch.
#pragma once

#include "quiz/quiz.hpp"

namespace forkjoin {

struct OralCheck {
  std::string assignment;  // Its title.
  std::string student;     // As a person would be addressed.
  std::vector<Quiz> quizzes;
};

// Each is one element, which starts a new page when it is printed. The first has no answers.
std::string question_sheet_html(const OralCheck& check);
std::string answer_key_html(const OralCheck& check);

}  // namespace forkjoin
