// One student's work, ready to be graded.
#pragma once

#include "course/answer.hpp"
#include "intake/delivery.hpp"
#include "support/error.hpp"

namespace forkjoin {

enum class Choice : std::uint8_t {
  chosen,  // The rules in docs/assignments.md pick this file.
  second,  // They prefer another, on weak grounds. It is graded to see whether that matters.
  tied,    // The same, on no grounds at all.
};

// A file of an answer that is not its main one.
struct OtherFile {
  std::string name;  // In the answer.
  std::string path;  // In the submission.
  std::string source;
};

// For one exercise. A student has several if they came at different penalties.
struct SubmittedAnswer {
  std::string path;  // With `source`, of the main file.
  std::string source;
  std::string digest;  // Of all its files. If there is only one, that file's.
  std::vector<OtherFile> others;
  std::string former_digest;   // What a release that took only the main file recorded, if one did.
  bool is_incomplete = false;  // It lacks a file that the exercise lists.
  std::string shape_problem;   // Set if it is not what the exercise takes.
  Lateness lateness;
  Choice choice = Choice::chosen;
  std::size_t attempt = 0;  // That of its latest file.
  Strings notes;            // Such as why this file and not another.
};

// Decoded, with the main file first and under the exercise's name for it.
std::vector<SourceFile> files_of(const SubmittedAnswer& answer, const Exercise& exercise);

// What a person reads to mark a question. A student has several if they came at different
// penalties.
struct WrittenAnswer {
  std::vector<Document> documents;
  std::string digest;
  bool is_named = true;  // If not, they may be something else.
  Lateness lateness;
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
  // By exercise, where there is no answer but there is code for it in another form: what is wrong.
  std::map<std::string, std::string> wrong_shapes;
  std::vector<Hold> holds;
  Strings notes;           // For the student too.
  Hash hash = Hash::xxh3;  // Of the answers' digests: that of the results folder.
  // By the name that the assignment asks for, the latest first.
  std::map<std::string, std::vector<WrittenAnswer>> written;
  std::string unsearched;   // Why there may be work that the grader has not seen.
  std::string code_digest;  // Of all the code, where the assignment has no exercise.
};

// "Ada Archer (1017)", or the id alone if that is all that is known.
std::string name_and_id(const Submission& student);

// A text as it must be written in an assignment file.
std::string yaml_text(const std::string& text);

// Changes when other files are handed in for the exercise, or for any if it is empty.
std::string fingerprint_of(const std::map<std::string, std::string>& digests_by_exercise,
                           const std::string& exercise, Hash hash);
std::string fingerprint_of(const Submission& student, const std::string& exercise);

// Whether a results folder with either hash gives that fingerprint to the student's files.
bool is_fingerprint_of(const std::string& work, const Submission& student,
                       const std::string& exercise);

// The answer's digest in a results folder with that hash. That of several files is XXH3 in any.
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

// An answer on disk, under the exercise's names for its files.
class StagedAnswer {
 public:
  StagedAnswer(const SubmittedAnswer& answer, const Exercise& exercise);
  const fs::path& file() const { return file_; }

 private:
  TemporaryFolder folder_;
  fs::path file_;
};

}  // namespace forkjoin
