// Builds an answer's benchmark for the simulator, and runs it at its real size.
#pragma once

#include "checks/check_run.hpp"
#include "gpusim/cards/card.hpp"

namespace forkjoin {

// With a sample of each launch's blocks.
SampledRun sample_benchmark(const CheckContext& context, const Builder& builder,
                            const gpusim::Card& card);

// The same for the first call that a test of the suites Budget and Parallelism counts.
SampledRun sample_counted_test(const CheckContext& context, const Builder& builder,
                               const gpusim::Card& card);

// The same for the reference's benchmark, from the cache if it is there. Throws if that fails.
std::vector<Strings> sample_reference(const CheckContext& context, const gpusim::Card& card);

// With no block at all. Gives the finding for a launch that CUDA would refuse, if there is one.
std::optional<Finding> check_launch_limits(const CheckContext& context, const Builder& builder,
                                           const gpusim::Card& card);

// Whether this finding of a sampled run holds on a GPU too. Others may be due to the skipped
// blocks.
bool is_refused_launch(const Finding& finding);

}  // namespace forkjoin
