// Finds data races, and uses of memory that is freed or lies just after a block. Call these within
// an Entry.
#pragma once

#include <cstddef>
#include <cstdint>

namespace forkjoin::explorer {

enum class Use : std::uint8_t { read, write, atomic_read, atomic_write };

void check_access(const void* address, std::size_t bytes, Use use);

// By the current thread, as far as that is still recorded.
bool was_read_plainly(const void* address);

void note_allocation(const void* block, std::size_t bytes);

// The current thread's stack below `end` is no longer in use. All that other threads did there must
// have happened before.
void check_return(const void* end);

// It counts as a write of the whole block.
void check_free(const void* block, std::size_t bytes);

}  // namespace forkjoin::explorer
