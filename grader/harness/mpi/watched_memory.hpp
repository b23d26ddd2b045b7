// The memory that the program shares with MPI for a while, and what happens if it is accessed.
#pragma once

#include <map>

#include "harness/mpi/blocks.hpp"
#include "harness/mpi/shared_state.hpp"

namespace forkjoin::mpi {

enum class Watch : std::uint8_t {
  send_buffer,     // A store is a fault.
  receive_buffer,  // So is a load.
  window,          // Both are recorded, since they may race with another rank's accesses.
};

// For the call in progress, and for as long as this exists.
class MemoryWatch {
 public:
  struct Watched {
    std::uintptr_t end;
    Call call;
  };
  using Index = std::multimap<std::uintptr_t, Watched>;

  MemoryWatch(Blocks blocks, Watch kind);
  MemoryWatch(const MemoryWatch&) = delete;
  MemoryWatch& operator=(const MemoryWatch&) = delete;
  ~MemoryWatch();

  const Blocks& blocks() const { return blocks_; }

 private:
  Blocks blocks_;
  Watch kind_;
  std::vector<Index::iterator> entries_;
};

// For a buffer of the call in progress.
void check_use_by_call(const Block& block, Use use);

// What one instruction or one call has done to window memory.
struct LocalAccesses {
  Call call;  // It has no name if it is a load or a store.
  Use use;
  Blocks blocks;
};

// Those since the last time.
std::vector<LocalAccesses> take_window_accesses();

}  // namespace forkjoin::mpi
