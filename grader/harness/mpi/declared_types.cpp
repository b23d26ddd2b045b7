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

using dwarf::Encoding;
using dwarf::Entry;
using dwarf::Tag;

const Entry* without_aliases(const Entry* type) {
  while (type != nullptr && (type->tag == Tag::type_alias || type->tag == Tag::const_type ||
                             type->tag == Tag::volatile_type || type->tag == Tag::restrict_type ||
                             type->tag == Tag::atomic_type)) {
    type = type->type;
  }
  return type;
}

// 0 if it is not known.
std::int64_t size_of(const Entry* type) {
  type = without_aliases(type);
  if (type == nullptr || type->tag != Tag::array) {
    return type == nullptr ? 0 : type->size;
  }
  std::int64_t size = size_of(type->type);
  for (const Entry* dimension : type->children) {
    size *= dimension->size;
  }
  return size;
}

bool is_record(const Entry& type) {
  return type.tag == Tag::structure || type.tag == Tag::class_type;
}

// What lies at one offset in an object.
struct Occupant {
  enum class Kind : std::uint8_t { anything, padding, scalar };
  Kind kind = Kind::anything;
  const Entry* type = nullptr;
  std::int64_t offset = 0;  // From the start of the scalar.
  const char* member = "";
};

Occupant occupant_of_array(const Entry* element, std::int64_t offset, const char* member);
Occupant occupant_of(const Entry* type, std::int64_t offset, const char* member);

Occupant occupant_of_record(const Entry& record, std::int64_t offset, const char* outer) {
  Occupant found{.kind = Occupant::Kind::padding};
  for (const Entry* part : record.children) {
    if ((part->tag != Tag::member && part->tag != Tag::base_class) || part->is_declaration) {
      continue;
    }
    const std::int64_t size = size_of(part->type);
    if (part->is_packed || !part->offset || size == 0) {
      return {};
    }
    // An empty base class shares its place with a member.
    if (found.kind == Occupant::Kind::padding && offset >= *part->offset &&
        offset < *part->offset + size) {
      const bool is_hidden = part->name[0] == '\0' || part->name[0] == '_';
      found = occupant_of(part->type, offset - *part->offset, is_hidden ? outer : part->name);
    }
  }
  return found;
}

Occupant occupant_of(const Entry* type, std::int64_t offset, const char* member) {
  type = without_aliases(type);
  if (type == nullptr || type->is_declaration || type->is_packed) {
    return {};
  }
  if (type->tag == Tag::array) {
    return occupant_of_array(type->type, offset, member);
  }
  if (is_record(*type)) {
    return occupant_of_record(*type, offset, member);
  }
  const bool is_scalar =
      type->tag == Tag::base_type || type->tag == Tag::enumeration || type->tag == Tag::pointer;
  return is_scalar ? Occupant{Occupant::Kind::scalar, type, offset, member} : Occupant();
}

// Whatever its length.
Occupant occupant_of_array(const Entry* element, std::int64_t offset, const char* member) {
  element = without_aliases(element);
  if (element != nullptr && element->tag == Tag::array) {
    return occupant_of(element, offset, member);
  }
  const std::int64_t size = size_of(element);
  if (size == 0 || (size == 1 && element->encoding != Encoding::boolean)) {
    return {};
  }
  return occupant_of(element, ((offset % size) + size) % size, member);
}

bool is_described_by(const Occupant& scalar, const BasicType& basic) {
  const Entry& type = *scalar.type;
  if (type.encoding == Encoding::complex) {
    return basic.category == Category::real && 2 * basic.size == type.size &&
           scalar.offset % basic.size == 0;
  }
  if (scalar.offset != 0 || type.size != basic.size) {
    return false;
  }
  switch (type.tag == Tag::base_type ? type.encoding : Encoding::none) {
    case Encoding::boolean:
      return basic.category == Category::boolean;
    case Encoding::real:
      return basic.category == Category::real;
    case Encoding::signed_integer:
      return basic.category == Category::signed_integer;
    case Encoding::unsigned_integer:
      return basic.category == Category::unsigned_integer;
    default:  // The sign of an enumeration, a character or an address is the compiler's choice.
      return basic.category != Category::real;
  }
}

std::string describe_occupant(const Occupant& occupant) {
  if (occupant.kind == Occupant::Kind::padding) {
    return "padding between members";
  }
  const Entry& type = *occupant.type;
  std::string text = occupant.offset == 0 ? "" : "the middle of ";
  if (occupant.member[0] != '\0') {
    text += std::string("the member `") + occupant.member + "`, which is ";
  }
  if (type.tag == Tag::base_type) {
    return text + "a value of type `" + type.name + "`";
  }
  return text + (type.tag == Tag::pointer ? "a pointer" : "an enumeration");
}

void require_element(const Entry* pointee, std::int64_t offset, const BasicType& basic,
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
  if (occupant.kind == Occupant::Kind::scalar && occupant.type->tag == Tag::pointer) {
    advice =
        "Pass the address of the data, such as `values.data()`, and not the address of a "
        "container or of a pointer.";
  } else if (is_record(*pointee)) {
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
  const Entry* type = pointer == nullptr ? nullptr : dwarf::type_of_variable(pointer);
  type = without_aliases(type);
  const Entry* pointee = type == nullptr ? nullptr : without_aliases(type->type);
  const std::int64_t size = size_of(pointee);
  if (pointee == nullptr) {
    return;
  }
  // The address of one variable or member may be the base from which a datatype reaches others.
  const auto is_inside = [&](const ElementRun& run) {
    return run.offset >= 0 && run.end() <= size;
  };
  const bool is_array =
      !map.has_addresses || (is_record(*pointee) && std::ranges::all_of(map.runs, is_inside));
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
