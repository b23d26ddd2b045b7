// A pointer to T is taken to point into an array of T. Each of a datatype's first elements is
// looked up there by its offset, down through members and arrays to a scalar, which must have the
// element's size and be the same kind of number. The check gives way wherever C allows a second
// view of memory: in a union, in an array of characters, and for a datatype of single bytes.
#include "harness/mpi/declared_types.hpp"

#include <algorithm>

#include "harness/mpi/debug_info.hpp"
#include "harness/mpi/rank.hpp"

namespace forkjoin::mpi {
namespace {

using TypeKind = DeclaredType::Kind;

// What lies at one offset in an object.
struct Occupant {
  enum class Kind : std::uint8_t { anything, padding, scalar };
  Kind kind = Kind::anything;
  const DeclaredType* type = nullptr;
  std::int64_t offset = 0;  // From the start of the scalar.
  const char* member = "";
};

Occupant occupant_of(const DeclaredType& type, std::int64_t offset, const char* member);

Occupant occupant_of_record(const DeclaredType& record, std::int64_t offset, const char* outer) {
  Occupant found{.kind = Occupant::Kind::padding};
  for (const DeclaredType::Member& part : record.members) {
    // An empty base class shares its place with a member.
    if (found.kind == Occupant::Kind::padding && offset >= part.offset &&
        offset < part.offset + part.type->size) {
      const bool is_hidden = part.name[0] == '\0' || part.name[0] == '_';
      found = occupant_of(*part.type, offset - part.offset, is_hidden ? outer : part.name);
    }
  }
  return found;
}

// Whatever its length.
Occupant occupant_of_array(const DeclaredType& element, std::int64_t offset, const char* member) {
  if (element.kind == TypeKind::array) {
    return occupant_of_array(*element.element, offset, member);
  }
  const std::int64_t size = element.size;
  if (size == 0 || (size == 1 && element.kind != TypeKind::boolean)) {
    return {};
  }
  return occupant_of(element, ((offset % size) + size) % size, member);
}

// Such as __int128 and _Float16, which can only be sent as something else.
bool has_no_datatype(const DeclaredType& type) {
  const bool is_integer =
      type.kind == TypeKind::signed_integer || type.kind == TypeKind::unsigned_integer;
  return is_integer ? type.size > 8 : type.kind == TypeKind::real && type.size < 4;
}

Occupant occupant_of(const DeclaredType& type, std::int64_t offset, const char* member) {
  if (has_no_datatype(type)) {
    return {};
  }
  switch (type.kind) {
    case TypeKind::unknown:
      return {};
    case TypeKind::array:
      return occupant_of_array(*type.element, offset, member);
    case TypeKind::record:
      return occupant_of_record(type, offset, member);
    default:
      return {Occupant::Kind::scalar, &type, offset, member};
  }
}

bool is_described_by(const Occupant& scalar, const BasicType& basic) {
  const DeclaredType& type = *scalar.type;
  if (type.kind == TypeKind::complex) {
    return basic.category == Category::real && 2 * basic.size == type.size &&
           scalar.offset % basic.size == 0;
  }
  if (scalar.offset != 0 || type.size != basic.size) {
    return false;
  }
  switch (type.kind) {
    case TypeKind::boolean:
      return basic.category == Category::boolean;
    case TypeKind::real:
      return basic.category == Category::real;
    case TypeKind::signed_integer:
      return basic.category == Category::signed_integer;
    case TypeKind::unsigned_integer:
      return basic.category == Category::unsigned_integer;
    default:  // The sign of an enumeration, a character or an address is the compiler's choice.
      return basic.category != Category::real;
  }
}

std::string describe_occupant(const Occupant& occupant) {
  if (occupant.kind == Occupant::Kind::padding) {
    return "padding between members";
  }
  const DeclaredType& type = *occupant.type;
  std::string text = occupant.offset == 0 ? "" : "the middle of ";
  if (occupant.member[0] != '\0') {
    text += std::string("the member `") + occupant.member + "`, which is ";
  }
  if (type.kind == TypeKind::pointer || type.kind == TypeKind::enumeration) {
    return text + (type.kind == TypeKind::pointer ? "a pointer" : "an enumeration");
  }
  return text + "a value of type `" + type.name + "`";
}

// Otherwise the pointer is only the base from which the datatype reaches other variables, or other
// members of a larger struct.
bool points_into_array(const DeclaredType& pointee, const TypeMap& map) {
  if (pointee.kind != TypeKind::record) {
    return !map.has_addresses;
  }
  const bool is_inside = std::ranges::all_of(map.runs, [&](const ElementRun& run) {
    return run.offset >= 0 && run.end() <= pointee.size;
  });
  const bool steps_over_other_members = map.extent > pointee.size && map.extent % pointee.size != 0;
  return is_inside ? !steps_over_other_members : !map.has_addresses;
}

void require_element(const DeclaredType& pointee, std::int64_t offset, const BasicType& basic,
                     const char* what) {
  const Occupant occupant = occupant_of_array(pointee, offset, "");
  const bool is_raw = basic.size == 1 && basic.category != Category::boolean;
  if (is_raw || occupant.kind == Occupant::Kind::anything ||
      (occupant.kind == Occupant::Kind::scalar && is_described_by(occupant, basic))) {
    return;
  }
  const char* advice =
      "MPI does not convert values. Name the datatype of the buffer's own type, such as "
      "MPI_INT64_T for std::int64_t and MPI_UNSIGNED for unsigned.";
  if (occupant.kind == Occupant::Kind::scalar && occupant.type->kind == TypeKind::pointer) {
    advice =
        "Pass the address of the data, such as `values.data()`, and not the address of a "
        "container or of a pointer.";
  } else if (pointee.kind == TypeKind::record) {
    advice =
        "Describe a struct with MPI_Type_create_struct: each member with its own datatype, at "
        "its offsetof. For an array of structs, set the extent to sizeof with "
        "MPI_Type_create_resized.";
  }
  stop(
      {.verdict = "memory-error",
       .message = std::string("the datatype in ") + self().call.name + " does not describe " + what,
       .advice = advice,
       .places = {{self().call, ""}},
       .facts = {"at byte", std::to_string(offset), "the datatype has", basic.name,
                 "the memory has", describe_occupant(occupant)}});
}

}  // namespace

void require_described(PointerType pointer, std::int64_t offset, std::int64_t count,
                       const TypeMap& map, const char* what) {
  if (pointer == nullptr) {
    return;
  }
  const DeclaredType& pointee = pointee_of_variable(pointer);
  const std::int64_t size = pointee.size;
  const bool is_array = points_into_array(pointee, map);
  const std::int64_t copies = std::min(count, is_array ? std::max<std::int64_t>(2, size / 2) : 1);
  int elements_left = 128;
  for (std::int64_t copy = 0; copy < copies && elements_left > 0 && !map.runs.empty(); ++copy) {
    for (const ElementRun& run : map.runs) {
      for (std::int64_t at = run.offset; at < run.end() && elements_left > 0;
           at += run.type->size) {
        --elements_left;
        const std::int64_t place = offset + (copy * map.extent) + at;
        if (is_array || (place >= 0 && place < size)) {
          require_element(pointee, place, *run.type, what);
        }
      }
    }
  }
}

}  // namespace forkjoin::mpi
