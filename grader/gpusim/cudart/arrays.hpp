// CUDA arrays. Each is an allocation with its texels in rows, so that it gets every check.
#pragma once

#include "gpusim/cudart/cudart.hpp"
#include "gpusim/runtime/copies.hpp"
#include "gpusim/runtime/textures.hpp"

struct cudaArray {
  gpusim::Image image;
  gpusim::TexelFormat format;
  cudaChannelFormatDesc description{};
  cudaExtent extent{};
  unsigned flags = 0;
};

struct cudaMipmappedArray {
  std::vector<cudaArray_t> levels;
};

namespace gpusim {

// Whether it has been made, even if it has been freed since.
bool is_array(cudaArray_const_t handle);
bool is_array(cudaMipmappedArray_const_t handle);

// Nothing if the arguments are invalid.
std::optional<TexelFormat> texel_format_of(const cudaChannelFormatDesc& description);
std::optional<Copy> copy_from(const cudaMemcpy3DParms& parameters);

}  // namespace gpusim
