// One sampled launch, as the speed model sees it.
#pragma once

#include "course/answer.hpp"
#include "gpusim/cards/card.hpp"
#include "gpusim/sampling/trace.hpp"
#include "profile/gpu/gpu_call.hpp"

namespace forkjoin::gpu_profile {

gpusim::LineCounts total_of_lines(const gpusim::KernelProfile& profile);

// The share of the card's room for warps that the launch uses, from 0 to 1.
double occupancy_of(const gpusim::KernelProfile& profile, const gpusim::Card& card);

// Adds so many launches with this profile, which take `seconds` in all.
void add_launches(Kernel& kernel, const gpusim::KernelProfile& profile, double count,
                  double seconds, const gpusim::Card& card, const Answer& answer);

}  // namespace forkjoin::gpu_profile
