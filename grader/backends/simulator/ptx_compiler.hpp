// Compiles CUDA for the simulator with nvcc: the host's code as usual, and kernels into PTX.
#pragma once

#include "toolchain/compiler.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

// The host's code reports its accesses, and the checked variant also has checks added to its
// kernels. If it `is_for_programs`, rather than answers, it defines FORKJOIN_SIMULATOR, and turns
// on separate compilation where nested launches need that.
std::shared_ptr<const Compiler> make_ptx_compiler(const Toolchain& tools, bool is_for_programs);

// Of an object file that this compiler has made.
bool has_added_checks(const BuildArtifact& object);

// What `ptxas -v` says of its kernels, such as their registers.
std::string assembler_report(const Toolchain& tools, const Workbench& bench,
                             const BuildArtifact& object);

// The object file of gpusim/cudart, compiled with nvcc's headers.
fs::path simulated_cuda_runtime(const Machine& machine);

}  // namespace forkjoin
