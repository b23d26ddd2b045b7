// Reads what a sampled benchmark sent through the result channel.
#pragma once

#include <optional>

#include "gpusim/sampling/trace.hpp"
#include "support/text.hpp"

namespace forkjoin {

struct SampledCall {
  gpusim::Trace trace;             // At the real size.
  double bytes = 0;                // As in TimedCall.
  bool has_counted_steps = false;  // On a small problem.
};

// The counts by line and the origins of the steps, which only a profile needs.
enum class Details : std::uint8_t { skip, read };

// Nothing if the records are incomplete or make no sense.
std::optional<SampledCall> read_sampled_call(const std::vector<Strings>& records,
                                             Details details = Details::skip);

}  // namespace forkjoin
