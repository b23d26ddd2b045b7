// Asks the speed model what each kind of waste costs.
#pragma once

#include "backends/profilers/gpu/modelled_call.hpp"
#include "profile/gpu/gpu_rules.hpp"

namespace forkjoin::gpu_profile {

std::vector<Remedy> try_remedies(const gpusim::Trace& trace, const gpusim::Card& card,
                                 const ModelledCall& modelled);

}  // namespace forkjoin::gpu_profile
