// The calls for pools of stream-ordered memory, and for that of graphs.
#include "gpusim/cudart/cudart.hpp"
#include "gpusim/runtime/ordered_memory.hpp"

namespace gpusim {
namespace {

template <typename Action>
cudaError_t with_pool(cudaMemPool_t pool, Action action) {
  const Call guard;
  return is_pool(pool) ? action() : fail(cudaErrorInvalidValue);
}

bool names_a_device(const cudaMemLocation& location) {
  return location.type == cudaMemLocationTypeDevice && location.id >= 0 &&
         location.id < device().count;
}

cudaError_t give_pool_total(void* value, const Pool& pool, bool is_peak, bool is_reserved) {
  const std::size_t current = is_reserved ? pool.reserved_bytes : pool.used_bytes;
  return give(static_cast<std::uint64_t*>(value), is_peak ? pool.peak_bytes : current);
}

cudaError_t trim_pool(Pool& pool, std::size_t kept_bytes) {
  pool.reserved_bytes = std::clamp(kept_bytes, pool.used_bytes, pool.reserved_bytes);
  return cudaSuccess;
}

}  // namespace
}  // namespace gpusim

extern "C" {

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* memPool, int device) {
  return gpusim::with_device(device,
                             [&] { return gpusim::give(memPool, &gpusim::default_pool(device)); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* memPool, int device) {
  return gpusim::with_device(device,
                             [&] { return gpusim::give(memPool, gpusim::current_pool(device)); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t memPool) {
  return gpusim::with_pool(memPool, [&] {
    return memPool->device == device ? gpusim::give(&gpusim::current_pool(device), memPool)
                                     : gpusim::fail(cudaErrorInvalidValue);
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* memPool, const cudaMemPoolProps* poolProps) {
  const gpusim::Call guard;
  if (poolProps->location.type > cudaMemLocationTypeDevice ||
      poolProps->allocType > cudaMemAllocationTypePinned) {
    gpusim::unsupported("pools of host or managed memory");
  }
  if (!gpusim::names_a_device(poolProps->location)) {
    return gpusim::fail(cudaErrorInvalidValue);
  }
  *memPool = &gpusim::new_pool(poolProps->location.id);
#if CUDART_VERSION >= 12020
  (*memPool)->most_bytes = poolProps->maxSize;
#endif
  return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool) {
  return gpusim::with_pool(memPool, [&] {
    cudaMemPool_t standard = &gpusim::default_pool(memPool->device);
    if (memPool == standard) {
      return gpusim::fail(cudaErrorInvalidValue);
    }
    memPool->is_destroyed = true;
    cudaMemPool_t& current = gpusim::current_pool(memPool->device);
    current = current == memPool ? standard : current;
    return cudaSuccess;
  });
}

cudaError_t cudaMallocFromPoolAsync(void** ptr, std::size_t size, cudaMemPool_t memPool,
                                    cudaStream_t stream) {
  return gpusim::with_pool(memPool,
                           [&] { return gpusim::allocate_in_stream(ptr, size, memPool, stream); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t memPool, std::size_t minBytesToKeep) {
  return gpusim::with_pool(memPool, [&] { return gpusim::trim_pool(*memPool, minBytesToKeep); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
  return gpusim::with_pool(memPool, [&] {
    if (attr == cudaMemPoolAttrReservedMemHigh || attr == cudaMemPoolAttrUsedMemHigh) {
      return gpusim::give(&memPool->peak_bytes, memPool->used_bytes);
    }
    if (attr > cudaMemPoolAttrReleaseThreshold) {
      return gpusim::fail(cudaErrorInvalidValue);
    }
    memPool->settings[attr] = attr == cudaMemPoolAttrReleaseThreshold
                                  ? *static_cast<std::uint64_t*>(value)
                                  : *static_cast<int*>(value);
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, cudaMemPoolAttr attr, void* value) {
  return gpusim::with_pool(memPool, [&] {
    if (attr < cudaMemPoolAttrReleaseThreshold) {
      return gpusim::give(static_cast<int*>(value),
                          memPool->settings.try_emplace(attr, 1).first->second);
    }
    if (attr == cudaMemPoolAttrReleaseThreshold) {
      return gpusim::give(static_cast<std::uint64_t*>(value), memPool->settings[attr]);
    }
    return gpusim::give_pool_total(
        value, *memPool,
        attr == cudaMemPoolAttrReservedMemHigh || attr == cudaMemPoolAttrUsedMemHigh,
        attr == cudaMemPoolAttrReservedMemCurrent);
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t memPool, const cudaMemAccessDesc* descList,
                                 std::size_t count) {
  return gpusim::with_pool(memPool, [&] {
    for (const auto& [location, flags] : std::span(descList, count)) {
      if (!gpusim::names_a_device(location)) {
        return gpusim::fail(cudaErrorInvalidDevice);
      }
      memPool->is_open_to.at(location.id) = flags != cudaMemAccessFlagsProtNone;
    }
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t memPool,
                                 cudaMemLocation* location) {
  return gpusim::with_pool(memPool, [&] {
    const bool is_open = gpusim::names_a_device(*location) &&
                         (location->id == memPool->device || memPool->is_open_to.at(location->id));
    return gpusim::give(flags,
                        is_open ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone);
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return gpusim::with_device(device,
                             [&] { return gpusim::trim_pool(gpusim::graph_pool(device), 0); });
}

// Memory counts as used by graphs until it is trimmed.
cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attr,
                                           void* value) {
  return gpusim::with_device(device, [&] {
    return gpusim::give_pool_total(
        value, gpusim::graph_pool(device),
        attr == cudaGraphMemAttrUsedMemHigh || attr == cudaGraphMemAttrReservedMemHigh, true);
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType /*attr*/,
                                           void* /*value*/) {
  return gpusim::with_device(device, [&] {
    gpusim::Pool& pool = gpusim::graph_pool(device);
    return gpusim::give(&pool.peak_bytes, pool.used_bytes);
  });
}

}  // extern "C"
