#pragma once

#include "checks/finding.hpp"
#include "report/style.hpp"

namespace forkjoin {

// A table with a column for each thread, and then the lines that it names. Empty if it has no
// steps.
std::string format_interleaving(const Interleaving& interleaving, const Style& style);

}  // namespace forkjoin
