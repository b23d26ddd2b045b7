// Tables as spreadsheets read and write them.
#pragma once

#include "support/text.hpp"

namespace forkjoin {

using Table = std::vector<Strings>;

// Cells are trimmed. Throws UsageError, which starts with `file_name`, if a quote is never closed.
Table parse_csv(std::string_view text, char separator, const std::string& file_name);

// A cell that a spreadsheet would run as a formula gets an apostrophe first, and so stays text.
std::string csv_row(const Strings& cells);

// A cell that csv_row wrote, as it was before.
std::string without_apostrophe(const std::string& cell);

}  // namespace forkjoin
