// Runs a benchmark at its real size, with few or none of its blocks, and records what it asks of
// the GPU.
#pragma once

#include <functional>
#include <map>

#include "gpusim/cards/card.hpp"
#include "gpusim/sampling/trace.hpp"

namespace gpusim::sampling {

struct Settings {
  Card card;
  bool runs_blocks = true;  // If not, launches are only checked against CUDA's limits.

  // By the mangled name of each kernel: its registers, and the bytes that it spills.
  std::map<std::string, std::pair<unsigned, unsigned>, std::less<>> kernels;
};

// Before the first use of the device. From then on, the simulator finds no faults but the fatal
// ones.
void start(const Settings& settings);

enum class Extent : std::uint8_t {
  sample,
  start_of_sample,  // It ends once the first launches have been seen.
  whole,            // Every block runs, and no demands are counted.
};

// `conclude` gets the trace. It must not return if that is cut short, since the call is still
// running.
void record(Extent extent, const std::function<void()>& call,
            const std::function<void(const Trace&)>& conclude);

}  // namespace gpusim::sampling
