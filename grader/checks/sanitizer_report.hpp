// Turns a sanitizer's report into a finding that a beginner can act on.
#pragma once

#include "checks/finding.hpp"

namespace forkjoin {

struct SanitizerReport {
  std::optional<Finding> finding;
  bool is_leak = false;
  bool is_lock_order = false;
  std::vector<Place> stacks;  // The innermost line of `file_name` in each stack that has one.
};

// `errors` is all that the program wrote to standard error.
SanitizerReport parse_sanitizer_report(std::string_view errors, const std::string& file_name);

// All of `errors` if it holds no report of AddressSanitizer's.
std::string_view before_sanitizer_report(std::string_view errors);

// Whether a report of a sanitizer or of a failed assertion begins with this line.
bool is_report_headline(std::string_view line);

// The line number in the first "file_name:LINE" or "file_name(LINE)" of `text`.
std::optional<int> line_in(std::string_view text, const std::string& file_name);

}  // namespace forkjoin
