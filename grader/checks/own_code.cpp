#include "checks/own_code.hpp"

#include <algorithm>

namespace forkjoin {
namespace {

// The place whose file is `name`, if that stands at `at` in `text` and has a line.
std::optional<Place> place_at(std::string_view text, std::size_t at, const std::string& name,
                              const Answer& answer) {
  // The path is the word that ends with the name. The name itself may hold a space.
  const std::size_t start = at == 0 ? 0 : text.find_last_of(" \n", at - 1) + 1;
  const std::string_view earlier = text.substr(0, start);
  const std::string_view rest = text.substr(at + name.size());
  std::optional<int> line;
  if (rest.starts_with(':') || rest.starts_with('(')) {
    line = leading_number<int>(rest.substr(1));
  } else if (earlier.ends_with(" of ") && contains(earlier, "at line ")) {
    line = leading_number<int>(earlier.substr(earlier.rfind("at line ") + 8));
  }
  if (!line || *line <= 0) {
    return std::nullopt;
  }
  const SourceFile* file = answer.find_reported(text.substr(start, at + name.size() - start));
  return file == nullptr ? std::nullopt : std::optional(Place{.line = *line, .file = file->name});
}

void append(std::vector<Token> tokens, std::size_t file, std::vector<Token>& list) {
  for (Token& token : tokens) {
    token.file = file;
    list.push_back(std::move(token));
  }
}

}  // namespace

std::optional<Place> place_in(std::string_view text, const Answer& answer) {
  std::optional<Place> first;
  std::size_t end = text.size();
  for (const SourceFile& file : answer.files) {
    const std::string name = fs::path(file.name).filename();
    for (auto at = text.find(name); at < end; at = text.find(name, at + 1)) {
      if (auto place = place_at(text, at, name, answer)) {
        first = std::move(place);
        end = at;
      }
    }
  }
  return first;
}

Place place_of(const Token& token, const Answer& answer) {
  return {.line = token.line, .file = answer.files.at(token.file).name};
}

std::vector<Token> written_tokens(const Answer& answer, Literals literals) {
  std::vector<Token> tokens;
  for (std::size_t file = 0; file < answer.files.size(); ++file) {
    append(tokenize(answer.files[file].text, 1, literals), file, tokens);
  }
  return tokens;
}

ExpandedCode read_preprocessed(const std::vector<PreprocessedUnit>& units, const Answer& answer,
                               Literals literals) {
  ExpandedCode code;
  for (const PreprocessedUnit& unit : units) {
    for (const SourceSpan& span : source_spans_of(unit.text)) {
      if (span.opens_file) {
        code.included.emplace_back(span.file);
      }
      const std::string_view path = span.file.empty() ? unit.source : span.file;
      if (const SourceFile* file = answer.find_reported(path)) {
        append(tokenize(span.text, span.line, literals), file - answer.files.data(),
               code.own_tokens);
      }
    }
  }
  return code;
}

}  // namespace forkjoin
