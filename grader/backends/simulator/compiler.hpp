// Compiles CUDA for the simulator: g++, around a translation of the preprocessed text.
#pragma once

#include "gpusim/translate/unsupported.hpp"
#include "toolchain/compiler.hpp"

namespace forkjoin {

// It makes the same object file for every variant.
std::shared_ptr<const Compiler> make_simulator_compiler(const Toolchain& tools);

// g++'s flags for code whose accesses the simulator sees.
Strings observed_code_flags(const Toolchain& tools);

// If something was found, the artifact fails because of it.
void note_unsupported(BuildArtifact& artifact, const TranslationUnit& unit,
                      const std::optional<gpusim::Unsupported>& found);

}  // namespace forkjoin
