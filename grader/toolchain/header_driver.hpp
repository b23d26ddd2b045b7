// Compiles the tests or the benchmark around an answer that is a header.
#pragma once

#include "course/answer.hpp"
#include "toolchain/compiler.hpp"

namespace forkjoin {

// Writes a source file that only includes the answer's headers.
TranslationUnit stage_header_alone(const Workbench& bench, const Exercise& exercise);

// Writes a source file that has the answer's headers and then `driver`, which is test.cpp, a file
// of hidden tests or bench.cpp, with all that the driver includes.
TranslationUnit stage_driver(const Workbench& bench, const Toolchain& tools,
                             const Exercise& exercise, const Answer& answer,
                             const fs::path& driver);

// The names of the macros that a source file defines or undefines.
Strings macros_changed_by(const std::string& source);

}  // namespace forkjoin
