#include <forkjoin/test.hpp>
#include <thread>

#include "cell.hpp"

TEST(Cell, TwoThreadsAdd) {
  Cell<int> cell;
  std::thread other([&] { cell.add(1); });
  cell.add(2);
  other.join();
  ASSERT_SAME(cell.value, 3);
}
