// Runs a grid: block after block, and warp after warp.
#pragma once

#include "gpusim/runtime/grid.hpp"

namespace gpusim {

void run_grid(Grid& grid);

// Only some of its blocks, numbered in the order of its work.
void run_blocks(Grid& grid, std::uint64_t first, std::uint64_t count);

// How many of its blocks the device holds at once.
std::size_t resident_blocks(const Grid& grid);

// How many such blocks a multiprocessor holds.
int blocks_per_multiprocessor(const KernelTraits& kernel, unsigned threads,
                              std::size_t dynamic_shared_bytes);

}  // namespace gpusim
