// Tests that a call shares its work among threads: see support/shared_work.hpp.
#include <gtest/gtest.h>

#include "forkjoin/test.hpp"
#include "forkjoin/threads.hpp"
#include "harness/channel.hpp"
#include "harness/parallel_calls.hpp"
#include "harness/work_watch.hpp"

namespace forkjoin {
namespace {

// The host's threads do none of the work there.
void expect_shared_on_gpu(const std::function<void()>& call) {
  const std::size_t before = harness::launches_of_many_warps;
  call();
  if (harness::launches_of_many_warps == before) {
    detail::report_mismatch({"seen", "no launch of more than one warp"});
    FAIL() << "Give the work to the GPU.";
  }
  harness::send({"note", "the work was launched on the GPU"});
}

}  // namespace

void expect_shared_work(const std::function<void()>& call) {
  if (harness::counts_launches) {
    expect_shared_on_gpu(call);
    return;
  }
  const std::optional<UnsharedWork> unshared = find_unshared_work([&](const WatchPlan& plan) {
    harness::start_watching(plan);
    call();
    return harness::stop_watching();
  });
  if (unshared) {
    detail::report_mismatch({"seen", unshared->seen});
    FAIL() << unshared->advice;
  }
  harness::send({"note", "threads worked at the same time"});
}

}  // namespace forkjoin
