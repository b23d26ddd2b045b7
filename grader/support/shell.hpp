// Commands as text, for a person or a script. The grader itself never starts a shell.
#pragma once

#include "support/text.hpp"

namespace forkjoin {

// As it would be typed in a shell.
std::string shell_line(const Strings& arguments);

}  // namespace forkjoin
