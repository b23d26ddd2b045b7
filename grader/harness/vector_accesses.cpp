// Tells the sanitizer which bytes a masked or indexed vector instruction uses. The calls come from
// the macros of toolchain/intrinsics.cpp. Bit i of `active` stands for lane i.
#include <bit>
#include <cstddef>
#include <cstdint>

#include "harness/keep_caller.hpp"

extern "C" {
[[gnu::weak]] void __asan_loadN(const void* address, std::size_t bytes);
[[gnu::weak]] void __asan_storeN(const void* address, std::size_t bytes);
[[gnu::weak]] void __tsan_read_range(const void* address, std::size_t bytes);
[[gnu::weak]] void __tsan_write_range(const void* address, std::size_t bytes);
}

namespace {

void report_access(bool writes, const void* base, std::int64_t offset, std::size_t bytes) {
  const void* address = static_cast<const char*>(base) + offset;
  if (__asan_loadN != nullptr) {
    (writes ? __asan_storeN : __asan_loadN)(address, bytes);
  } else if (__tsan_read_range != nullptr) {
    (writes ? __tsan_write_range : __tsan_read_range)(address, bytes);
  }
}

std::uint64_t first_lanes(std::size_t lanes) {
  return lanes >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << lanes) - 1;
}

}  // namespace

extern "C" {

// AVX2 has a vector as the mask, in which the highest bit of each lane counts.
std::uint64_t __forkjoin_sign_bits(const std::uint8_t* mask, std::size_t lane_bytes,
                                   std::size_t lanes) {
  std::uint64_t active = 0;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    active |= static_cast<std::uint64_t>(mask[((lane + 1) * lane_bytes) - 1] >> 7) << lane;
  }
  return active;
}

// Neighbouring active lanes are one access.
void __forkjoin_access_lanes(bool writes, const void* base, std::size_t lane_bytes,
                             std::size_t lanes, std::uint64_t active) {
  const forkjoin::harness::KeepCaller caller(__builtin_return_address(0));
  active &= first_lanes(lanes);
  while (active != 0) {
    const int first = std::countr_zero(active);
    const int count = std::countr_one(active >> first);
    report_access(writes, base, first * lane_bytes, count * lane_bytes);
    active &= ~first_lanes(first + count);
  }
}

void __forkjoin_access_indexed(bool writes, const void* base, std::size_t lane_bytes,
                               std::size_t lanes, std::uint64_t active, const void* indices,
                               std::size_t index_bytes, int scale) {
  const forkjoin::harness::KeepCaller caller(__builtin_return_address(0));
  for (active &= first_lanes(lanes); active != 0; active &= active - 1) {
    const int lane = std::countr_zero(active);
    const std::int64_t index = index_bytes == sizeof(std::int32_t)
                                   ? static_cast<const std::int32_t*>(indices)[lane]
                                   : static_cast<const std::int64_t*>(indices)[lane];
    report_access(writes, base, index * scale, lane_bytes);
  }
}

}  // extern "C"
