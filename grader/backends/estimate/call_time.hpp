// The time of one call of a benchmark on a card, from its trace.
#pragma once

#include <optional>

#include "gpusim/cards/card.hpp"
#include "gpusim/sampling/trace.hpp"

namespace forkjoin {

struct CallTime {
  double seconds = 0;
  std::string limit;  // A sentence without its full stop.
  bool is_lower_bound = false;
  double doubt = 0;  // The doubts of its steps, weighted by their times.
};

CallTime call_time(const gpusim::Trace& trace, const gpusim::Card& card);

// In seconds since the start of the call.
struct Period {
  double start = 0;
  double end = 0;

  double seconds() const { return end - start; }
};

struct StepTime {
  Period on_host;
  Period on_device;  // Empty for what only the host does.
};

std::vector<StepTime> step_times(const gpusim::Trace& trace, const gpusim::Card& card);

// The steps of a small problem, each with the cost that its line has at the real size. Nothing if
// the start of the real one does not show all its kernels.
std::optional<gpusim::Trace> at_real_size(gpusim::Trace small, const gpusim::Trace& real_start);

}  // namespace forkjoin
