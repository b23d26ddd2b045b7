// Tells the files of the system, of CUDA and of the simulator from the user's.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace gpusim {

inline bool is_library_file(std::string_view file) {
  // nvcc names its own folders from that of its programs, or by the name of the target.
  constexpr std::array<std::string_view, 8> parts = {
      "/include/c++/",  "gpusim-headers/", "libsanitizer/", "/bin/../",
      "/include/cccl/", "-linux/include/", ".cudafe1.",     "nvcc_internal_"};
  return file.starts_with("/usr/include/") ||
         std::ranges::any_of(parts, [&](std::string_view part) {
           return file.find(part) != std::string_view::npos;
         });
}

}  // namespace gpusim
