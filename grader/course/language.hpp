// The languages of answers, and what a file's name says about it.
#pragma once

#include <cstdint>
#include <optional>

#include "support/files.hpp"
#include "support/text.hpp"

namespace forkjoin {

enum class Language : std::uint8_t { cpp, c, cuda };

// "C++", "C" or "CUDA".
std::string name_of(Language language);

// The usual one of a source file, with its dot.
std::string extension_of(Language language);

// Every extension that a source file in that language may have, the usual one first.
Strings extensions_of(Language language);

// Nothing unless it is a source file. Letter case does not count.
std::optional<Language> language_of(const fs::path& file);

// Whether it is a file for #include, such as a .hpp, a .h or a .tpp.
bool is_header(const fs::path& file);

// A source file or a header.
bool is_code(const fs::path& file);

}  // namespace forkjoin
