// What a datatype says: which basic types, in which order, at which offsets.
#pragma once

#include <mpi.h>

#include <memory>
#include <optional>
#include <vector>

#include "harness/mpi/shared_state.hpp"

namespace forkjoin::mpi {

// Elements of one basic type that lie side by side.
struct ElementRun {
  std::int64_t offset;
  std::int64_t count;
  const BasicType* type;

  std::int64_t end() const { return offset + (count * type->size); }
};

// The standard's type map of one element of a datatype.
struct TypeMap {
  std::vector<ElementRun> runs;  // Empty if there are too many, or the datatype is an unusual one.
  std::int64_t size = 0;
  std::int64_t extent = 0;
  bool has_addresses = false;  // Offsets in bytes, which may lead from one variable to another.
  SignatureNumber signature = unknown_signature;
};

// It stays valid after the datatype is freed.
std::shared_ptr<const TypeMap> type_map_of(MPI_Datatype type);

struct TypeMismatch {
  const BasicType* sent;
  const BasicType* received;
};

// The first difference in a message of this length.
std::optional<TypeMismatch> compare_signatures(SignatureNumber sent, SignatureNumber received,
                                               std::int64_t bytes);

constexpr const char* type_mismatch_advice =
    "MPI does not convert one type to another: both sides must name the same basic types in the "
    "same order. MPI_BYTE matches only MPI_BYTE.";

}  // namespace forkjoin::mpi
