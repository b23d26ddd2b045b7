// Finds source files, and answers simple questions about their text without a compiler.
#pragma once

#include <limits>
#include <optional>

#include "support/files.hpp"
#include "support/tokens.hpp"

namespace forkjoin {

// The source files and headers in a folder and up to `depth` folders below it, leaving out hidden
// and `build` folders. There is a limit to how many, and the nearest come first.
Paths code_files_below(const fs::path& folder, int depth = std::numeric_limits<int>::max());

// Whether the two differ only in comments, layout and encoding.
bool has_same_tokens(std::string_view first, std::string_view second,
                     Literals literals = Literals::keep);

// The names as written, without their quotes or brackets.
Strings quoted_includes(std::string_view source);
Strings all_includes(std::string_view source);

// For each line, counted from 1, whether it belongs to a directive of the preprocessor.
std::vector<bool> directive_lines_of(std::string_view source);

// The start of a line, counted from 1, in a form that is safe to print.
std::optional<std::string> quoted_line(const Strings& lines, int line);

}  // namespace forkjoin
