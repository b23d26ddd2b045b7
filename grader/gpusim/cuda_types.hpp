// CUDA's basic types. cudart/ takes them from NVIDIA's headers, and the rest of the simulator from
// its own. The runtime's headers use only those whose layout is the same in both.
#pragma once

#ifdef GPUSIM_NVIDIA_HEADERS
#include <cuda_runtime_api.h>
#else
#include "gpusim/api_types.hpp"
#endif
