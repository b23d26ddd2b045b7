// The calls that create, describe and destroy texture and surface objects.
#include "gpusim/cudart/arrays.hpp"

namespace gpusim {
namespace {

using ObjectDescription = std::pair<cudaResourceDesc, cudaTextureDesc>;

std::map<std::uint64_t, ObjectDescription>& object_descriptions() {
  static auto* const all = new std::map<std::uint64_t, ObjectDescription>;
  return *all;
}

cudaError_t bind_arrays(Texture& texture, const std::vector<cudaArray_t>& levels) {
  for (cudaArray_t level : levels) {
    if (!is_array(level)) {
      return cudaErrorInvalidResourceHandle;
    }
    texture.format = level->format;
    texture.levels.push_back(level->image);
  }
  return cudaSuccess;
}

cudaError_t bind_memory(Texture& texture, const void* memory, const cudaChannelFormatDesc& channels,
                        std::size_t pitch, std::optional<std::size_t> width, std::size_t height) {
  const std::optional<TexelFormat> format = texel_format_of(channels);
  if (!format) {
    return cudaErrorInvalidChannelDescriptor;
  }
  const std::size_t texels = width.value_or(pitch / format->bytes());
  if (device().regions.find(address_of(memory)) == nullptr || address_of(memory) % 512 != 0 ||
      texels * height == 0 || texels * format->bytes() > pitch || (width && pitch % 32 != 0)) {
    return cudaErrorInvalidValue;
  }
  texture.format = *format;
  texture.levels = {{address_of(memory),
                     {static_cast<std::int64_t>(texels), static_cast<std::int64_t>(height), 1},
                     pitch}};
  return cudaSuccess;
}

cudaError_t bind_resource(Texture& texture, const cudaResourceDesc& resource) {
  switch (resource.resType) {
    case cudaResourceTypeArray:
      return bind_arrays(texture, {resource.res.array.array});
    case cudaResourceTypeMipmappedArray:
      return is_array(resource.res.mipmap.mipmap)
                 ? bind_arrays(texture, resource.res.mipmap.mipmap->levels)
                 : cudaErrorInvalidResourceHandle;
    case cudaResourceTypeLinear: {
      const auto& [memory, channels, bytes] = resource.res.linear;
      return bind_memory(texture, memory, channels, bytes, std::nullopt, 1);
    }
    case cudaResourceTypePitch2D: {
      const auto& [memory, channels, width, height, pitch] = resource.res.pitch2D;
      return bind_memory(texture, memory, channels, pitch, width, height);
    }
    default:
      return cudaErrorInvalidValue;
  }
}

// Linear memory ignores the modes of addressing and filtering, and gives 0 outside its range.
cudaError_t set_sampling(Texture& texture, const cudaTextureDesc& sampling, bool is_linear) {
  const bool is_real = texture.format.kind == TexelFormat::Kind::real;
  texture.reads_normalised = sampling.readMode == cudaReadModeNormalizedFloat && !is_real;
  texture.is_srgb = sampling.sRGB != 0;
  if (texture.reads_normalised && texture.format.channel_bytes == 4) {
    return cudaErrorInvalidNormSetting;
  }
  if (is_linear) {
    texture.address_modes.fill(AddressMode::border);
    return cudaSuccess;
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    texture.address_modes.at(axis) = static_cast<AddressMode>(sampling.addressMode[axis]);
  }
  texture.border = std::bit_cast<std::array<std::uint32_t, 4>>(sampling.borderColor);
  texture.has_normalised_coordinates = sampling.normalizedCoords != 0;
  texture.filters = sampling.filterMode == cudaFilterModeLinear;
  texture.filters_levels = sampling.mipmapFilterMode == cudaFilterModeLinear;
  texture.level_bias = sampling.mipmapLevelBias;
  texture.least_level = sampling.minMipmapLevelClamp;
  texture.greatest_level = sampling.maxMipmapLevelClamp;
  if (sampling.seamlessCubemap != 0 && texture.filters) {
    unsupported("seamless filtering of cubemaps");
  }
  return texture.filters && !is_real && !texture.reads_normalised ? cudaErrorInvalidFilterSetting
                                                                  : cudaSuccess;
}

// A surface has no sampling.
cudaError_t create_object(unsigned long long* handle, const cudaResourceDesc& resource,
                          const cudaTextureDesc* sampling) {
  const Call guard;
  Texture texture{.is_surface = sampling == nullptr};
  cudaError_t error = bind_resource(texture, resource);
  if (error == cudaSuccess && sampling != nullptr) {
    error = set_sampling(texture, *sampling, resource.resType == cudaResourceTypeLinear);
  }
  if (error != cudaSuccess) {
    return fail(error);
  }
  *handle = add_texture(std::move(texture));
  object_descriptions()[*handle] = {resource, sampling != nullptr ? *sampling : cudaTextureDesc()};
  return cudaSuccess;
}

cudaError_t destroy_object(std::uint64_t handle) {
  const Call guard;
  if (object_descriptions().erase(handle) == 0) {
    return handle == 0 ? cudaSuccess : fail(cudaErrorInvalidValue);
  }
  texture_named(handle)->destroyed = device().sites.on_host();
  return cudaSuccess;
}

cudaError_t describe_object(std::uint64_t handle, cudaResourceDesc* resource,
                            cudaTextureDesc* sampling) {
  const Call guard;
  const auto found = object_descriptions().find(handle);
  if (found == object_descriptions().end()) {
    return fail(cudaErrorInvalidValue);
  }
  give(resource, found->second.first);
  return give(sampling, found->second.second);
}

}  // namespace
}  // namespace gpusim

extern "C" {

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* pTexObject,
                                    const cudaResourceDesc* pResDesc,
                                    const cudaTextureDesc* pTexDesc,
                                    const cudaResourceViewDesc* pResViewDesc) {
  if (pResViewDesc != nullptr) {
    gpusim::unsupported("resource views of textures");
  }
  return pResDesc == nullptr || pTexDesc == nullptr
             ? gpusim::fail(cudaErrorInvalidValue)
             : gpusim::create_object(pTexObject, *pResDesc, pTexDesc);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* pSurfObject,
                                    const cudaResourceDesc* pResDesc) {
  return pResDesc == nullptr || pResDesc->resType != cudaResourceTypeArray
             ? gpusim::fail(cudaErrorInvalidValue)
             : gpusim::create_object(pSurfObject, *pResDesc, nullptr);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texObject) {
  return gpusim::destroy_object(texObject);
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surfObject) {
  return gpusim::destroy_object(surfObject);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* pResDesc,
                                             cudaTextureObject_t texObject) {
  return gpusim::describe_object(texObject, pResDesc, nullptr);
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* pTexDesc,
                                            cudaTextureObject_t texObject) {
  return gpusim::describe_object(texObject, nullptr, pTexDesc);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* pResDesc,
                                             cudaSurfaceObject_t surfObject) {
  return gpusim::describe_object(surfObject, pResDesc, nullptr);
}

}  // extern "C"
