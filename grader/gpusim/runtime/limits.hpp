// The simulated devices. They are small, so that a grid sized to fill one is small too.
#pragma once

#include <array>
#include <cstddef>

namespace gpusim::limits {

constexpr int most_devices = 4;
constexpr int multiprocessors = 16;
constexpr unsigned threads_per_block = 1024;
constexpr int threads_per_multiprocessor = 2048;
constexpr int blocks_per_multiprocessor = 32;
constexpr int registers_per_multiprocessor = 65536;
constexpr std::array<unsigned, 3> block_size = {1024, 1024, 64};
constexpr std::array<unsigned, 3> grid_size = {2147483647, 65535, 65535};
constexpr std::size_t global_bytes = std::size_t{4} << 30;
constexpr std::size_t default_shared_bytes = 49152;  // Of a block.
constexpr std::size_t most_shared_bytes = 232448;    // With cudaFuncSetAttribute.
constexpr std::size_t reserved_shared_bytes = 1024;  // For each block, besides its own.
constexpr std::size_t shared_bytes_per_multiprocessor = 233472;

}  // namespace gpusim::limits
