// What the harness calls in a program that is linked with the profiler. In any other these are
// null.
#pragma once

extern "C" {

// Around each call of a benchmark, or each test. The second ends the process once it has seen
// enough.
[[gnu::weak]] void forkjoin_profile_begin();
[[gnu::weak]] void forkjoin_profile_end();

[[gnu::weak]] void forkjoin_profile_work(double bytes, double flops);
}
