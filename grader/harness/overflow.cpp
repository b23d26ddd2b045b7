#include "forkjoin/overflow.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>
#include <optional>

#include "harness/channel.hpp"
#include "harness/uncontended_threads.hpp"

namespace forkjoin {

void detail::prefer_huge_pages(void* start, std::size_t bytes) {
  const auto page = static_cast<std::size_t>(getpagesize());
  if (std::align(page, page, start, bytes) != nullptr) {
    madvise(start, bytes - (bytes % page), MADV_HUGEPAGE);
  }
}

void at_overflowing_size(const char* data,
                         const std::function<void(std::size_t n, int threads)>& test) {
  // More threads need fewer elements. An answer that forks a binary tree starts twice as many, and
  // the grader allows 512.
  static constexpr int threads = 128;
  if (is_race_check() || harness::setting_is_on("FORKJOIN_BOUNDS_CHECKED")) {
    return;
  }
  unless_too_slow([data, test] {
    std::optional<harness::UncontendedThreads> uncontended;
    if (!harness::setting_is_on("FORKJOIN_SECOND_RUN")) {
      uncontended.emplace();
    }
    detail::circumstance.advice = overflow_advice;
    input("input", data, "n", overflowing_size(threads), "threads", threads);
    test(overflowing_size(threads), threads);
  });
}

}  // namespace forkjoin
