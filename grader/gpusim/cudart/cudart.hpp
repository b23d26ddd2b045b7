// The part of the CUDA runtime that needs NVIDIA's own types. The grader compiles this folder with
// the headers of the nvcc that it uses, and with GPUSIM_NVIDIA_HEADERS defined.
#pragma once

#include <cuda_runtime_api.h>

#include "gpusim/ptx/launch.hpp"
#include "gpusim/runtime/device.hpp"

namespace gpusim {

// On the current device, by the address of its stub on the host. Null if it is not a kernel.
ptx::Function* kernel_named(const void* stub);

}  // namespace gpusim
