// What the rules check forbids in every exercise.
#pragma once

#include <string>
#include <string_view>

namespace forkjoin {

// Whether a name in the source speaks to a sanitizer or the simulator, or turns one off.
bool touches_a_sanitizer(std::string_view name);

// Whether no build of an answer has an honest use for this symbol of the grader's tools.
bool is_off_limits(const std::string& symbol);

}  // namespace forkjoin
