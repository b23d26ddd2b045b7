// Reads DWARF 4 and 5, as g++ writes it. The section .debug_info holds a tree of entries for each
// translation unit. An entry starts with the number of an abbreviation, which gives its tag and the
// form of each attribute that follows. Only the answer is compiled with types, so the other units
// are skipped. Whatever is not understood leaves a type unknown, and then nothing is checked.
#include "harness/mpi/debug_info.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace forkjoin::mpi::dwarf {
namespace {

// Past the end, it reads zeros.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool is_at_end() const { return rest_.empty(); }
  const char* position() const { return rest_.data(); }

  std::string_view take(std::uint64_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::uint64_t fixed(std::size_t size) {
    std::uint64_t value = 0;
    int shift = 0;
    for (const unsigned char byte : take(size)) {
      value |= std::uint64_t{byte} << std::exchange(shift, shift + 8);
    }
    return value;
  }

  // LEB128. The sign of a signed number is dropped, since no size or offset has one.
  std::uint64_t variable() {
    std::uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      const std::uint64_t byte = fixed(1);
      value |= shift < 64 ? (byte & 0x7f) << shift : 0;
      if (byte < 0x80) {
        return value;
      }
    }
  }

  std::string_view text() { return take(rest_.find('\0') + 1); }

 private:
  std::string_view rest_;
};

// It stays mapped, because the entries' names point into it.
std::string_view map_own_program() {
  const int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
  if (file < 0) {
    return {};
  }
  const off_t size = lseek(file, 0, SEEK_END);
  void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  return memory == MAP_FAILED ? std::string_view()
                              : std::string_view(static_cast<char*>(memory), size);
}

std::string_view section_of(std::string_view program, std::string_view name) {
  if (program.empty()) {
    return {};
  }
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(program.data());
  const auto* sections = reinterpret_cast<const Elf64_Shdr*>(program.data() + header->e_shoff);
  const char* names = program.data() + sections[header->e_shstrndx].sh_offset;
  for (int index = 0; index < header->e_shnum; ++index) {
    const Elf64_Shdr& section = sections[index];
    if (names + section.sh_name == name && (section.sh_flags & SHF_COMPRESSED) == 0) {
      return program.substr(section.sh_offset, section.sh_size);
    }
  }
  return {};
}

enum class Form : std::uint8_t {
  address = 0x01,
  block2 = 0x03,
  block4 = 0x04,
  data2 = 0x05,
  data4 = 0x06,
  data8 = 0x07,
  string = 0x08,
  block = 0x09,
  block1 = 0x0a,
  data1 = 0x0b,
  flag = 0x0c,
  signed_data = 0x0d,
  string_offset = 0x0e,
  unsigned_data = 0x0f,
  reference4 = 0x13,
  section_offset = 0x17,
  expression = 0x18,
  flag_present = 0x19,
  data16 = 0x1e,
  line_string_offset = 0x1f,
  implicit_constant = 0x21,
};

enum class Attribute : std::uint16_t {
  location = 0x02,
  name = 0x03,
  byte_size = 0x0b,
  bit_size = 0x0d,
  upper_bound = 0x2f,
  count = 0x37,
  member_location = 0x38,
  declaration = 0x3c,
  encoding = 0x3e,
  type = 0x49,
  vector = 0x2107,
};

struct Abbreviation {
  struct Field {
    Attribute attribute;
    Form form;
    std::uint64_t constant;
  };
  std::uint64_t tag = 0;
  bool has_children = false;
  std::vector<Field> fields;
};
using Abbreviations = std::unordered_map<std::uint64_t, Abbreviation>;

Abbreviations read_abbreviations(ByteReader reader) {
  Abbreviations all;
  while (const std::uint64_t number = reader.variable()) {
    Abbreviation& one = all[number];
    one.tag = reader.variable();
    one.has_children = reader.fixed(1) != 0;
    while (const std::uint64_t attribute = reader.variable()) {
      const auto form = static_cast<Form>(std::min<std::uint64_t>(reader.variable(), 0xff));
      one.fields.push_back({static_cast<Attribute>(attribute), form,
                            form == Form::implicit_constant ? reader.variable() : 0});
    }
    reader.variable();
  }
  return all;
}

struct Value {
  std::uint64_t number = 0;
  std::string_view bytes;
};

// Nothing for a form that g++ does not use.
std::optional<Value> read_value(ByteReader& reader, const Abbreviation::Field& field) {
  switch (field.form) {
    case Form::data1:
    case Form::flag:
      return Value{reader.fixed(1)};
    case Form::data2:
      return Value{reader.fixed(2)};
    case Form::data4:
    case Form::reference4:
    case Form::section_offset:
    case Form::string_offset:
    case Form::line_string_offset:
      return Value{reader.fixed(4)};
    case Form::address:
    case Form::data8:
      return Value{reader.fixed(8)};
    case Form::signed_data:
    case Form::unsigned_data:
      return Value{reader.variable()};
    case Form::flag_present:
    case Form::implicit_constant:
      return Value{field.constant};
    case Form::string:
      return Value{.bytes = reader.text()};
    case Form::data16:
      return Value{.bytes = reader.take(16)};
    case Form::block1:
      return Value{.bytes = reader.take(reader.fixed(1))};
    case Form::block2:
      return Value{.bytes = reader.take(reader.fixed(2))};
    case Form::block4:
      return Value{.bytes = reader.take(reader.fixed(4))};
    case Form::block:
    case Form::expression:
      return Value{.bytes = reader.take(reader.variable())};
  }
  return std::nullopt;
}

class DebugInfo {
 public:
  DebugInfo() {
    const std::string_view program = map_own_program();
    strings_ = section_of(program, ".debug_str");
    abbreviations_ = section_of(program, ".debug_abbrev");
    for (ByteReader reader(section_of(program, ".debug_info")); !reader.is_at_end();) {
      const char* start = reader.position();
      read_unit(start, ByteReader(reader.take(reader.fixed(4))));
    }
  }

  const Entry* type_of_variable(const void* address) const {
    const auto found = variables_.find(reinterpret_cast<std::uintptr_t>(address));
    return found == variables_.end() ? nullptr : found->second->type;
  }

 private:
  // Whether the entry is one that a buffer's type can lead to, or may be a static variable.
  static bool is_wanted(std::uint64_t tag) {
    constexpr std::uint64_t subprogram = 0x2e;
    constexpr std::uint64_t parameter = 0x05;
    constexpr std::uint64_t inlined_call = 0x1d;
    return tag <= static_cast<std::uint64_t>(Tag::atomic_type) && tag != subprogram &&
           tag != parameter && tag != inlined_call;
  }

  void read_unit(const char* start, ByteReader reader) {
    const std::uint64_t version = reader.fixed(2);
    reader.take(version == 5 ? 2 : 0);
    const std::uint64_t offset = reader.fixed(4);
    reader.take(version == 5 ? 0 : 1);
    if (version < 4 || version > 5 || offset >= abbreviations_.size()) {
      return;
    }
    const Abbreviations known = read_abbreviations(ByteReader(abbreviations_.substr(offset)));
    const auto is_pointer = [](const auto& one) {
      return one.second.tag == static_cast<std::uint64_t>(Tag::pointer);
    };
    if (std::ranges::none_of(known, is_pointer)) {
      return;
    }
    if (!read_entries(start, reader, known)) {
      variables_.clear();  // Some of their types may lack members.
    }
  }

  bool read_entries(const char* start, ByteReader& reader, const Abbreviations& known) {
    std::vector<Entry*> parents = {nullptr};
    while (!reader.is_at_end() && !parents.empty()) {
      const char* position = reader.position();
      const auto found = known.find(reader.variable());
      if (found == known.end()) {
        parents.pop_back();
        continue;
      }
      const Abbreviation& abbreviation = found->second;
      Entry* entry = is_wanted(abbreviation.tag) ? &entries_[position] : nullptr;
      if (!read_attributes(start, reader, abbreviation, entry)) {
        return false;
      }
      if (entry != nullptr && parents.back() != nullptr) {
        parents.back()->children.push_back(entry);
      }
      if (abbreviation.has_children) {
        parents.push_back(entry);
      }
    }
    return true;
  }

  bool read_attributes(const char* start, ByteReader& reader, const Abbreviation& abbreviation,
                       Entry* entry) {
    if (entry != nullptr) {
      entry->tag = static_cast<Tag>(abbreviation.tag);
    }
    for (const Abbreviation::Field& field : abbreviation.fields) {
      const std::optional<Value> value = read_value(reader, field);
      if (!value) {
        return false;
      }
      if (entry != nullptr) {
        set_attribute(start, field, *value, *entry);
      }
    }
    return true;
  }

  void set_attribute(const char* start, const Abbreviation::Field& field, const Value& value,
                     Entry& entry) {
    // Otherwise it is computed at run time, as the length of a variable-length array is.
    const bool is_constant = value.bytes.empty() && field.form != Form::reference4;
    const auto number = static_cast<std::int64_t>(value.number);
    switch (field.attribute) {
      case Attribute::name:
        if (field.form == Form::string) {
          entry.name = value.bytes.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
        } else if (field.form == Form::string_offset && value.number < strings_.size()) {
          entry.name = &strings_[value.number];
        }
        break;
      case Attribute::type:
        entry.type = field.form == Form::reference4 ? &entries_[start + number] : nullptr;
        break;
      case Attribute::byte_size:
      case Attribute::count:
        entry.size = is_constant ? number : 0;
        break;
      case Attribute::upper_bound:
        entry.size = is_constant ? number + 1 : 0;
        break;
      case Attribute::member_location:
        entry.offset = is_constant ? std::optional(number) : std::nullopt;
        break;
      case Attribute::encoding:
        entry.encoding = static_cast<Encoding>(number);
        break;
      case Attribute::declaration:
        entry.is_declaration = true;
        break;
      case Attribute::bit_size:
      case Attribute::vector:
        entry.is_packed = true;
        break;
      case Attribute::location:
        // The operation DW_OP_addr, and the address.
        if (value.bytes.size() == 9 && value.bytes[0] == 3) {
          variables_[ByteReader(value.bytes.substr(1)).fixed(8)] = &entry;
        }
        break;
    }
  }

  std::string_view strings_;
  std::string_view abbreviations_;
  std::unordered_map<const char*, Entry> entries_;  // By their place in the file.
  std::unordered_map<std::uintptr_t, const Entry*> variables_;
};

}  // namespace

const Entry* type_of_variable(const void* address) {
  static const auto* const info = new DebugInfo;
  return info->type_of_variable(address);
}

}  // namespace forkjoin::mpi::dwarf
