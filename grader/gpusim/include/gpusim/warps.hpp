// The functions in which the lanes of a warp meet: shuffles, votes, matches and reductions.
#pragma once

#include <cstdint>

#include "gpusim/kinds.hpp"

namespace gpusim {

// Waits for the lanes in `mask`. A shuffle also has a lane or a distance, and a width.
std::uint64_t call_warp_operation(WarpOperation warp_operation, unsigned mask,
                                  std::uint64_t value = 0, unsigned lane = 0, int width = 32);

unsigned own_lane();

// A lane's rank in a group is the number of the group's `lanes` before it.
unsigned nth_lane(unsigned lanes, unsigned rank);
unsigned by_rank(unsigned lanes, unsigned chosen);

}  // namespace gpusim

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names.
#define GPUSIM_SHUFFLE(name, warp_operation, T, Bits, Lane)                                      \
  inline T name(unsigned mask, T value, Lane lane, int width = 32) {                             \
    const Bits bits = gpusim::call_warp_operation(gpusim::WarpOperation::warp_operation, mask,   \
                                                  __builtin_bit_cast(Bits, value), lane, width); \
    return __builtin_bit_cast(T, bits);                                                          \
  }

#define GPUSIM_EXCHANGES(T, Bits)                                            \
  GPUSIM_SHUFFLE(__shfl_sync, shuffle, T, Bits, int)                         \
  GPUSIM_SHUFFLE(__shfl_up_sync, shuffle_up, T, Bits, unsigned)              \
  GPUSIM_SHUFFLE(__shfl_down_sync, shuffle_down, T, Bits, unsigned)          \
  GPUSIM_SHUFFLE(__shfl_xor_sync, shuffle_xor, T, Bits, int)                 \
  inline unsigned __match_any_sync(unsigned mask, T value) {                 \
    return gpusim::call_warp_operation(gpusim::WarpOperation::match, mask,   \
                                       __builtin_bit_cast(Bits, value));     \
  }                                                                          \
  inline unsigned __match_all_sync(unsigned mask, T value, int* all_match) { \
    const unsigned same = __match_any_sync(mask, value);                     \
    const bool all = __all_sync(mask, same == __ballot_sync(mask, 1)) != 0;  \
    *all_match = all ? 1 : 0;                                                \
    return all ? mask : 0;                                                   \
  }

#define GPUSIM_REDUCTION(name, warp_operation, T)                                   \
  inline T name(unsigned mask, T value) {                                           \
    return gpusim::call_warp_operation(gpusim::WarpOperation::warp_operation, mask, \
                                       static_cast<std::int64_t>(value));           \
  }
// NOLINTEND(bugprone-macro-parentheses)

inline void __syncwarp(unsigned mask = 0xFFFFFFFF) {
  gpusim::call_warp_operation(gpusim::WarpOperation::sync, mask);
}

inline unsigned __activemask() {
  return gpusim::call_warp_operation(gpusim::WarpOperation::active_mask, 0);
}

inline unsigned __ballot_sync(unsigned mask, int predicate) {
  return gpusim::call_warp_operation(gpusim::WarpOperation::ballot, mask, predicate);
}

inline int __any_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate) != 0 ? 1 : 0;
}

inline int __all_sync(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate == 0 ? 1 : 0) == 0 ? 1 : 0;
}

inline int __uni_sync(unsigned mask, int predicate) {
  return __all_sync(mask, predicate) | (__any_sync(mask, predicate) ^ 1);
}

GPUSIM_EXCHANGES(int, std::uint32_t)
GPUSIM_EXCHANGES(unsigned, std::uint32_t)
GPUSIM_EXCHANGES(float, std::uint32_t)
GPUSIM_EXCHANGES(long, std::uint64_t)
GPUSIM_EXCHANGES(unsigned long, std::uint64_t)
GPUSIM_EXCHANGES(long long, std::uint64_t)
GPUSIM_EXCHANGES(unsigned long long, std::uint64_t)
GPUSIM_EXCHANGES(double, std::uint64_t)

GPUSIM_REDUCTION(__reduce_add_sync, add, int)
GPUSIM_REDUCTION(__reduce_min_sync, min, int)
GPUSIM_REDUCTION(__reduce_max_sync, max, int)
GPUSIM_REDUCTION(__reduce_add_sync, add, unsigned)
GPUSIM_REDUCTION(__reduce_min_sync, min, unsigned)
GPUSIM_REDUCTION(__reduce_max_sync, max, unsigned)
GPUSIM_REDUCTION(__reduce_and_sync, bit_and, unsigned)
GPUSIM_REDUCTION(__reduce_or_sync, bit_or, unsigned)
GPUSIM_REDUCTION(__reduce_xor_sync, bit_xor, unsigned)

#undef GPUSIM_SHUFFLE
#undef GPUSIM_EXCHANGES
#undef GPUSIM_REDUCTION
