// Compares what a whole program printed with what it should print.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "checks/finding.hpp"

namespace forkjoin {

// As the fields of that name in <forkjoin/program.hpp>.
struct OutputRules {
  double tolerance = 0;
  double relative_tolerance = 0;
  bool any_order = false;
  std::string ignored_prefix;
};

// The first difference, as a student should see it. Empty if there is none.
std::vector<Fact> compare_output(std::string_view expected, std::string_view actual,
                                 const OutputRules& rules);

// In quotation marks, on one line and safe to print. Of a long text, the part around `focus`.
std::string quote_text(std::string_view text, std::size_t focus = 0);

}  // namespace forkjoin
