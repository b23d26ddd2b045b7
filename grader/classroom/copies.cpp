#include "classroom/copies.hpp"

#include "intake/names.hpp"
#include "support/encoding.hpp"
#include "support/tokens.hpp"

namespace forkjoin {
namespace {

std::string token_text(std::string_view source) {
  std::string text;
  for (const Token& token : tokenize(decode_text(source))) {
    text += token.text + " ";
  }
  return text;
}

}  // namespace

std::vector<Copies> find_copies(const Assignment& assignment, const std::vector<Job>& jobs) {
  std::vector<Copies> found;
  for (const Assigned& assigned : assignment.exercises) {
    const Exercise& exercise = assigned.exercise;
    std::map<std::string, Copies> by_tokens;
    for (const fs::path& file : entries_of(exercise.solution_folder() / "alternatives")) {
      by_tokens[token_text(try_read_file(file).value_or(""))].published =
          "alternatives/" + file.filename().string();
    }
    by_tokens[token_text(read_file(exercise.reference()))].published = "reference";
    for (const Job& job : jobs) {
      if (job.assigned == &assigned && job.is_latest()) {
        by_tokens[token_text(job.answer->source)].students.push_back(job.student->id);
      }
    }
    by_tokens.erase(token_text(read_file(exercise.stub())));
    by_tokens.erase("");
    for (auto& entry : by_tokens) {
      Copies& copies = entry.second;
      if (copies.students.size() > (copies.published.empty() ? 1U : 0U)) {
        copies.exercise = exercise.id;
        found.push_back(std::move(copies));
      }
    }
  }
  return found;
}

std::map<fs::path, std::string> exported_sources(const Assignment& assignment,
                                                 const std::vector<Job>& jobs) {
  std::map<fs::path, std::string> files;
  for (const Assigned& assigned : assignment.exercises) {
    const Exercise& exercise = assigned.exercise;
    files[fs::path(exercise.id) / "stub" / exercise.file_name] = read_file(exercise.stub());
  }
  for (const Job& job : jobs) {
    if (!job.is_latest()) {
      continue;
    }
    const Exercise& exercise = job.exercise();
    files[fs::path(exercise.id) / "students" / safe_file_name(job.student->id, job.student->hash) /
          exercise.file_name] = decode_text(job.answer->source);
  }
  return files;
}

}  // namespace forkjoin
