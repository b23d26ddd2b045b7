// Measures and breaks text that may hold colours.
#pragma once

#include "support/text.hpp"

namespace forkjoin {

constexpr std::size_t report_columns = 80;

// The columns that one line takes on a terminal.
std::size_t columns_of(std::string_view line);

// With spaces after it, up to `columns`.
std::string pad_line(std::string line, std::size_t columns);

// The part that starts at column `first` and fits in `columns`. An ellipsis shows where there is
// more. It sets and ends its own colours.
std::string cut_line(std::string_view line, std::size_t columns, std::size_t first = 0);

// Printable, with single spaces for all white space. It must not hold colours.
std::string one_line(std::string_view text);

// Breaks one line into rows, between words where it can. The rows after the first start with
// `indent` spaces. Each sets and ends its own colours, so that it can be shown without the others.
Strings fold_line(std::string_view line, std::size_t columns, std::size_t indent);

// The rows of all its lines, each of which keeps its indentation. A preformatted line is cut
// instead, from column `first` on.
Strings fold_text(std::string_view text, std::size_t columns, std::size_t first = 0);

// The columns of the widest preformatted line.
std::size_t preformatted_columns(std::string_view text);

// Breaks the lines of a message at `report_columns`. The first starts at column `indent`, and the
// others are moved there. A word that is too long stays whole, so that a path can be copied.
std::string wrap(std::string_view text, std::size_t indent);

}  // namespace forkjoin
