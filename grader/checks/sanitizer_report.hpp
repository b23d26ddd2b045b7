// Turns a sanitizer's report into a finding that a beginner can act on.
#pragma once

#include "checks/finding.hpp"
#include "course/answer.hpp"

namespace forkjoin {

struct SanitizerReport {
  std::optional<Finding> finding;
  bool is_leak = false;
  bool is_lock_order = false;
  std::vector<Place> stacks;  // The innermost line of the answer in each stack that has one.
};

// `errors` is all that the program wrote to standard error.
SanitizerReport parse_sanitizer_report(std::string_view errors, const Answer& answer);

// All of `errors` if it holds no report of AddressSanitizer's.
std::string_view before_sanitizer_report(std::string_view errors);

// Whether a report of a sanitizer or of a failed assertion begins with this line.
bool is_report_headline(std::string_view line);

}  // namespace forkjoin
