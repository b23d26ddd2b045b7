// The types in this program's own debugging information.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace forkjoin::mpi::dwarf {

// The tags of DWARF that the layer needs, by their numbers in the standard.
enum class Tag : std::uint8_t {
  array = 0x01,
  class_type = 0x02,
  enumeration = 0x04,
  member = 0x0d,
  pointer = 0x0f,
  structure = 0x13,
  type_alias = 0x16,
  union_type = 0x17,
  base_class = 0x1c,
  dimension = 0x21,
  base_type = 0x24,
  const_type = 0x26,
  variable = 0x34,
  volatile_type = 0x35,
  restrict_type = 0x37,
  atomic_type = 0x47,
};

enum class Encoding : std::uint8_t {
  none = 0,
  boolean = 2,
  complex = 3,
  real = 4,
  signed_integer = 5,
  signed_character = 6,
  unsigned_integer = 7,
  unsigned_character = 8,
};

// A debugging information entry: a type, or a part of one.
struct Entry {
  Tag tag{};
  const char* name = "";
  const Entry* type = nullptr;  // Null for void.
  Encoding encoding = Encoding::none;
  std::int64_t size = 0;               // In bytes. Of a dimension, in elements. 0 if not known.
  std::optional<std::int64_t> offset;  // Of a member or a base class.
  bool is_declaration = false;         // An incomplete type, or a static member.
  bool is_packed = false;              // A bit-field, or a SIMD vector.
  std::vector<const Entry*> children;
};

// Of the static variable at this address. Null if the program does not say.
const Entry* type_of_variable(const void* address);

}  // namespace forkjoin::mpi::dwarf
