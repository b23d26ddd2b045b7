#include "toolchain/linker.hpp"

#include <elf.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace forkjoin {
namespace {

struct SectionKind {
  Elf64_Word type;
  std::string_view name;  // A dot and more may follow.
};

constexpr auto usual_sections = std::to_array<SectionKind>({
    {SHT_PROGBITS, ".text"},
    {SHT_PROGBITS, ".data"},
    {SHT_PROGBITS, ".rodata"},
    {SHT_PROGBITS, ".tdata"},
    {SHT_PROGBITS, ".gcc_except_table"},
    {SHT_PROGBITS, ".eh_frame"},
    {SHT_X86_64_UNWIND, ".eh_frame"},
    {SHT_NOBITS, ".bss"},
    {SHT_NOBITS, ".tbss"},
    {SHT_INIT_ARRAY, ".init_array"},
    {SHT_FINI_ARRAY, ".fini_array"},
    {SHT_NOTE, ".note.gnu.property"},
});

template <typename Record>
std::optional<Record> record_at(std::string_view bytes, std::uint64_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Record)) {
    return std::nullopt;
  }
  Record record{};
  std::memcpy(&record, bytes.data() + offset, sizeof record);
  return record;
}

bool is_usual_section(const Elf64_Shdr& section, std::string_view name) {
  if ((section.sh_flags & SHF_ALLOC) == 0) {  // It is not loaded, like the debugging information.
    const auto type = section.sh_type;
    return name.starts_with(".debug_") || name == ".comment" || name == ".note.GNU-stack"
               ? type == SHT_PROGBITS
               : type == SHT_RELA || type == SHT_GROUP || type == SHT_SYMTAB || type == SHT_STRTAB;
  }
  return std::ranges::any_of(usual_sections, [&](const SectionKind& kind) {
    return section.sh_type == kind.type && name.starts_with(kind.name) &&
           (name.size() == kind.name.size() || name[kind.name.size()] == '.');
  });
}

}  // namespace

bool has_only_usual_sections(std::string_view object) {
  const auto header = record_at<Elf64_Ehdr>(object, 0);
  if (!header || !object.starts_with(ELFMAG) || header->e_ident[EI_CLASS] != ELFCLASS64 ||
      header->e_shnum == 0) {
    return false;
  }
  const auto section_at = [&](std::uint64_t index) {
    return record_at<Elf64_Shdr>(object, header->e_shoff + (index * sizeof(Elf64_Shdr)));
  };
  const auto names = section_at(header->e_shstrndx);
  for (std::uint64_t index = 1; index < header->e_shnum; ++index) {
    const auto section = section_at(index);
    if (!names || !section || names->sh_offset + section->sh_name >= object.size()) {
      return false;
    }
    const std::string_view name = object.substr(names->sh_offset + section->sh_name);
    if (!is_usual_section(*section, name.substr(0, name.find('\0')))) {
      return false;
    }
  }
  return true;
}

Outcome link_with_fastest(const fs::path& answer_object,
                          const std::function<Outcome(const Strings& flags)>& link) {
  if (has_only_usual_sections(read_file(answer_object))) {
    if (Outcome outcome = link({"-fuse-ld=gold", "-fno-use-linker-plugin", "-Wl,--build-id=none"});
        outcome.succeeded()) {
      return outcome;
    }
  }
  return link({});
}

}  // namespace forkjoin
