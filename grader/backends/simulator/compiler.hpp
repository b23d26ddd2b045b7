// Compiles CUDA for the simulator: g++, around a translation of the preprocessed text.
#pragma once

#include "toolchain/compiler.hpp"

namespace forkjoin {

// It makes the same object file for every variant.
std::shared_ptr<const Compiler> make_simulator_compiler(const Toolchain& tools);

}  // namespace forkjoin
