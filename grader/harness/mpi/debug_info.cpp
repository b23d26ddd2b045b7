// Reads the program's DWARF with libdw. Whatever is not understood leaves a type unknown, and a
// buffer of that type is not checked. Without libdw, every type is unknown.
#include "harness/mpi/debug_info.hpp"

#ifdef FORKJOIN_HAS_LIBDW

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <unistd.h>

#include <optional>
#include <unordered_map>

namespace forkjoin::mpi {
namespace {

std::vector<Dwarf_Die> children_of(Dwarf_Die entry) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die child;
  for (int status = dwarf_child(&entry, &child); status == 0;
       status = dwarf_siblingof(&child, &child)) {
    children.push_back(child);
  }
  return children;
}

const char* name_of_entry(Dwarf_Die entry) {
  const char* name = dwarf_diename(&entry);
  return name != nullptr ? name : "";
}

// Nothing if it is absent, or computed at run time.
std::optional<std::int64_t> constant_of(Dwarf_Die entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  if (dwarf_formudata(dwarf_attr(&entry, name, &attribute), &value) != 0) {
    return std::nullopt;
  }
  return static_cast<std::int64_t>(value);
}

// Nothing for void.
std::optional<Dwarf_Die> type_entry_of(Dwarf_Die entry) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  if (dwarf_formref_die(dwarf_attr_integrate(&entry, DW_AT_type, &attribute), &type) == nullptr ||
      dwarf_peel_type(&type, &type) != 0) {
    return std::nullopt;
  }
  return type;
}

// Nothing unless the variable is static.
std::optional<std::uintptr_t> address_of(Dwarf_Die variable) {
  Dwarf_Attribute attribute;
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  if (dwarf_attr(&variable, DW_AT_location, &attribute) == nullptr ||
      dwarf_getlocation(&attribute, &operations, &count) != 0 || count != 1 ||
      operations->atom != DW_OP_addr) {
    return std::nullopt;
  }
  return operations->number;
}

DeclaredType::Kind kind_of_base_type(Dwarf_Die entry) {
  using enum DeclaredType::Kind;
  switch (constant_of(entry, DW_AT_encoding).value_or(0)) {
    case DW_ATE_boolean:
      return boolean;
    case DW_ATE_signed_char:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF:
      return character;
    case DW_ATE_signed:
      return signed_integer;
    case DW_ATE_unsigned:
      return unsigned_integer;
    case DW_ATE_float:
      return real;
    case DW_ATE_complex_float:
      return complex;
    default:
      return unknown;
  }
}

class DebugInfo {
 public:
  // libdw's handle is never closed, because the types' names point into it.
  DebugInfo() {
    const int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    Dwarf* program = dwarf_begin(file, DWARF_C_READ);
    close(file);
    Dwarf_CU* unit = nullptr;
    Dwarf_Die root;
    while (dwarf_get_units(program, unit, &unit, nullptr, nullptr, &root, nullptr) == 0) {
      find_variables(root);
    }
  }

  const DeclaredType& pointee_of_variable(const void* address) {
    const auto found = pointers_.find(reinterpret_cast<std::uintptr_t>(address));
    return found == pointers_.end() ? unknown_ : type_of(found->second);
  }

 private:
  void find_variables(Dwarf_Die scope) {
    for (Dwarf_Die entry : children_of(scope)) {
      const int tag = dwarf_tag(&entry);
      if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block) {
        find_variables(entry);
      } else if (tag == DW_TAG_variable) {
        const std::optional<std::uintptr_t> address = address_of(entry);
        const std::optional<Dwarf_Die> pointer = type_entry_of(entry);
        if (address && pointer) {
          pointers_[*address] = *pointer;
        }
      }
    }
  }

  // Of a member, of an array's elements, or of what a pointer points to.
  const DeclaredType& type_of(Dwarf_Die owner) {
    std::optional<Dwarf_Die> entry = type_entry_of(owner);
    if (!entry) {
      return unknown_;
    }
    const Dwarf_Off key = dwarf_dieoffset(&*entry);
    if (!types_.contains(key)) {
      types_.emplace(key, read_type(*entry));
    }
    return types_.at(key);
  }

  DeclaredType read_type(Dwarf_Die entry) {
    using enum DeclaredType::Kind;
    DeclaredType type{.name = name_of_entry(entry)};
    if (Dwarf_Word size = 0; dwarf_aggregate_size(&entry, &size) == 0) {
      type.size = static_cast<std::int64_t>(size);
    }
    const int tag = dwarf_tag(&entry);
    if (tag == DW_TAG_base_type) {
      type.kind = kind_of_base_type(entry);
    } else if (tag == DW_TAG_enumeration_type) {
      type.kind = enumeration;
    } else if (tag == DW_TAG_pointer_type) {
      type.kind = pointer;
    } else if (tag == DW_TAG_array_type && dwarf_hasattr(&entry, DW_AT_GNU_vector) == 0) {
      type.kind = array;
      type.element = &type_of(entry);
    } else if ((tag == DW_TAG_structure_type || tag == DW_TAG_class_type) && type.size > 0) {
      type.kind = read_members(entry, type.members) ? record : unknown;
    }
    return type;
  }

  // Whether each has a place of its own, in whole bytes.
  bool read_members(Dwarf_Die record, std::vector<DeclaredType::Member>& members) {
    for (Dwarf_Die part : children_of(record)) {
      const int tag = dwarf_tag(&part);
      const bool is_static = dwarf_hasattr(&part, DW_AT_declaration) != 0;
      if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || is_static) {
        continue;
      }
      const std::optional<std::int64_t> offset = constant_of(part, DW_AT_data_member_location);
      const DeclaredType& type = type_of(part);
      if (!offset || type.size == 0 || dwarf_hasattr(&part, DW_AT_bit_size) != 0) {
        return false;
      }
      members.push_back({name_of_entry(part), *offset, &type});
    }
    return true;
  }

  std::unordered_map<std::uintptr_t, Dwarf_Die> pointers_;  // The type of each static variable.
  std::unordered_map<Dwarf_Off, DeclaredType> types_;
  DeclaredType unknown_;
};

}  // namespace

const DeclaredType& pointee_of_variable(const void* address) {
  static auto* const info = new DebugInfo;
  return info->pointee_of_variable(address);
}

}  // namespace forkjoin::mpi

#else

const forkjoin::mpi::DeclaredType& forkjoin::mpi::pointee_of_variable(const void* /*address*/) {
  static const auto* const unknown = new DeclaredType;
  return *unknown;
}

#endif
