// A class's work, matched with the roster and held to the deadline.
#pragma once

#include "intake/assignment.hpp"
#include "intake/collector.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

struct Submission {
  std::string id;
  std::string name;
  std::string section;
  Strings aliases;
  bool handed_in = true;
  bool shows_lateness = false;  // Its name, the roster or its commits say whether it was late.
  std::string refusal;          // Why it was not opened.
  std::map<std::string, Answer> answers;  // By exercise.
  Strings notes;                          // For the student too.
};

struct Submissions {
  std::vector<Submission> students;  // By id.
  Strings warnings;                  // For the instructor.
};

// Throws UsageError. `results` is a folder to leave out.
Submissions read_submissions(const Machine& machine, const fs::path& path,
                             const Assignment& assignment, const fs::path& results);

// One student's folder, as it stands.
Submission read_submission(const fs::path& folder, const std::vector<Exercise>& exercises);

// Whether there is a file for it that is not the stub.
bool has_begun(const Submission& student, const Exercise& exercise);

// An answer on disk, under the exercise's name for it.
class StagedAnswer {
 public:
  StagedAnswer(const Answer& answer, const Exercise& exercise)
      : file_(folder_.path() / exercise.file_name) {
    write_file(file_, answer.source);
  }
  const fs::path& file() const { return file_; }

 private:
  TemporaryFolder folder_;
  fs::path file_;
};

// By id, alias or name. Throws UsageError, with a suggestion, unless just one student is meant.
const Submission& find_student(const std::vector<Submission>& students, const std::string& name);

}  // namespace forkjoin
