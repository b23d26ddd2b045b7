// Launches: what CUDA refuses, and the settings of a kernel.
#pragma once

#include "gpusim/runtime/grid.hpp"

namespace gpusim {

// Runs the grid as the next work of the stream, unless CUDA would refuse it. The front end has set
// the members up to `launched`.
cudaError_t launch_grid(Grid& grid, cudaStream_t handle);

// Of dynamic shared memory, for each block.
std::size_t shared_limit_of(const KernelTraits& kernel);
cudaError_t set_shared_limit(const KernelTraits& kernel, int bytes);

}  // namespace gpusim
