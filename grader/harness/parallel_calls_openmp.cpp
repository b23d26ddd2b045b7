// Counts the parallel regions of Thrust on OpenMP. backends/gpu/models.cpp redirects the call here.
#include "harness/parallel_calls.hpp"

extern "C" {

void __real_GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned flags);

void __wrap_GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned flags) {
  ++forkjoin::harness::parallel_calls;
  __real_GOMP_parallel(body, data, threads, flags);
}

}  // extern "C"
