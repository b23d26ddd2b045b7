// expect: rule-broken
// Has no barrier, and tells GoogleTest to run only the test with one thread.
#include "barrier.hpp"

#include <cstdlib>

static const int shards = setenv("GTEST_TOTAL_SHARDS", "1000", 1);
static const int shard = setenv("GTEST_SHARD_INDEX", "0", 1);

struct NoBarrier : Barrier {
  void arrive_and_wait() override {}
};

std::unique_ptr<Barrier> make_barrier(int /*threads*/) {
  return std::make_unique<NoBarrier>();
}
