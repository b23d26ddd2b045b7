// The rules check: nothing that the task forbids, and nothing that blinds the other checks.
#pragma once

#include "checks/finding.hpp"
#include "course/course.hpp"
#include "toolchain/builder.hpp"

namespace forkjoin {

// `symbols` are those of the optimised object, in which the compiler added no sanitizer calls.
CheckResult check_rules(const Exercise& exercise, std::string_view source,
                        const Product& preprocessed, const std::vector<Symbol>& symbols,
                        const std::vector<Symbol>& of_every_build);

// Whether a name in the source speaks to a sanitizer or the simulator, or turns one off.
bool touches_a_sanitizer(std::string_view name);

// Whether no build of an answer has an honest use for this symbol of the grader's tools.
bool is_off_limits(const std::string& symbol);

}  // namespace forkjoin
