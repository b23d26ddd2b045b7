#include "classroom/copies.hpp"

#include "intake/names.hpp"
#include "support/tokens.hpp"

namespace forkjoin {
namespace {

std::string token_text(const std::vector<SourceFile>& files) {
  std::string text;
  for (const SourceFile& file : files) {
    for (const Token& token : tokenize(file.text)) {
      text += token.text + " ";
    }
  }
  return text;
}

// `path` is a main file, or its folder. None if that is no answer.
std::vector<SourceFile> published_files(const Exercise& exercise, const fs::path& path) {
  try {
    return read_answer(exercise, fs::is_directory(path) ? path / exercise.file_name : path).files;
  } catch (const AnswerRefused&) {
    return {};
  }
}

}  // namespace

std::vector<Copies> find_copies(const Assignment& assignment, const std::vector<Job>& jobs) {
  std::vector<Copies> found;
  for (const Assigned& assigned : assignment.exercises) {
    const Exercise& exercise = assigned.exercise;
    std::map<std::string, Copies> by_tokens;
    for (const fs::path& file : entries_of(exercise.solution_folder() / "alternatives")) {
      by_tokens[token_text(published_files(exercise, file))].published =
          "alternatives/" + file.filename().string();
    }
    by_tokens[token_text(published_files(exercise, exercise.reference()))].published = "reference";
    for (const Job& job : jobs) {
      if (job.assigned == &assigned && job.is_latest()) {
        by_tokens[token_text(files_of(*job.answer, exercise))].students.push_back(job.student->id);
      }
    }
    by_tokens.erase(token_text(published_files(exercise, exercise.stub())));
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
    for (const std::string& name : exercise.files()) {
      files[fs::path(exercise.id) / "stub" / name] = read_file(exercise.folder() / name);
    }
  }
  for (const Job& job : jobs) {
    if (!job.is_latest()) {
      continue;
    }
    const Exercise& exercise = job.exercise();
    const fs::path folder =
        fs::path(exercise.id) / "students" / safe_file_name(job.student->id, job.student->hash);
    for (const SourceFile& file : files_of(*job.answer, exercise)) {
      files[folder / file.name] = file.text;
    }
  }
  return files;
}

}  // namespace forkjoin
