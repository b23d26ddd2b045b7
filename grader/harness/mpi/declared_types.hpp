// Holds a datatype to the type with which the program declares its buffer.
#pragma once

#include "harness/mpi/datatypes.hpp"

namespace forkjoin::mpi {

// Names the type of a pointer: see annotations.hpp. It means the same on every rank.
using PointerType = const void*;

// Ends the run unless `count` elements of `map`, `offset` bytes after such a pointer, describe what
// lies there. A null `pointer` stands for a type that is not known.
void require_described(PointerType pointer, std::int64_t offset, std::int64_t count,
                       const TypeMap& map, const char* what);

}  // namespace forkjoin::mpi
