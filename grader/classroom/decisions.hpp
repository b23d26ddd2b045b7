// What the instructor has decided, each with the work that it was decided for: overrides, and
// unassessed points that were closed as 0. It is kept in state/decisions.json.
#pragma once

#include "intake/submission.hpp"

namespace forkjoin {

class Decisions {
 public:
  Decisions() = default;

  // Throws UsageError if the file is damaged.
  explicit Decisions(const fs::path& results);
  void save(const fs::path& results) const;

  // Ties each new override to the student's present files, and forgets those that were deleted.
  void note_overrides(const Assignment& assignment, const std::vector<Submission>& students);

  // The fingerprint of the files that it was set for.
  std::string work_overridden(const Override& change, const Submission& student) const;

  // `what` is an exercise or an item, and `work` identifies the files that it is closed for.
  void close(const Submission& student, const std::string& what, const std::string& work);

  // Empty unless it was closed for that work.
  std::string date_closed(const Submission& student, const std::string& what,
                          const std::string& work) const;

 private:
  std::map<Strings, std::string> overridden_;  // Student, exercise, score and reason: the work.
  std::map<Strings, std::string> closed_;      // Student, exercise and work: the date.
};

// Throws UsageError, which starts with the override's place.
const Submission& student_of(const Override& change, const std::vector<Submission>& students);

// Throws UsageError for an override of nobody, or for two of one score.
void check_overrides(const Assignment& assignment, const std::vector<Submission>& students);

}  // namespace forkjoin
