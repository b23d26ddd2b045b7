#include "intake/written_answers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "intake/documents.hpp"

namespace forkjoin {
namespace {

std::string digest_of_documents(const std::vector<Document>& documents) {
  std::set<std::string> digests;
  for (const Document& document : documents) {
    digests.insert(document.digest);
  }
  return digests.empty() ? "" : digest(join({digests.begin(), digests.end()}, " "));
}

// Canvas's latest upload first.
std::vector<Document> named_documents(const Attempt& attempt, const std::string& written_file) {
  std::vector<Document> named;
  for (const Document& document : attempt.documents) {
    if (is_named_after(document.path, written_file) &&
        std::ranges::count(named, document.digest, &Document::digest) == 0) {
      named.push_back(document);
    }
  }
  std::ranges::stable_sort(named, std::greater(), &Document::upload);
  return named;
}

// `seen` has the digests of the earlier attempts' documents.
WrittenAnswer written_answer_in(const AssessedAttempt& assessed, const std::string& written_file,
                                const Assignment& assignment, std::set<std::string>& seen) {
  WrittenAnswer answer{.documents = named_documents(*assessed.attempt, written_file),
                       .lateness = assessed.lateness};
  answer.is_named = !answer.documents.empty();
  for (const Document& document : assessed.attempt->documents) {
    if (seen.insert(document.digest).second && !answer.is_named &&
        !is_named_document(document.path, assignment)) {
      answer.documents.push_back(document);
    }
  }
  answer.digest = digest_of_documents(answer.documents);
  return answer;
}

// `answers` has the latest first. A file under another name may be anything, and so is added to
// the earlier files instead of replacing them.
void add_written_attempt(std::vector<WrittenAnswer>& answers, WrittenAnswer newer, Strings& notes) {
  for (const WrittenAnswer& earlier : answers) {
    if (!newer.is_named && replaces(newer.lateness, earlier.lateness)) {
      newer.documents.insert(newer.documents.end(), earlier.documents.begin(),
                             earlier.documents.end());
      newer.digest = digest_of_documents(newer.documents);
    }
  }
  std::erase_if(answers, [&](const WrittenAnswer& earlier) {
    return replaces(newer.lateness, earlier.lateness);
  });
  if (std::ranges::count(answers, newer.digest, &WrittenAnswer::digest) > 0) {
    return;
  }
  if (!answers.empty() && newer.lateness.doubt.empty() && newer.lateness.percent >= 100) {
    notes.push_back(
        fmt::format("Changes to {} came too late, and were not marked.", newer.documents[0].path));
    return;
  }
  answers.insert(answers.begin(), std::move(newer));
}

std::string digest_of_code(const Attempt& attempt) {
  std::set<std::string> digests;
  for (const auto* files : {&attempt.files, &attempt.companions}) {
    for (const DeliveredFile& file : *files) {
      digests.insert(file.digest);
    }
  }
  return digest(join({digests.begin(), digests.end()}, " "));
}

}  // namespace

std::string digest_of_named(const Attempt& attempt, const std::string& written_file) {
  return digest_of_documents(named_documents(attempt, written_file));
}

void choose_written_answers(const std::vector<AssessedAttempt>& attempts,
                            const Assignment& assignment, Submission& student) {
  const Attempt& latest = *attempts.back().attempt;
  student.code_digest = assignment.exercises.empty() ? digest_of_code(latest) : "";
  for (const std::string& file : written_files_of(assignment.rubric)) {
    std::vector<WrittenAnswer> answers;
    std::set<std::string> seen;
    for (const AssessedAttempt& assessed : attempts) {
      WrittenAnswer answer = written_answer_in(assessed, file, assignment, seen);
      if (!answer.documents.empty()) {
        add_written_attempt(answers, std::move(answer), student.notes);
      }
      if (std::ranges::count(assessed.attempt->documents_sought, file) == 0 && answers.empty()) {
        student.unsearched = "an earlier download was read before this file was asked for";
      }
    }
    const auto doubted = std::ranges::find_if(
        answers, [](const WrittenAnswer& answer) { return !answer.lateness.doubt.empty(); });
    if (doubted != answers.end()) {
      student.holds.push_back(lateness_hold(student, file, doubted->lateness));
    }
    if (!answers.empty()) {
      student.written[file] = std::move(answers);
    }
  }
}

}  // namespace forkjoin
