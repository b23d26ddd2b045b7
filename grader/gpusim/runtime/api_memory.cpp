// The runtime's calls that allocate, free and describe memory.
#include "gpusim/api.hpp"
#include "gpusim/runtime/capture.hpp"
#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/ordered_memory.hpp"

namespace gpusim {
namespace {

cudaError_t allocate(void** memory, std::size_t bytes, Space space) {
  const Call guard;
  if (memory == nullptr) {
    return fail(cudaErrorInvalidValue);
  }
  if (const cudaError_t error = refuse_unsafe_call(); error != cudaSuccess) {
    return error;
  }
  observer::on_allocation(bytes);
  const Region* region =
      bytes == 0 ? nullptr : device().regions.allocate(bytes, 0, space, device().sites.on_host());
  *memory = region == nullptr ? nullptr : as_pointer(region->start);
  return region == nullptr && bytes > 0 ? fail(cudaErrorMemoryAllocation) : cudaSuccess;
}

cudaError_t deallocate(void* memory, bool as_pinned) {
  const Call guard;
  if (memory == nullptr) {
    return cudaSuccess;
  }
  if (const cudaError_t error = refuse_unsafe_call(); error != cudaSuccess) {
    return error;
  }
  Region& region = allocation_to_free(address_of(memory), as_pinned);
  device().streams.wait_for_device(current_device);
  device().streams.wait_for_device(region.device);
  if (Recorder* recorder = device().recorder) {
    recorder->on_release(region, false);
  }
  device().regions.release(region, device().sites.on_host());
  return cudaSuccess;
}

}  // namespace

Region& allocation_to_free(Address memory, bool as_pinned) {
  const auto entry = device().regions.all().find(memory);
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
           .places = {place_with(device().sites.on_host(), "freed again"),
                      place_with(region->freed, "freed here")}});
  }
  return *region;
}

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

cudaError_t cudaMallocAsync(void** memory, std::size_t bytes, cudaStream_t stream) {
  return gpusim::allocate_in_stream(memory, bytes, nullptr, stream);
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
  if (memory == nullptr || bytes == 0) {
    return gpusim::fail(cudaErrorInvalidValue);
  }
  if (const gpusim::Region* known = device().regions.find(gpusim::address_of(memory))) {
    return gpusim::fail(known->is_allocation ? cudaErrorInvalidValue
                                             : cudaErrorHostMemoryAlreadyRegistered);
  }
  device().regions.adopt(gpusim::address_of(memory), bytes, Space::pinned, "");
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void* memory) {
  const gpusim::Call guard;
  const gpusim::Region* region = device().regions.find(gpusim::address_of(memory));
  if (region == nullptr || region->is_allocation || region->space != Space::pinned) {
    return gpusim::fail(region == nullptr ? cudaErrorHostMemoryNotRegistered
                                          : cudaErrorInvalidValue);
  }
  device().regions.forget(region->start);
  return cudaDeviceSynchronize();
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  const gpusim::Call guard;
  const gpusim::Region* region = device().regions.find(gpusim::address_of(on_host));
  const bool is_mapped = region != nullptr && region->is_open_to_host();
  *on_device = is_mapped ? on_host : nullptr;
  return is_mapped ? cudaSuccess : gpusim::fail(cudaErrorInvalidValue);
}

cudaError_t cudaFree(void* memory) {
  return gpusim::deallocate(memory, false);
}

cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
  return memory == nullptr
             ? cudaSuccess
             : gpusim::submit(stream, gpusim::deallocation_task(gpusim::address_of(memory)));
}

cudaError_t cudaFreeHost(void* memory) {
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
  device().has_peer_access.at(gpusim::current_device) = {};
  return cudaDeviceSynchronize();
}
