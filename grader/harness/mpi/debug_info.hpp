// The types in this program's own debugging information.
#pragma once

#include <cstdint>
#include <vector>

namespace forkjoin::mpi {

// Without its aliases and qualifiers.
struct DeclaredType {
  enum class Kind : std::uint8_t {
    unknown,  // Also a union, a SIMD vector, and a struct with bit-fields or a flexible array.
    boolean,
    character,
    signed_integer,
    unsigned_integer,
    real,
    complex,
    enumeration,
    pointer,
    array,
    record,
  };
  // Or a base class, which has no name.
  struct Member {
    const char* name;
    std::int64_t offset;
    const DeclaredType* type;
  };

  Kind kind = Kind::unknown;
  const char* name = "";
  std::int64_t size = 0;                  // 0 if it is not known.
  const DeclaredType* element = nullptr;  // Of an array.
  std::vector<Member> members;            // Of a record.
};

// What the static pointer variable at this address is declared to point to.
const DeclaredType& pointee_of_variable(const void* address);

}  // namespace forkjoin::mpi
