// Reads the sheets of an .xlsx file, with xlsx2csv.
#pragma once

#include "assignment/csv.hpp"
#include "support/files.hpp"

namespace forkjoin {

bool reads_workbooks();

// A date or time is given by its value, as 2027-02-12 23:59:00, however the cell shows it. Throws
// UsageError.
std::vector<Table> read_workbook(const fs::path& file);

}  // namespace forkjoin
