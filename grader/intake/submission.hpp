// One student's work, ready to be graded.
#pragma once

#include "intake/delivery.hpp"
#include "support/error.hpp"

namespace forkjoin {

enum class Choice : std::uint8_t {
  chosen,  // The rules in docs/assignments.md pick this file.
  second,  // They prefer another, on weak grounds. It is graded to see whether that matters.
  tied,    // The same, on no grounds at all.
};

// One file for one exercise. A student has several if they came at different penalties.
struct SubmittedAnswer {
  std::string path;
  std::string source;
  std::string digest;
  Lateness lateness;
  Choice choice = Choice::chosen;
  std::size_t attempt = 0;
  Strings notes;  // Such as why this file and not another.
};

enum class HoldKind : std::uint8_t { identity, file, lateness, override };

// Why a student has no mark yet.
struct Hold {
  HoldKind kind = HoldKind::identity;
  std::string exercise;  // Empty if it concerns all.
  std::string reason;
  std::string remedy;  // What to write in the assignment file.
};

struct Submission {
  std::string id;
  std::string name;
  Strings aliases;
  std::optional<RosterEntry> enrolled;  // Their row of the roster.
  std::string platform_id;              // What the class's platform calls them; empty if unknown.
  std::string team;
  std::string graded_as;  // The id under which the results are stored: one for a whole team.
  bool handed_in = true;
  bool is_remembered = false;  // Their work is from an earlier run, and not in this download.
  std::string refusal;         // Why it was not opened.
  std::map<std::string, std::vector<SubmittedAnswer>>
      answers;  // By exercise, the latest chosen one first.
  std::vector<Hold> holds;
  Strings notes;           // For the student too.
  Hash hash = Hash::xxh3;  // Of the answers' digests: that of the results folder.
};

// A text as it must be written in an assignment file.
std::string yaml_text(const std::string& text);

// Changes when other files are handed in for the exercise, or for any if it is empty.
std::string fingerprint_of(const std::map<std::string, std::string>& digests_by_exercise,
                           const std::string& exercise, Hash hash);
std::string fingerprint_of(const Submission& student, const std::string& exercise);

// Whether a results folder with either hash gives that fingerprint to the student's files.
bool is_fingerprint_of(const std::string& work, const Submission& student,
                       const std::string& exercise);

// The answer's digest in a results folder with that hash.
std::string digest_in_folder(const Submission& student, const SubmittedAnswer& answer, Hash hash);

// Whether there is a file for it that is neither empty nor the stub.
bool has_begun(const Submission& student, const Exercise& exercise);

// A name that does not identify one student.
struct UnknownStudent : UsageError {
  enum class Reason : std::uint8_t {
    ambiguous,
    close_to_a_name,  // Not to a number: numeric ids are close to each other anyway.
    no_match,
  };

  UnknownStudent(Reason why, const std::string& message) : UsageError(message), reason(why) {}

  Reason reason;
};

// By id, alias or name. Throws UnknownStudent, with a suggestion, unless just one student is meant.
const Submission& find_student(const std::vector<Submission>& students, const std::string& name);

// An answer on disk, under the exercise's name for it.
class StagedAnswer {
 public:
  StagedAnswer(const SubmittedAnswer& answer, const Exercise& exercise)
      : file_(folder_.path() / exercise.file_name) {
    write_file(file_, answer.source);
  }
  const fs::path& file() const { return file_; }

 private:
  TemporaryFolder folder_;
  fs::path file_;
};

}  // namespace forkjoin
