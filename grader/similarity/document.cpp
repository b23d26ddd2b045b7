#include "similarity/document.hpp"

#include "support/encoding.hpp"
#include "support/markdown.hpp"

namespace forkjoin::similarity {
namespace {

void add_code_file(const fs::path& file, std::vector<SourceFile>& files) {
  if (const std::optional<std::string> bytes = try_read_file(file)) {
    files.push_back({file.filename(), decode_text(*bytes)});
  }
}

// Its listings, and the code within its sentences.
void add_code_of_page(const fs::path& page, std::vector<SourceFile>& files) {
  const MarkdownNode tree = parse_markdown(decode_text(try_read_file(page).value_or("")));
  for (const MarkdownNode* node : tree.find_all({Markup::code_block, Markup::code})) {
    files.push_back({page.filename(), node->literal});
  }
}

std::vector<SourceFile> files_of_known_answer(const Exercise& exercise, const fs::path& main_file) {
  try {
    return read_answer(exercise, main_file).files;
  } catch (const AnswerRefused&) {  // It lacks one of the exercise's other files.
    return {{exercise.file_name, decode_text(read_file(main_file))}};
  }
}

// `path` is a main file, or its folder. Anything else is left out.
void add_published(const Exercise& exercise, const std::string& name, const fs::path& path,
                   std::vector<Document>& documents) {
  const fs::path file = fs::is_directory(path) ? path / exercise.file_name : path;
  if (!fs::is_regular_file(file) || !(language_of(file) || is_header(file))) {
    return;
  }
  documents.push_back({Origin::published, name, {}, files_of_known_answer(exercise, file)});
}

}  // namespace

BaseCode read_base_code(const Exercise& exercise) {
  BaseCode base{.stub = files_of_known_answer(exercise, exercise.stub())};
  for (const std::string& name : exercise.given_files()) {
    add_code_file(exercise.folder() / name, base.interface);
  }
  base.taught = base.interface;
  add_code_file(exercise.tests(), base.interface);
  add_code_of_page(exercise.task(), base.taught);
  const fs::path chapter = exercise.root / "chapters" / exercise.chapter;
  for (const fs::path& page : lesson_pages(chapter)) {
    add_code_of_page(page, base.taught);
  }
  for (const fs::path& example : entries_of(chapter)) {
    if (language_of(example) || is_header(example)) {
      add_code_file(example, base.taught);
    }
  }
  return base;
}

std::vector<Document> published_documents(const Exercise& exercise) {
  std::vector<Document> documents;
  add_published(exercise, "reference", exercise.reference(), documents);
  for (const char* folder : {"alternatives", "steps", "mistakes"}) {
    for (const fs::path& entry : entries_of(exercise.solution_folder() / folder)) {
      add_published(exercise, folder / entry.filename(), entry, documents);
    }
  }
  return documents;
}

}  // namespace forkjoin::similarity
