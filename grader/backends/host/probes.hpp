// Tiny programs that show whether the sanitizers work on this machine.
#pragma once

#include "toolchain/machine.hpp"

namespace forkjoin {

// Builds and runs the source as the grader would. Gives its output, if all went well.
std::optional<std::string> run_probe(const Machine& machine, const std::string& source,
                                     const Strings& flags, const Strings& environment);

// `sanitizer` is what follows -fsanitize=.
bool sanitizer_starts(const Machine& machine, const std::string& sanitizer);

}  // namespace forkjoin
