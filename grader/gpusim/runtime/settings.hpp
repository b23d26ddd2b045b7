// What a program may set for a device and read back. None of it changes how kernels run.
#pragma once

#include "gpusim/runtime/device.hpp"

namespace gpusim {

struct DeviceSettings {
  unsigned flags = 0;
  int cache_preference = 0;
  std::array<std::size_t, 7> limits = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};  // By cudaLimit.
};

inline DeviceSettings& current_settings() {
  static std::array<DeviceSettings, limits::most_devices> all;
  return all.at(current_device);
}

}  // namespace gpusim
