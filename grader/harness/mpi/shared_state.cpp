#include "harness/mpi/shared_state.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>

#include "harness/channel.hpp"
#include "harness/tasks.hpp"

namespace forkjoin::mpi {
namespace {

SharedState* map_shared_state() {
  const int file = open("board", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  void* memory =
      ftruncate(file, sizeof(SharedState)) == 0
          ? mmap(nullptr, sizeof(SharedState), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
          : MAP_FAILED;
  if (memory == MAP_FAILED) {
    harness::die("grader-error", "the ranks cannot share a file in the scratch folder");
  }
  close(file);
  return static_cast<SharedState*>(memory);
}

}  // namespace

SharedState& shared_state() {
  static SharedState* const mapped = map_shared_state();
  return *mapped;
}

SharedStateLock::SharedStateLock() {
  while (shared_state().locked.exchange(true)) {
    harness::sleep_briefly(1);
  }
}

std::string name_of(Ranks ranks) {
  const int first = std::countr_zero(ranks);
  const int count = std::popcount(ranks);
  std::string text = (count == 1 ? "rank " : "ranks ") + std::to_string(first);
  if (count > 2 && std::countr_one(ranks >> first) == count) {
    return text + " to " + std::to_string(first + count - 1);
  }
  for (ranks &= ranks - 1; ranks != 0; ranks &= ranks - 1) {
    text += std::has_single_bit(ranks) ? " and " : ", ";
    text += std::to_string(std::countr_zero(ranks));
  }
  return text;
}

}  // namespace forkjoin::mpi
