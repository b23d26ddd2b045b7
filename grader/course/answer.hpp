// An answer to an exercise: a set of files in one language.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>

#include "course/course.hpp"
#include "course/source_code.hpp"

namespace forkjoin {

// Of one answer.
constexpr std::size_t most_source_bytes = std::size_t{1} << 20;
constexpr std::size_t most_source_files = 64;

// An answer is compiled in a folder of this name, by which its files are known in a tool's report.
constexpr const char* answer_folder_name = "forkjoin-answer";

struct SourceFile {
  std::string name;  // Relative to the main file's folder, such as "detail/pool.hpp".
  std::string text;  // Decoded.
};

struct Answer {
  // The main file comes first, under the exercise's name for it.
  std::vector<SourceFile> files;
  Strings translation_units;  // The source files among them that no other includes.
  // By the name under which the main file came. It is compiled in the exercise's language.
  Language language = Language::cpp;
  std::vector<SourceFile> left_out;  // Source files in its folder that are not part of it.

  Strings names() const;
  const SourceFile* find(std::string_view name) const;
  bool has_subfolders() const;

  // The file that a compiler or a sanitizer means by that path, if it is one of these.
  const SourceFile* find_reported(const fs::path& path) const;
};

Answer single_file_answer(const std::string& name, std::string text);

// Why some files cannot be graded as an answer. The message is for the student.
struct AnswerRefused : std::runtime_error {
  AnswerRefused(Verdict fault, const std::string& message)
      : std::runtime_error(message), verdict(fault) {}

  Verdict verdict;
};

// The bytes of a file in the main file's folder or below it; nothing if there is no such file.
using FileReader = std::function<std::optional<std::string>(const std::string& name)>;

// The bytes of the source files in that folder or below it. It is called only if the answer
// declares something that it does not define.
using SourceLister = std::function<std::vector<SourceFile>()>;

// The answer whose main file holds these bytes. Throws AnswerRefused if a file that the exercise
// lists is missing, or if there is too much.
Answer gather_answer(const Exercise& exercise, std::string_view main_file, const FileReader& read,
                     const SourceLister& list = {});

// The same, from disk. `file` is the main file, under any name.
Answer read_answer(const Exercise& exercise, const fs::path& file);

}  // namespace forkjoin
