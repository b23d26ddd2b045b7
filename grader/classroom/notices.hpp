// What in a gradebook the instructor has to act on or look at, in sentences.
#pragma once

#include "classroom/gradebook.hpp"

namespace forkjoin {

// Their names and ids or, if there are more than `most`, their number.
std::string list_students(const std::vector<const StudentGrades*>& students, std::size_t most);

struct HeldStudents {
  std::vector<const StudentGrades*> students;
  std::string reason;
  std::string remedy;
};

// Students who are held for the same reason are one entry.
std::vector<HeldStudents> held_students(const Gradebook& book);

// Those that the present grader would lower.
Strings falling_marks(const Gradebook& book);

// About the download, the imports, overrides, partial credit, the rubric, and results that were
// kept or closed.
Strings warnings_on(const Gradebook& book);

// The warnings, and then refusals, absences, copies and code that reaches outside its task.
Strings notices_for(const Gradebook& book);

}  // namespace forkjoin
