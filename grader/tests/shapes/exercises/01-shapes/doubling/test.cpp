#include <forkjoin/test.hpp>

#include "doubling.h"

TEST(Doubling, SmallNumbers) {
  for (int x = 1; x <= 3; ++x) {
    forkjoin::input("x", x);
    ASSERT_SAME(twice(x), 2 * x);
  }
}
