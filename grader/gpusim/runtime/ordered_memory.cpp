#include "gpusim/runtime/ordered_memory.hpp"

#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/races.hpp"

namespace gpusim {
namespace {

struct Pools {
  Pools() {
    for (int i = 0; i < 2 * limits::most_devices; ++i) {
      all.push_back({.device = i % limits::most_devices});
    }
    for (int i = 0; i < limits::most_devices; ++i) {
      current.at(i) = &all[i];
    }
  }

  std::deque<Pool> all;  // The default ones, those of graphs, and then the program's own.
  std::array<Pool*, limits::most_devices> current{};
};

Pools& pools() {
  static auto* const only = new Pools;
  return *only;
}

// For the race detector. The speed estimate has a cost of its own for these calls.
void order_in_stream(Region& region, CUstream_st& stream, Use use, const char* note) {
  if (device().recorder == nullptr) {
    const Work work = device().streams.enqueue(
        stream, {.kind = WorkKind::allocation, .site = region.allocated}, 1);
    check_outside_access(region, region.start, region.bytes, use, work.first, stream.clock, note);
  }
}

}  // namespace

Pool& new_pool(int device_number) {
  return pools().all.emplace_back(Pool{.device = device_number});
}

bool is_pool(const Pool* handle) {
  return std::ranges::any_of(
      pools().all, [&](const Pool& pool) { return &pool == handle && !pool.is_destroyed; });
}

Pool& default_pool(int device_number) {
  return pools().all.at(device_number);
}

Pool*& current_pool(int device_number) {
  return pools().current.at(device_number);
}

Pool& graph_pool(int device_number) {
  return pools().all.at(limits::most_devices + device_number);
}

Region* reserve_in(Pool& pool, std::size_t bytes) {
  if (pool.most_bytes != 0 && bytes > pool.most_bytes - pool.used_bytes) {
    return nullptr;
  }
  const int own_device = std::exchange(current_device, pool.device);
  const Site* site = device().sites.on_host();
  Region* region = device().regions.allocate(bytes, 0, Space::global, site);
  current_device = own_device;
  if (region != nullptr) {
    device().regions.release(*region, site);
    region->pool = &pool;
  }
  return region;
}

// It is recorded as a read, so the first write of a stream that has not waited races with it.
Task allocation_task(Region& region) {
  const auto run = [&region](CUstream_st& stream) {
    if (region.freed == nullptr) {
      return fail(cudaErrorInvalidValue);
    }
    observer::on_allocation(region.bytes);
    device().regions.restore(region);
    order_in_stream(region, stream, Use::read, "it is allocated here");
    return cudaSuccess;
  };
  return {TaskKind::allocation, run, &region};
}

Task deallocation_task(Address memory) {
  const auto run = [=](CUstream_st& stream) {
    Region& region = allocation_to_free(memory, false);
    order_in_stream(region, stream, Use::write, "it is freed here");
    if (Recorder* recorder = device().recorder) {
      recorder->on_release(region, true);
    }
    device().regions.release(region, device().sites.on_host());
    return cudaSuccess;
  };
  return {TaskKind::deallocation, run, memory};
}

cudaError_t allocate_in_stream(void** memory, std::size_t bytes, Pool* pool, cudaStream_t handle) {
  const Call guard;
  cudaStream_t stream = device().streams.resolve(handle);
  if (stream == nullptr || memory == nullptr) {
    return fail(stream == nullptr ? cudaErrorInvalidResourceHandle : cudaErrorInvalidValue);
  }
  *memory = nullptr;
  if (bytes == 0) {
    return cudaSuccess;
  }
  if (pool == nullptr) {
    pool = stream->captured.capture ? &graph_pool(stream->device) : current_pool(stream->device);
  }
  Region* region = reserve_in(*pool, bytes);
  if (region == nullptr) {
    return fail(cudaErrorMemoryAllocation);
  }
  *memory = as_pointer(region->start);
  return submit(stream, allocation_task(*region));
}

Finding use_before_allocation(const std::string& memory, Place use, const Site* allocated) {
  return {.fault = Fault::race,
          .message = memory + " is used before its stream-ordered allocation has been waited for",
          .places = {std::move(use), place_with(allocated, "allocated here")},
          .advice =
              "The memory exists only for later work in the stream that allocates it. Make "
              "any other stream wait for that one with an event."};
}

}  // namespace gpusim
