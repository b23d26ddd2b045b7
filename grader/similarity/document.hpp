// What is compared for one exercise: the answers, and the code that every student was given.
#pragma once

#include <cstdint>

#include "course/answer.hpp"

namespace forkjoin::similarity {

enum class Origin : std::uint8_t { student, published, earlier };

struct Author {
  std::string id;
  std::string name;

  bool operator==(const Author&) const = default;
};

struct Document {
  Origin origin = Origin::student;
  std::string source;           // "reference", "steps/NAME" or a year's name. Empty for a student.
  std::vector<Author> authors;  // Several for a team, and none for a published answer.
  std::vector<SourceFile> files;
};

struct BaseCode {
  std::vector<SourceFile> stub;
  std::vector<SourceFile> taught;     // From the task, its hints, the lesson and its examples.
  std::vector<SourceFile> interface;  // The given files and the tests, which call the answer.
};

BaseCode read_base_code(const Exercise& exercise);

// The reference, and then the alternatives, the steps of the walk-through and the mistakes.
std::vector<Document> published_documents(const Exercise& exercise);

}  // namespace forkjoin::similarity
