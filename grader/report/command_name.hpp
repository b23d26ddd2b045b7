// How the user starts the grader, for the commands that messages suggest.
#pragma once

#include <string>

namespace forkjoin {

// From where the user is: "./forkjoin" in a checkout.
std::string command_name();

}  // namespace forkjoin
