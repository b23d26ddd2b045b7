// Shows the sanitizers the memory accesses of x86 intrinsics that g++ does not instrument.
#pragma once

#include <string>

namespace forkjoin {

// The text of a header that a sanitized build includes before the answer.
const std::string& intrinsic_checks_header();

}  // namespace forkjoin
