#include "gpusim/cudart/library_call.hpp"

#include "gpusim/runtime/accesses.hpp"
#include "gpusim/runtime/races.hpp"

namespace gpusim {
namespace {

Place place_of_argument(const char* name) {
  return place_with(device().sites.on_host(), std::string("the argument `") + name + "`");
}

Region& region_of_argument(const LibraryArray& array) {
  const Regions& regions = device().regions;
  const std::size_t bytes =
      (((array.columns - 1) * array.leading_dimension) + array.rows) * array.element_bytes;
  reject_variable_as_pointer(array.start);
  Region* region = regions.find(array.start);
  if (region == nullptr && array.start != 0 && !regions.is_in_arena(array.start)) {
    fatal({.fault = Fault::memory,
           .message = std::string("the argument `") + array.name +
                      "` of a library call should be on the device, and is a host pointer",
           .advice = "cuBLAS and cuSOLVER take their arrays, workspaces and `info` in device "
                     "memory. Allocate with cudaMalloc, and copy with cudaMemcpy."});
  }
  if (region == nullptr || !region->holds(array.start, bytes)) {
    report_bad_address(array.start, bytes, place_of_argument(array.name));
  }
  return *region;
}

// The first row of the column that belongs to the array, and the row after the last.
std::pair<std::size_t, std::size_t> rows_of_column(const LibraryArray& array, std::size_t column) {
  const auto row = [&](std::size_t offset) { return std::min(column + offset, array.rows); };
  switch (array.part) {
    case MatrixPart::lower:
      return {row(0), array.rows};
    case MatrixPart::strictly_lower:
      return {row(1), array.rows};
    case MatrixPart::upper:
      return {0, row(1)};
    case MatrixPart::strictly_upper:
      return {0, row(0)};
    default:
      return {0, array.rows};
  }
}

void require_written(const LibraryArray& array, const Region& region, Address start, Address end) {
  for (Address address = start; address < end; address += array.element_bytes) {
    const auto* words = reinterpret_cast<const std::uint32_t*>(as_pointer(address));
    if (words[0] == poison && words[(array.element_bytes / 4) - 1] == poison) {
      fatal({.fault = Fault::memory,
             .message = "a library call reads byte " + std::to_string(address - region.start) +
                        " of " + describe(region) + ", which nothing has written",
             .places = {place_of_argument(array.name)},
             .advice =
                 "Copy the input to the device first. An output is read too unless beta is 0. "
                 "If one call fills a triangle, the next must name the same triangle."});
    }
  }
}

}  // namespace

LibraryCall::LibraryCall(cudaStream_t stream) : stream_(device().streams.resolve(stream)) {
  if (stream_ == nullptr) {
    fatal({.fault = Fault::crash,
           .message = "a library call uses a handle whose stream has been destroyed",
           .advice = "Give the handle another stream before you destroy this one."});
  }
  if (stream_->captured.capture != nullptr) {
    unsupported("calls of cuBLAS or cuSOLVER in a stream that is being captured");
  }
  unit_ =
      device()
          .streams
          .enqueue(*stream_, {.kind = WorkKind::library_call, .site = device().sites.on_host()}, 1)
          .first;
}

void LibraryCall::check(const LibraryArray& array, Use use, bool needs_values) const {
  if (array.rows == 0 || array.columns == 0) {
    return;
  }
  Region& region = region_of_argument(array);
  const bool is_dense = array.part == MatrixPart::whole && array.leading_dimension == array.rows;
  for (std::size_t column = 0; column < (is_dense ? 1 : array.columns); ++column) {
    const auto [first, end] = rows_of_column(array, column);
    const Address start =
        array.start + (((column * array.leading_dimension) + first) * array.element_bytes);
    const std::size_t bytes = (end - first) * (is_dense ? array.columns : 1) * array.element_bytes;
    check_outside_access(region, start, bytes, use, unit_, stream_->clock);
    if (needs_values) {
      require_written(array, region, start, start + bytes);
    }
  }
}

void LibraryCall::reads(const LibraryArray& array) const {
  check(array, Use::read, true);
}

void LibraryCall::copies(const LibraryArray& array) const {
  check(array, Use::read, false);
}

void LibraryCall::writes(const LibraryArray& array) const {
  check(array, Use::write, false);
}

void LibraryCall::updates(const LibraryArray& array, bool reads_it) const {
  if (reads_it) {
    reads(array);
  }
  writes(array);
}

void LibraryCall::uses_on_host(const char* name, const void* scalar, std::size_t bytes,
                               Use use) const {
  const Region* region = device().regions.find(address_of(scalar));
  if (region != nullptr && !region->is_open_to_host()) {
    fatal({.fault = Fault::memory,
           .message = std::string("the argument `") + name +
                      "` of a library call should be on the host, and is a device pointer",
           .advice = "Pass the address of a variable of the host, or first call "
                     "cublasSetPointerMode with CUBLAS_POINTER_MODE_DEVICE."});
  }
  if (scalar == nullptr) {
    report_bad_address(0, bytes, place_of_argument(name));
  }
  check_host_access(address_of(scalar), bytes, use);
}

void LibraryCall::wait_on_host() const {
  device().streams.wait_on_host(stream_->clock);
}

}  // namespace gpusim
