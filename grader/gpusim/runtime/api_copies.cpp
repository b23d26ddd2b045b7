// The runtime's calls that copy and set memory.
#include <cstring>

#include "gpusim/api.hpp"
#include "gpusim/runtime/accesses.hpp"
#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/races.hpp"

namespace gpusim {
namespace {

enum class Side : std::uint8_t { host, device, either };

// One end of a copy: `rows` of `width` bytes, `pitch` apart.
struct End {
  Address address = 0;
  std::size_t pitch = 0;
  Side side = Side::either;
  Use use = Use::read;
  Region* region = nullptr;  // Null for the host's ordinary memory.

  bool is_on_device() const { return region != nullptr && region->space != Space::pinned; }
};

void locate(End& end, std::size_t bytes) {
  const Regions& regions = device().regions;
  const std::string role = end.use == Use::read ? "source" : "destination";
  end.region = regions.find(end.address);
  if (end.region != nullptr ? !end.region->holds(end.address, bytes)
                            : regions.is_in_arena(end.address) || end.address == 0) {
    report_bad_address(end.address, bytes, place_with(device().sites.on_host(), "the " + role));
  }
  const bool host_can_use = end.region == nullptr || end.region->is_open_to_host();
  if (end.side == Side::host ? !host_can_use : end.side == Side::device && end.region == nullptr) {
    fatal({.fault = Fault::memory,
           .message = "the " + role + " should be " +
                      (end.side == Side::host ? "on the host, and is a device pointer"
                                              : "on the device, and is a host pointer"),
           .advice = "The destination comes first and the source second, and the direction must "
                     "match them. Pass the device pointer itself, not its address."});
  }
}

// What is sure when the call returns, by "API synchronization behavior" in CUDA's reference.
enum class Promise : std::uint8_t { nothing, earlier_work_done, done };

Promise promise_of(const End& source, const End& destination, bool is_asynchronous) {
  const auto is_on_host = [](const End& end) {
    return end.region == nullptr || end.region->is_open_to_host();
  };
  if (is_asynchronous) {
    const bool is_within_host = !source.is_on_device() && !destination.is_on_device() &&
                                (source.region == nullptr || destination.region == nullptr);
    return is_within_host ? Promise::done : Promise::nothing;
  }
  // Pageable memory is copied to a staging buffer, from which it may still be on its way.
  if (source.region == nullptr && !is_on_host(destination)) {
    return Promise::earlier_work_done;
  }
  return is_on_host(source) || is_on_host(destination) ? Promise::done : Promise::nothing;
}

// Checks and records the ends, and then waits if CUDA would.
cudaError_t enqueue(std::initializer_list<End*> ends, std::size_t width, std::size_t rows,
                    cudaStream_t handle, bool is_asynchronous) {
  Streams& streams = device().streams;
  cudaStream_t stream = streams.resolve(handle);
  if (stream == nullptr) {
    return fail(cudaErrorInvalidResourceHandle);
  }
  if (width == 0 || rows == 0) {
    return cudaSuccess;
  }
  const Clock before = streams.catch_up(*stream);
  const Work work = streams.enqueue(*stream, {}, 1);
  for (End* end : ends) {
    if (end->pitch < width) {
      return fail(cudaErrorInvalidPitchValue);
    }
    locate(*end, (end->pitch * (rows - 1)) + width);
    for (std::size_t row = 0; row < rows && end->region != nullptr; ++row) {
      check_outside_access(*end->region, end->address + (row * end->pitch), width, end->use,
                           work.first, stream->clock);
    }
  }
  const End& source = **ends.begin();
  const End& destination = **std::rbegin(ends);
  if (source.is_on_device() != destination.is_on_device()) {
    streams.use_link(*stream, destination.is_on_device(), width * rows);
  }
  if (Recorder* recorder = device().recorder) {
    recorder->on_copy(source.region, destination.region, width * rows, ends.size() == 1);
  }
  const Promise promise = promise_of(source, destination, is_asynchronous);
  if (promise != Promise::nothing) {
    streams.wait_on_host(promise == Promise::done ? stream->clock : before);
  } else if (destination.region == nullptr) {
    device().unawaited_writes.add(destination.address,
                                  destination.pitch == width ? width * rows : width, work.first,
                                  nullptr);
  }
  return cudaSuccess;
}

cudaError_t copy_rows(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                      std::size_t width, std::size_t rows, cudaMemcpyKind kind, cudaStream_t stream,
                      bool is_asynchronous) {
  const Call guard;
  if (static_cast<unsigned>(kind) > cudaMemcpyDefault) {
    return fail(cudaErrorInvalidMemcpyDirection);
  }
  const auto side = [&](bool is_device) {
    return kind == cudaMemcpyDefault ? Side::either : static_cast<Side>(is_device);
  };
  End source{address_of(from), from_pitch, side(kind >= cudaMemcpyDeviceToHost), Use::read};
  End destination{address_of(to), to_pitch,
                  side(kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice),
                  Use::write};
  const cudaError_t error = enqueue({&source, &destination}, width, rows, stream, is_asynchronous);
  if (error != cudaSuccess || width == 0) {
    return error;
  }
  for (std::size_t row = 0; row < rows; ++row) {
    std::memmove(as_pointer(destination.address + (row * to_pitch)),
                 as_pointer(source.address + (row * from_pitch)), width);
  }
  if (destination.is_on_device()) {
    observer::on_transfer(source.is_on_device() ? Direction::within_device : Direction::to_device,
                          width * rows);
  } else if (source.is_on_device()) {
    observer::on_transfer(Direction::to_host, width * rows);
  }
  return cudaSuccess;
}

cudaError_t set_bytes(void* memory, int value, std::size_t bytes, cudaStream_t stream,
                      bool is_asynchronous) {
  const Call guard;
  End destination{address_of(memory), bytes, Side::device, Use::write};
  const cudaError_t error = enqueue({&destination}, bytes, 1, stream, is_asynchronous);
  if (error == cudaSuccess && bytes > 0) {
    std::memset(memory, value, bytes);
  }
  return error;
}

template <typename T>
T* as_given(T* pointer) {
  const Call guard;
  reject_variable_as_pointer(address_of(pointer));
  return pointer;
}

char* variable_named(const void* symbol) {
  const Call guard;
  const Region* region = device().regions.find(address_of(symbol));
  if (region != nullptr && region->start == address_of(symbol) && !region->name.empty()) {
    return as_pointer(region->on_device ? region->on_device(current_device).start : region->start);
  }
  fatal({.fault = Fault::memory,
         .message = "the symbol is not a __device__ or __constant__ variable",
         .advice = "Pass the variable itself: not its address, and not its name in quotes."});
}

}  // namespace

std::uint64_t copy_time() {
  return device().streams.copy_time();
}

}  // namespace gpusim

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t width, std::size_t height, cudaMemcpyKind kind) {
  return gpusim::copy_rows(gpusim::as_given(to), to_pitch, gpusim::as_given(from), from_pitch,
                           width, height, kind, nullptr, false);
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  return gpusim::copy_rows(gpusim::as_given(to), to_pitch, gpusim::as_given(from), from_pitch,
                           width, height, kind, stream, true);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t bytes,
                               std::size_t offset, cudaMemcpyKind kind) {
  return gpusim::copy_rows(gpusim::variable_named(symbol) + offset, bytes, from, bytes, bytes, 1,
                           kind, nullptr, false);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t bytes,
                                    std::size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return gpusim::copy_rows(gpusim::variable_named(symbol) + offset, bytes, from, bytes, bytes, 1,
                           kind, stream, true);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t bytes,
                                 std::size_t offset, cudaMemcpyKind kind) {
  return gpusim::copy_rows(to, bytes, gpusim::variable_named(symbol) + offset, bytes, bytes, 1,
                           kind, nullptr, false);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t bytes,
                                      std::size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return gpusim::copy_rows(to, bytes, gpusim::variable_named(symbol) + offset, bytes, bytes, 1,
                           kind, stream, true);
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  const gpusim::Call guard;
  *address = gpusim::variable_named(symbol);
  gpusim::device().regions.find(gpusim::address_of(*address))->host_has_address = true;
  return cudaSuccess;
}

cudaError_t cudaMemset(void* memory, int value, std::size_t bytes) {
  return gpusim::set_bytes(gpusim::as_given(memory), value, bytes, nullptr, false);
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream) {
  return gpusim::set_bytes(gpusim::as_given(memory), value, bytes, stream, true);
}
