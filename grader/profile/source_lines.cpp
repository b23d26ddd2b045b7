#include "profile/source_lines.hpp"

#include <fmt/format.h>

#include "course/source_code.hpp"

namespace forkjoin {

SourceLine line_of_answer(const Answer& answer, const std::string& path, int line) {
  const SourceFile* file = line > 0 && !path.empty() ? answer.find_reported(path) : nullptr;
  return file != nullptr ? SourceLine{file->name, line} : SourceLine();
}

std::string place_text(const SourceLine& place, std::string_view otherwise) {
  return place.line > 0 ? fmt::format("{}:{}", place.file, place.line) : std::string(otherwise);
}

std::string code_of(const SourceLine& place, const Answer& answer, std::string_view otherwise) {
  const SourceFile* file = answer.find(place.file);
  const Strings lines = file != nullptr ? lines_of(file->text) : Strings();
  return quoted_line(lines, place.line).value_or(std::string(otherwise));
}

}  // namespace forkjoin
