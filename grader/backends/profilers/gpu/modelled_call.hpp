// A sampled call, as the speed model sees it.
#pragma once

#include <map>

#include "backends/profilers/gpu/modelled_kernel.hpp"

namespace forkjoin::gpu_profile {

// The launches from one line that share a sample.
struct LaunchKey {
  std::size_t profile = 0;
  SourceLine place;

  auto operator<=>(const LaunchKey&) const = default;
};

struct Launches {
  double count = 0;
  double seconds = 0;
  std::size_t kernel = 0;  // Among those of the call.
};

struct ModelledCall {
  Call call;
  std::map<LaunchKey, Launches> launches;
  Timeline timeline;
  bool is_timeline_cut = false;
  bool is_lower_bound = false;
};

Activity activity_of(const gpusim::TraceStep& step);

ModelledCall model_call(const gpusim::Trace& trace, const gpusim::Card& card, const Answer& answer);

}  // namespace forkjoin::gpu_profile
