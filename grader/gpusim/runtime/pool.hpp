// A pool of stream-ordered memory. It keeps no memory of its own, only settings and totals.
#pragma once

#include <cstdint>
#include <map>

#include "gpusim/runtime/limits.hpp"

struct CUmemPoolHandle_st {
  int device = 0;
  std::array<bool, gpusim::limits::most_devices> is_open_to{};  // The other devices.
  std::size_t most_bytes = 0;                                   // 0 if there is no limit.
  std::size_t used_bytes = 0;
  std::size_t peak_bytes = 0;
  std::size_t reserved_bytes = 0;  // The peak since it was last trimmed.
  std::map<int, std::uint64_t> settings;
  bool is_destroyed = false;
};

namespace gpusim {

using Pool = CUmemPoolHandle_st;

}  // namespace gpusim
