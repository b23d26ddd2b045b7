// Tests at sizes where the bounds of a block, n * rank / threads, overflow 32 bits.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <functional>
#include <span>

#include "forkjoin/test.hpp"
#include "forkjoin/threads.hpp"

namespace forkjoin {

namespace detail {
// Reading untouched memory then costs a page fault for every 2 MB, instead of every 4 kB.
void prefer_huge_pages(void* start, std::size_t bytes);
}  // namespace detail

inline constexpr const char* overflow_advice =
    "At this size, the size times a rank does not fit in 32 bits. Compute sizes, indices and the "
    "bounds of a block in std::size_t or std::int64_t. ";

// An odd size n for which n * (parts - 1) just overflows an unsigned int. With half of it, that
// product still overflows an int. `parts` is at least 2.
constexpr std::size_t overflowing_size(int parts) {
  return (((std::size_t{1} << 32) / (parts - 1)) + 10'000) | 1;
}

// An array of n zeros that takes neither time nor memory until it is written. A wrapped bound loses
// the last block, so a telling value at the end is enough.
template <typename T>
class Zeros : public std::span<T> {
 public:
  explicit Zeros(std::size_t n) : std::span<T>(static_cast<T*>(std::calloc(n, sizeof(T))), n) {
    detail::prefer_huge_pages(this->data(), this->size_bytes());
  }
  Zeros(const Zeros&) = delete;
  Zeros& operator=(const Zeros&) = delete;
  ~Zeros() { std::free(this->data()); }
};

// For the suite `Large`. Calls test(n, threads) through unless_too_slow(), with 128 threads and
// their overflowing size: 34 million. `data` describes the input, so `test` does not call input().
// Bounds overflow when the work is divided, long before it is done. The race check skips this.
// Under the sanitizers the threads share one core and take turns, so that no lock is contended. If
// that is too slow, the optimised build tries again on all cores.
void at_overflowing_size(const char* data,
                         const std::function<void(std::size_t n, int threads)>& test);

}  // namespace forkjoin
