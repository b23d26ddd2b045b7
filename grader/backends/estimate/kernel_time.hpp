// The time of one launch on a card, from its demands.
#pragma once

#include <string_view>

#include "gpusim/cards/card.hpp"
#include "gpusim/sampling/trace.hpp"

namespace forkjoin {

struct KernelTime {
  double seconds = 0;
  double share_of_card = 1;  // That it keeps from kernels in other streams.
  std::string_view limit;    // Completes "is limited by ...".
  double doubt = 0;  // 0 for what the model follows well, and 1 or more for what it does not.
};

KernelTime kernel_time(const gpusim::KernelProfile& profile, const gpusim::Card& card);

}  // namespace forkjoin
