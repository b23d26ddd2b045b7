// What kernels use besides warps and atomics, and the calls that the translation puts in.
#pragma once

#include <cstdint>

#include "gpusim/api_types.hpp"
#include "gpusim/kinds.hpp"

// Being const keeps the compiler from reporting each read. The simulator writes them under their
// other names.
extern const uint3 threadIdx asm("gpusim_thread_index");
extern const uint3 blockIdx asm("gpusim_block_index");
extern const uint3 blockDim asm("gpusim_block_size");
extern const uint3 gridDim asm("gpusim_grid_size");
constexpr int warpSize = 32;

void __syncthreads();
int __syncthreads_count(int predicate);
int __syncthreads_and(int predicate);
int __syncthreads_or(int predicate);
void __threadfence_block();
void __threadfence();
void __threadfence_system();
void __nanosleep(unsigned nanoseconds);
long long clock64();
[[noreturn]] void __trap();

// The cache hints change nothing here.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define GPUSIM_LOAD(name)    \
  template <typename T>      \
  T name(const T* address) { \
    return *address;         \
  }
#define GPUSIM_STORE(name)                   \
  template <typename T, typename Value>      \
  void name(T* address, const Value value) { \
    *address = value;                        \
  }
// NOLINTEND(bugprone-macro-parentheses)
GPUSIM_LOAD(__ldg)
GPUSIM_LOAD(__ldca)
GPUSIM_LOAD(__ldcg)
GPUSIM_LOAD(__ldcs)
GPUSIM_LOAD(__ldlu)
GPUSIM_STORE(__stwb)
GPUSIM_STORE(__stcg)
GPUSIM_STORE(__stcs)
GPUSIM_STORE(__stwt)
#undef GPUSIM_LOAD
#undef GPUSIM_STORE

namespace gpusim {

// What every `extern __shared__` array refers to.
extern char dynamic_shared[];

// These go before and after the definition of a variable that lives on the device. In between, its
// constructor runs unobserved. They return a value so that they can stand outside a function too.
int begin_variable();
int end_variable(const volatile void* address, std::size_t bytes, Space space, const char* name);

bool is_on_host();

struct Kernel {
  const char* name = "";
  const char* signature = "";
  bool has_restrict = false;
  std::size_t most_threads = 0;  // From __launch_bounds__; 0 without.
};

// Keeps a bitwise copy of `body` for the launch() that follows. Each thread calls its own copy.
void prepare_launch(const Kernel& kernel, const void* body, std::size_t bytes, void (*call)(void*));

template <typename Body>
[[gnu::no_sanitize("thread", "alignment")]] void call_body(void* body) {
  (*static_cast<Body*>(body))();
}

// A kernel's body becomes a lambda that holds the arguments, and the kernel only hands it over.
template <typename Body>
[[gnu::always_inline]] inline void define_kernel(const Kernel& kernel, const Body& body) {
  prepare_launch(kernel, &body, sizeof body, call_body<Body>);
}

constexpr std::size_t launch_bound(std::size_t threads = 0, int /*blocks*/ = 0,
                                   int /*cluster*/ = 0) {
  return threads;
}

void launch(dim3 grid, dim3 block, std::size_t shared_bytes = 0, cudaStream_t stream = nullptr);

}  // namespace gpusim
