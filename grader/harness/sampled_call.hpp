// What time_calls() does instead of timing, in a benchmark that is linked with the GPU simulator.
#pragma once

#include "forkjoin/bench.hpp"

// It ends the process.
extern "C" [[gnu::weak]] void forkjoin_sample_call(const forkjoin::TimedCall& timed);
