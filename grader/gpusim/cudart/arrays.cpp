#include "gpusim/cudart/arrays.hpp"

namespace gpusim {
namespace {

// They last as long as the program, so that a use after a free can be explained.
template <typename T>
std::deque<T>& all_arrays() {
  static auto* const all = new std::deque<T>;
  return *all;
}

template <typename T>
bool is_among_arrays(const T* handle) {
  return std::ranges::any_of(all_arrays<T>(), [&](const T& one) { return &one == handle; });
}

bool is_valid_array_shape(cudaExtent extent, unsigned flags) {
  const bool is_layered = (flags & cudaArrayLayered) != 0;
  if (extent.width == 0 || extent.width > 131072 || std::max(extent.height, extent.depth) > 65536) {
    return false;
  }
  if ((flags & cudaArrayCubemap) != 0) {
    return extent.width == extent.height &&
           (extent.depth == 6 || (is_layered && extent.depth != 0 && extent.depth % 6 == 0));
  }
  return is_layered ? extent.depth != 0 : extent.height != 0 || extent.depth == 0;
}

}  // namespace

bool is_array(cudaArray_const_t handle) {
  return is_among_arrays(handle);
}

bool is_array(cudaMipmappedArray_const_t handle) {
  return is_among_arrays(handle);
}

std::optional<TexelFormat> texel_format_of(const cudaChannelFormatDesc& description) {
  const auto& [x, y, z, w, kind] = description;
  if (kind > cudaChannelFormatKindNone) {
    unsupported("compressed, planar and normalised channel formats");
  }
  const bool has_valid_bits = x == 32 || x == 16 || (x == 8 && kind != cudaChannelFormatKindFloat);
  const bool has_valid_channels = z == w && (z == 0 ? y == 0 || y == x : y == x && z == x);
  if (kind == cudaChannelFormatKindNone || !has_valid_bits || !has_valid_channels) {
    return std::nullopt;
  }
  return TexelFormat{static_cast<TexelFormat::Kind>(kind), static_cast<unsigned>(x / 8),
                     static_cast<unsigned>((x + y + z + w) / x)};
}

}  // namespace gpusim

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f) {
  return {x, y, z, w, f};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* desc,
                              cudaExtent extent, unsigned flags) {
  const gpusim::Call guard;
  const std::optional<gpusim::TexelFormat> format = gpusim::texel_format_of(*desc);
  if (!format || !gpusim::is_valid_array_shape(extent, flags)) {
    return gpusim::fail(format ? cudaErrorInvalidValue : cudaErrorInvalidChannelDescriptor);
  }
  const auto count = [](std::size_t size) { return std::max<std::int64_t>(size, 1); };
  gpusim::Image image{.size = {count(extent.width), count(extent.height), count(extent.depth)},
                      .pitch = extent.width * format->bytes()};
  void* memory = nullptr;
  const cudaError_t error = cudaMalloc(&memory, image.pitch * image.size[1] * image.size[2]);
  if (error == cudaSuccess) {
    image.start = gpusim::address_of(memory);
    gpusim::device().regions.find(image.start)->is_cuda_array = true;
    *array = &gpusim::all_arrays<cudaArray>().emplace_back(
        cudaArray{image, *format, *desc, extent, flags});
  }
  return error;
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* desc,
                            std::size_t width, std::size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, desc, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  const gpusim::Call guard;
  if (array != nullptr && !gpusim::is_array(array)) {
    return gpusim::fail(cudaErrorInvalidResourceHandle);
  }
  return array == nullptr ? cudaSuccess : cudaFree(gpusim::as_pointer(array->image.start));
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* desc, cudaExtent* extent, unsigned* flags,
                             cudaArray_t array) {
  const gpusim::Call guard;
  if (!gpusim::is_array(array)) {
    return gpusim::fail(cudaErrorInvalidResourceHandle);
  }
  gpusim::give(desc, array->description);
  gpusim::give(extent, array->extent);
  gpusim::give(flags, array->flags);
  return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* desc, cudaArray_const_t array) {
  return cudaArrayGetInfo(desc, nullptr, nullptr, const_cast<cudaArray_t>(array));
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmappedArray,
                                     const cudaChannelFormatDesc* desc, cudaExtent extent,
                                     unsigned numLevels, unsigned flags) {
  const gpusim::Call guard;
  const bool is_volume = (flags & (cudaArrayLayered | cudaArrayCubemap)) == 0;
  const std::size_t longest = std::max({extent.width, extent.height, is_volume ? extent.depth : 1});
  const unsigned count = std::max(1U, std::min<unsigned>(numLevels, std::bit_width(longest)));
  const auto halved = [](std::size_t size) { return size > 1 ? size / 2 : size; };
  cudaMipmappedArray made{std::vector<cudaArray_t>(count)};
  for (cudaArray_t& level : made.levels) {
    if (const cudaError_t error = cudaMalloc3DArray(&level, desc, extent, flags);
        error != cudaSuccess) {
      std::ranges::for_each(made.levels, cudaFreeArray);
      return error;
    }
    extent = {halved(extent.width), halved(extent.height),
              is_volume ? halved(extent.depth) : extent.depth};
  }
  *mipmappedArray = &gpusim::all_arrays<cudaMipmappedArray>().emplace_back(std::move(made));
  return cudaSuccess;
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* levelArray,
                                       cudaMipmappedArray_const_t mipmappedArray, unsigned level) {
  const gpusim::Call guard;
  if (!gpusim::is_array(mipmappedArray) || level >= mipmappedArray->levels.size()) {
    return gpusim::fail(cudaErrorInvalidValue);
  }
  *levelArray = mipmappedArray->levels[level];
  return cudaSuccess;
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmappedArray) {
  const gpusim::Call guard;
  if (!gpusim::is_array(mipmappedArray)) {
    return mipmappedArray == nullptr ? cudaSuccess : gpusim::fail(cudaErrorInvalidValue);
  }
  std::ranges::for_each(mipmappedArray->levels, cudaFreeArray);
  return cudaSuccess;
}

}  // extern "C"
