// What `quiz --class` takes from a folder that `grade` wrote.
#pragma once

#include "assignment/assignment.hpp"
#include "cli/commands.hpp"

namespace forkjoin {

struct PassingAnswer {
  const Assigned* assigned = nullptr;
  fs::path file;  // The main one, under sources/.
};

struct GradedStudent {
  std::string id;
  std::string name;
  std::string file_stem;  // For files about this student.
  std::vector<PassingAnswer> passing;
  Strings without_files;  // Exercises that they passed, and whose files are no longer there.

  std::string label() const;  // "Name (id)"
};

// The assignment that the folder was graded with, or the one that --assignment names. It has only
// the exercises that are to be asked about. Call it before context.machine(). Throws UsageError.
Assignment assignment_of_results(Context& context, const QuizArguments& arguments);

// They point into the assignment.
std::vector<GradedStudent> read_graded_students(const fs::path& results,
                                                const Assignment& assignment);

// The id of the student who is meant. Throws UsageError, with a suggestion.
std::string id_of_graded_student(const fs::path& results, const std::string& who);

int quiz_class(Context& context, const QuizArguments& arguments);

}  // namespace forkjoin
