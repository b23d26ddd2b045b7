// Makes a Computation of a function on one lane's values, as a loop that the compiler vectorises.
#pragma once

#include <bit>

#include "gpusim/ptx/code.hpp"

namespace gpusim::ptx {
namespace lanewise_detail {

inline constexpr auto lane_bits = [] {
  std::array<Mask, 32> bits{};
  for (unsigned lane = 0; lane < 32; ++lane) {
    bits[lane] = 1U << lane;
  }
  return bits;
}();

template <typename T>
[[gnu::always_inline]] inline T value_in(const Register& from, unsigned lane) {
  if constexpr (sizeof(T) == 8) {
    return std::bit_cast<T>(from.get(lane));
  } else {
    return std::bit_cast<T>(from.low[lane]);
  }
}

template <typename F, typename A, typename B = void, typename C = void>
[[gnu::always_inline]] inline auto on_lane(const Register& a, const Register& b, const Register& c,
                                           unsigned lane) {
  if constexpr (std::is_void_v<B>) {
    return F()(value_in<A>(a, lane));
  } else if constexpr (std::is_void_v<C>) {
    return F()(value_in<A>(a, lane), value_in<B>(b, lane));
  } else {
    return F()(value_in<A>(a, lane), value_in<B>(b, lane), value_in<C>(c, lane));
  }
}

template <typename F, typename Result, typename... Inputs>
[[gnu::always_inline]] inline void on_all_lanes(Register& result, const Register& a,
                                                const Register& b, const Register& c) {
  [[maybe_unused]] Mask truth = 0;
#pragma GCC ivdep
  for (unsigned lane = 0; lane < 32; ++lane) {
    const Result value = on_lane<F, Inputs...>(a, b, c, lane);
    if constexpr (std::is_same_v<Result, bool>) {
      truth |= lane_bits[lane] & -static_cast<Mask>(value);
    } else if constexpr (sizeof(Result) == 8) {
      result.set(lane, std::bit_cast<Bits>(value));
    } else {
      result.low[lane] = std::bit_cast<std::uint32_t>(value);
    }
  }
  if constexpr (std::is_same_v<Result, bool>) {
    result.low[0] = truth;
  }
}

template <typename... Signature>
void portable(Register& result, const Register& a, const Register& b, const Register& c) {
  on_all_lanes<Signature...>(result, a, b, c);
}

// The simulator may have been built on another machine, so it cannot assume these.
#ifdef __x86_64__
template <typename... Signature>
[[gnu::target("avx2,fma"), gnu::flatten]] void with_avx2(Register& result, const Register& a,
                                                         const Register& b, const Register& c) {
  on_all_lanes<Signature...>(result, a, b, c);
}
#endif

template <typename F, typename Result, typename... Inputs>
Computation computation_of(Result (* /*signature*/)(Inputs...)) {
  constexpr Width data = sizeof(Result) == 8 ? Width::double_word : Width::word;
  constexpr Width width = std::is_same_v<Result, bool> ? Width::truth : data;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return {with_avx2<F, Result, Inputs...>, width};
  }
#endif
  return {portable<F, Result, Inputs...>, width};
}

}  // namespace lanewise_detail

// The lambda has no captures. Its inputs have 4 or 8 bytes, and so has its result unless it is a
// bool. It runs on inactive lanes too, so it must never trap.
template <typename F>
Computation lanewise(F function) {
  return lanewise_detail::computation_of<F>(+function);
}

}  // namespace gpusim::ptx
