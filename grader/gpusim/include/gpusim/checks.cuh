// Keeps in the PTX what nvcc's optimiser would erase. Only the device's pass reads this header.
// translate/checks.cpp adds the calls, and ptx/instructions/markers.cpp reads what they leave.
#pragma once

namespace gpusim {

// 0 for what is not an array, and for the arrays of one element that stand for longer ones.
template <typename T>
inline constexpr unsigned long long extent_of = 0;
template <typename T, decltype(sizeof 0) N>
inline constexpr unsigned long long extent_of<T[N]> = N > 1 ? N : 0;
template <typename T>
inline constexpr unsigned long long extent_of<T&> = extent_of<T>;

__device__ __forceinline__ void report_index(long long index, unsigned long long extent) {
  asm volatile("{.reg .b64 gpusim_index; add.s64 gpusim_index, %0, %1;} trap;" ::"l"(index), "l"(extent));
  __builtin_unreachable();
}

// `Slack` is 1 where only an address is taken, which may be that of the end.
template <typename Array, int Slack, typename Index>
__host__ __device__ __forceinline__ constexpr Index checked_index(Index index) {
  if constexpr (extent_of<Array> != 0) {
    if (static_cast<unsigned long long>(index) >= extent_of<Array> + Slack) {
      report_index(static_cast<long long>(index), extent_of<Array>);
    }
  }
  return index;
}

template <int Loop>
__device__ __forceinline__ void emit_loop_marker() {
  asm volatile("{.reg .b64 gpusim_loop; mov.b64 gpusim_loop, %0;}" ::"n"(Loop) : "memory");
}

// A thread tests the condition of this loop or, with the number negated, leaves the loop. Loop 0 is
// any that has no barrier.
template <int Loop>
__host__ __device__ __forceinline__ constexpr void mark_loop() {
  if (!__builtin_is_constant_evaluated()) {
    emit_loop_marker<Loop>();
  }
}

// Or the optimiser would let every thread load a shared variable that only some of them need.
__host__ __device__ __forceinline__ void keep_conditional() {
  asm volatile("");
}

__device__ __forceinline__ void mark_wide_integers() {
  asm volatile("{.reg .b32 gpusim_wide_integers;}");
}

// Or the optimiser would drop the accesses to a shared variable that is never read, or never written.
__host__ __device__ __forceinline__ void keep_accesses(const volatile void* variable) {
  asm volatile("" ::"l"(variable) : "memory");
}

}  // namespace gpusim
