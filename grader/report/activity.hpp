// The line on standard error that says what the grader is doing.
#pragma once

#include <string>

namespace forkjoin {

// Replaces the last such line, if standard error is a terminal. Empty text clears it.
void show_activity(const std::string& text);

}  // namespace forkjoin
