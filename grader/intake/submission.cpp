#include "intake/submission.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assignment/person_name.hpp"
#include "assignment/unicode.hpp"
#include "intake/file_choice.hpp"
#include "intake/names.hpp"
#include "support/digest.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

void add_written_digests(const Submission& student, std::map<std::string, std::string>& digests) {
  for (const auto& [file, answers] : student.written) {
    digests["/" + file] = answers[0].digest;  // No exercise has such an id.
  }
}

std::string fingerprint_in_folder(const Submission& student, const std::string& exercise,
                                  Hash hash) {
  std::map<std::string, std::string> digests;
  for (const auto& [id, answers] : student.answers) {
    digests[id] = digest_in_folder(student, answers[0], hash);
  }
  add_written_digests(student, digests);
  return fingerprint_of(digests, exercise, hash);
}

}  // namespace

std::vector<SourceFile> files_of(const SubmittedAnswer& answer, const Exercise& exercise) {
  std::vector<SourceFile> files = {{exercise.file_name, decode_text(answer.source)}};
  for (const OtherFile& file : answer.others) {
    files.push_back({file.name, decode_text(file.source)});
  }
  return files;
}

StagedAnswer::StagedAnswer(const SubmittedAnswer& answer, const Exercise& exercise)
    : file_(folder_.path() / exercise.file_name) {
  // The extension lets the build explain the errors of an answer in another language.
  if (const auto language = language_in_name(answer.path);
      language && is_other_shape(answer.path, exercise) && !exercise.takes_header()) {
    file_.replace_extension(extension_of(*language));
  }
  write_file(file_, answer.source);
  for (const OtherFile& file : answer.others) {
    write_file(folder_.path() / file.name, file.source);
  }
}

std::string name_and_id(const Submission& student) {
  return student.name == student.id ? student.id : fmt::format("{} ({})", student.name, student.id);
}

std::string yaml_text(const std::string& text) {
  static const Pattern plain(R"((?!null$)\w[-\w./@]*)");
  return plain.matches(text) ? text : "'" + replace_all(text, "'", "''") + "'";
}

std::string fingerprint_of(const std::map<std::string, std::string>& digests_by_exercise,
                           const std::string& exercise, Hash hash) {
  std::string all;
  for (const auto& [id, file] : digests_by_exercise) {
    all += exercise.empty() || id == exercise ? id + file : "";
  }
  return digest(all, hash).substr(0, 8);
}

std::string fingerprint_of(const Submission& student, const std::string& exercise) {
  return fingerprint_in_folder(student, exercise, student.hash);
}

bool is_fingerprint_of(const std::string& work, const Submission& student,
                       const std::string& exercise) {
  std::map<std::string, std::string> former;
  for (const auto& [id, answers] : student.answers) {
    former[id] = answers[0].former_digest.empty() ? answers[0].digest : answers[0].former_digest;
  }
  add_written_digests(student, former);
  return work == fingerprint_of(former, exercise, student.hash) ||
         work == fingerprint_in_folder(student, exercise, Hash::xxh3) ||
         work == fingerprint_in_folder(student, exercise, Hash::murmur);
}

std::string digest_in_folder(const Submission& student, const SubmittedAnswer& answer, Hash hash) {
  return hash == student.hash || !answer.others.empty() ? answer.digest
                                                        : digest(answer.source, hash);
}

bool has_begun(const Submission& student, const Exercise& exercise) {
  const auto answers = student.answers.find(exercise.id);
  return answers != student.answers.end() && is_begun(answers->second[0], exercise);
}

const Submission& find_student(const std::vector<Submission>& students, const std::string& name) {
  if (const auto exact = std::ranges::find(students, name, &Submission::id);
      exact != students.end()) {
    return *exact;
  }
  const std::string folded = fold_case(name);
  const std::string key = name_key(name);
  Strings choices;
  std::vector<const Submission*> meant;
  for (const Submission& student : students) {
    const Strings names = Strings{student.id, student.name} + student.aliases;
    choices.insert(choices.end(), names.begin(), names.end());
    if (std::ranges::count(names, folded, fold_case) > 0 ||
        std::ranges::count(name_keys(student.name), key) > 0) {
      meant.push_back(&student);
    }
  }
  if (meant.size() > 1) {
    throw UnknownStudent(
        UnknownStudent::Reason::ambiguous,
        fmt::format("'{}' could be {} or {}; use the id", name, meant[0]->id, meant[1]->id));
  }
  if (meant.empty()) {
    static const Pattern starts_with_letter(R"(\p{L}.*)");
    throw UnknownStudent(starts_with_letter.matches(closest_choice(name, choices))
                             ? UnknownStudent::Reason::close_to_a_name
                             : UnknownStudent::Reason::no_match,
                         fmt::format("no student is called '{}'; {}", name,
                                     suggestion(name, choices, "grades.csv has the ids")));
  }
  return *meant[0];
}

}  // namespace forkjoin
