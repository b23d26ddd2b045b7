// The compiler and linker flags of all graded code. They are defined here and nowhere else.
#pragma once

#include <cstdint>

#include "toolchain/model.hpp"

namespace forkjoin {

// Links each library, and lets the program find it again.
Strings library_flags(const Paths& libraries);

enum class Variant : std::uint8_t {
  checked,    // AddressSanitizer and UndefinedBehaviorSanitizer
  race,       // ThreadSanitizer
  optimised,  // As it is timed
};

// Whether the tests of this variant use LLVM's OpenMP runtime instead of g++'s.
bool runs_on_libomp(const Model& model, Variant variant);

// These end before the source and output files. `strict` makes warnings errors.
Strings answer_compile_command(const Model& model, Variant variant, bool strict);
Strings harness_compile_command(const Toolchain& tools, const Model& model, Variant variant);

// The model with every variable of the answer visible. Not for one that runs on a GPU.
Model for_debugger(Model model, Variant variant);

// For the CUDA file of a simulated model, before and after its translation.
Strings simulator_compile_command(const Toolchain& tools, const Model& model, bool strict);

// How clangd and clang-tidy should read an answer.
Strings editor_command(const Toolchain& tools, const Model& model);

// What follows the objects and harness libraries on the linker's command line.
Strings test_link_flags(const Toolchain& tools, const Model& model, Variant variant);
Strings benchmark_link_flags(const Toolchain& tools, const Model& model);
Strings stand_alone_link_flags(const Model& model);

}  // namespace forkjoin
