#include "course/language.hpp"

#include <algorithm>
#include <array>

namespace forkjoin {
namespace {

struct LanguageRow {
  Language language;
  const char* name;
  const char* extensions;
};

constexpr auto languages = std::to_array<LanguageRow>({
    {Language::cpp, "C++", ".cpp .cc .cxx .c++"},
    {Language::c, "C", ".c"},
    {Language::cuda, "CUDA", ".cu"},
});

const LanguageRow& row_of(Language language) {
  return *std::ranges::find(languages, language, &LanguageRow::language);
}

bool has_extension(const fs::path& file, std::string_view extensions) {
  return std::ranges::count(words_of(extensions), lower_case(file.extension().string())) > 0;
}

}  // namespace

std::string name_of(Language language) {
  return row_of(language).name;
}

std::string extension_of(Language language) {
  return extensions_of(language).front();
}

Strings extensions_of(Language language) {
  return words_of(row_of(language).extensions);
}

std::optional<Language> language_of(const fs::path& file) {
  for (const LanguageRow& row : languages) {
    if (has_extension(file, row.extensions)) {
      return row.language;
    }
  }
  return std::nullopt;
}

bool is_header(const fs::path& file) {
  return has_extension(file, ".hpp .h .hh .hxx .h++ .cuh .inl .ipp .tpp .tcc .inc .def");
}

bool is_code(const fs::path& file) {
  return language_of(file) || is_header(file);
}

}  // namespace forkjoin
