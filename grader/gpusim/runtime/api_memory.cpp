// The runtime's calls that allocate, free and describe memory.
#include "gpusim/api.hpp"
#include "gpusim/runtime/device.hpp"

namespace gpusim {
namespace {

cudaError_t allocate(void** memory, std::size_t bytes, Space space) {
  const Call guard;
  if (memory == nullptr) {
    return fail(cudaErrorInvalidValue);
  }
  observer::on_allocation(bytes);
  const Region* region =
      bytes == 0 ? nullptr : device().regions.allocate(bytes, 0, space, device().sites.on_host());
  *memory = region == nullptr ? nullptr : as_pointer(region->start);
  return region == nullptr && bytes > 0 ? fail(cudaErrorMemoryAllocation) : cudaSuccess;
}

cudaError_t deallocate(void* memory, bool as_pinned, bool is_to_pool = false) {
  const Call guard;
  if (memory == nullptr) {
    return cudaSuccess;
  }
  const Site* site = device().sites.on_host();
  const auto entry = device().regions.all().find(address_of(memory));
  Region* region = entry == device().regions.all().end() ? nullptr : entry->second.get();
  if (region == nullptr || !region->is_allocation ||
      (region->space == Space::pinned) != as_pinned) {
    fatal({.fault = Fault::memory,
           .message = as_pinned ? "cudaFreeHost gets a pointer that cudaMallocHost did not return"
                                : "cudaFree gets a pointer that cudaMalloc did not return",
           .advice = "Pair cudaMalloc with cudaFree, cudaMallocHost with cudaFreeHost, and malloc "
                     "with free."});
  }
  if (region->freed != nullptr) {
    fatal({.fault = Fault::memory,
           .message = describe(*region) + " is freed twice",
           .places = {place_with(site, "freed again"), place_with(region->freed, "freed here")}});
  }
  if (Recorder* recorder = device().recorder) {
    recorder->on_release(*region, is_to_pool);
  }
  device().regions.release(*region, site);
  return cudaSuccess;
}

}  // namespace

void* allocate_at_offset(std::size_t bytes, std::size_t offset) {
  const Call guard;
  const Region* region = device().regions.allocate(bytes, offset, Space::global, nullptr);
  return region == nullptr ? nullptr : as_pointer(region->start);
}

}  // namespace gpusim

using gpusim::device;
using gpusim::Space;

cudaError_t cudaMalloc(void** memory, std::size_t bytes) {
  return gpusim::allocate(memory, bytes, Space::global);
}

cudaError_t cudaMallocAsync(void** memory, std::size_t bytes, cudaStream_t /*stream*/) {
  return gpusim::allocate(memory, bytes, Space::global);
}

cudaError_t cudaMallocPitch(void** memory, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
  *pitch = (width + 511) / 512 * 512;
  return gpusim::allocate(memory, *pitch * height, Space::global);
}

cudaError_t cudaMallocManaged(void** memory, std::size_t bytes, unsigned /*flags*/) {
  return gpusim::allocate(memory, bytes, Space::managed);
}

cudaError_t cudaMallocHost(void** memory, std::size_t bytes) {
  return gpusim::allocate(memory, bytes, Space::pinned);
}

cudaError_t cudaHostAlloc(void** memory, std::size_t bytes, unsigned /*flags*/) {
  return gpusim::allocate(memory, bytes, Space::pinned);
}

cudaError_t cudaHostRegister(void* memory, std::size_t bytes, unsigned /*flags*/) {
  const gpusim::Call guard;
  device().regions.adopt(gpusim::address_of(memory), bytes, Space::pinned, "");
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void* memory) {
  const gpusim::Call guard;
  const gpusim::Region* region = device().regions.find(gpusim::address_of(memory));
  if (region == nullptr || region->is_allocation || region->space != Space::pinned) {
    return gpusim::fail(cudaErrorInvalidValue);
  }
  device().regions.forget(region->start);
  return cudaDeviceSynchronize();
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  *on_device = on_host;
  return cudaSuccess;
}

cudaError_t cudaFree(void* memory) {
  if (memory != nullptr) {
    cudaDeviceSynchronize();
  }
  return gpusim::deallocate(memory, false);
}

cudaError_t cudaFreeAsync(void* memory, cudaStream_t /*stream*/) {
  return gpusim::deallocate(memory, false, true);
}

cudaError_t cudaFreeHost(void* memory) {
  cudaDeviceSynchronize();
  return gpusim::deallocate(memory, true);
}

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
  const gpusim::Call guard;
  *total = gpusim::limits::global_bytes;
  *available = *total - device().regions.bytes_in_use(gpusim::current_device);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  const gpusim::Call guard;
  const gpusim::Region* region = device().regions.find(gpusim::address_of(pointer));
  void* same = const_cast<void*>(pointer);
  if (region == nullptr || region->freed != nullptr) {
    *attributes = {cudaMemoryTypeUnregistered, -2, nullptr, same};
  } else if (region->is_open_to_host()) {
    *attributes = {region->space == Space::managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost,
                   region->device, same, same};
  } else {
    *attributes = {cudaMemoryTypeDevice, region->device, same, nullptr};
  }
  return cudaSuccess;
}

cudaError_t cudaDeviceReset() {
  const gpusim::Call guard;
  for (const auto& [start, region] : device().regions.all()) {
    if (region->is_allocation && region->freed == nullptr &&
        region->device == gpusim::current_device) {
      device().regions.release(*region, device().sites.on_host());
    }
  }
  return cudaDeviceSynchronize();
}
