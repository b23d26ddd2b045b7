// The checks that every buffer of a call gets, and the memory that an unfinished call holds on to.
#pragma once

#include <span>

#include "harness/mpi/datatypes.hpp"
#include "harness/mpi/watched_memory.hpp"

namespace forkjoin::mpi {

struct Buffer {
  const void* address;
  std::int64_t count;
  MPI_Datatype type;
  std::int64_t offset = 0;  // In bytes, of one rank's part in a collective call.
};

// Merged. Of a datatype with very many gaps, only the first.
Blocks blocks_of(std::uintptr_t start, std::int64_t count, const TypeMap& map);

// Ends the run unless the memory exists, has the types that the datatypes name, and is not in use
// by an unfinished call. Returns its blocks.
Blocks check_buffers(std::span<const Buffer> buffers, Use use);

inline Blocks check_buffer(const Buffer& buffer, Use use) {
  return check_buffers({&buffer, 1}, use);
}

// Only the second of those checks.
void check_declared_type(const Buffer& buffer, Use use);

// Whether AddressSanitizer, if it is there, lets the program use all of it.
bool is_allocated(const Block& block);

// Ends the run if the two share a byte.
void require_apart(const Blocks& sent, const Blocks& received, const char* advice);

// The memory of a nonblocking call, for as long as this exists. The program may not write it, nor
// read it if MPI writes.
class PendingBuffer {
 public:
  PendingBuffer(Blocks blocks, Use use);

  // At the end of the call. This finds the changes that the memory hooks did not see.
  void require_intact() const;

  const Blocks& blocks() const { return watch_.blocks(); }

 private:
  Use use_;
  Call call_;
  MemoryWatch watch_;
  std::size_t digest_;
};

}  // namespace forkjoin::mpi
