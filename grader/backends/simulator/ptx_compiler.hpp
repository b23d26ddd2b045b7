// Compiles CUDA for the simulator with nvcc: the host's code as usual, and kernels into PTX.
#pragma once

#include "toolchain/compiler.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

// The checked variant reports the host's accesses, and has checks added to its kernels. The
// optimised one has neither. `allows_nested_launches` lets it turn on separate compilation where
// that is needed.
std::shared_ptr<const Compiler> make_ptx_compiler(const Toolchain& tools,
                                                  bool allows_nested_launches);

// The object file of gpusim/cudart, compiled with nvcc's headers.
fs::path simulated_cuda_runtime(const Machine& machine);

}  // namespace forkjoin
