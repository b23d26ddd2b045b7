// Mnemonics are regular enough for rules on their parts to do: `vfmadd231ps` is a VEX-encoded (v)
// fused multiply-add (fmadd) of packed (p) single-precision (s) values. The first operand is the
// destination, and in the older two-operand forms it is a source as well.
#include "profile/cpu/instruction.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "support/text.hpp"

namespace forkjoin::cpu {
namespace {

constexpr int first_vector = 16;
constexpr int first_mask = 48;
constexpr RegisterSet flags_register = RegisterSet{1} << 56;
constexpr RegisterSet vector_registers = RegisterSet{0xFFFFFFFF} << first_vector;
constexpr RegisterSet rax_and_rdx = 0b101;

using Names = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view text, Names starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

bool is_any_of(std::string_view text, Names names) {
  return std::ranges::find(names, text) != names.end();
}

// -1 if it is none.
int register_number(std::string_view name) {
  static const auto numbers = [] {
    std::map<std::string, int, std::less<>> all;
    int number = 0;
    for (const std::string& names :
         split("rax eax ax al ah,rcx ecx cx cl ch,rdx edx dx dl dh,rbx ebx bx bl bh,rsp esp sp spl,"
               "rbp ebp bp bpl,rsi esi si sil,rdi edi di dil",
               ',')) {
      for (const std::string& one : words_of(names)) {
        all[one] = number;
      }
      ++number;
    }
    for (int i = 0; i < 32; ++i) {
      const std::string digits = std::to_string(i);
      all["xmm" + digits] = all["ymm" + digits] = all["zmm" + digits] = first_vector + i;
      if (i < 8) {
        all["k" + digits] = first_mask + i;
      } else if (i < 16) {
        const std::string whole = "r" + digits;
        all[whole] = all[whole + "d"] = all[whole + "w"] = all[whole + "b"] = i;
      }
    }
    return all;
  }();
  const auto found = numbers.find(name);
  return found == numbers.end() ? -1 : found->second;
}

RegisterSet register_bit(int number) {
  return number < 0 ? 0 : RegisterSet{1} << number;
}

std::uint64_t hexadecimal(std::string_view text) {
  text = text.starts_with("0x") ? text.substr(2) : text;
  std::uint64_t value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value, 16);
  return value;
}

int operand_bytes(std::string_view operand) {
  static const std::map<std::string_view, int> sizes = {
      {"BYTE", 1},     {"WORD", 2},     {"DWORD", 4}, {"QWORD", 8}, {"XMMWORD", 16},
      {"YMMWORD", 32}, {"ZMMWORD", 64}, {"xmm", 16},  {"ymm", 32},  {"zmm", 64}};
  const auto found =
      sizes.find(contains(operand, " ") ? before(operand, " ") : operand.substr(0, 3));
  return found == sizes.end() ? 8 : found->second;
}

// Such as `DWORD PTR [rax+rcx*4-0x10]`. objdump's comment has an address that is relative to rip.
void read_memory_operand(std::string_view operand, std::string_view comment, Instruction& into) {
  MemoryOperand memory{.bytes = operand_bytes(operand), .is_known = !contains(operand, "fs:")};
  const std::string inside = replace_all(std::string(before(after(operand, "["), "]")), "-", "+-");
  for (const std::string& term : split(inside, '+')) {
    const int number = register_number(before(term, "*"));
    into.address_reads |= register_bit(number);
    if (term == "rip") {
      memory.is_in_program = true;
    } else if (number >= first_vector) {
      memory.is_known = false;
    } else if (number >= 0 && (contains(term, "*") || memory.base >= 0)) {
      memory.index = number;
      memory.scale = leading_number<std::uint64_t>(after(term, "*")).value_or(1);
    } else if (number >= 0) {
      memory.base = number;
    } else {
      memory.offset = term.starts_with('-') ? -hexadecimal(term.substr(1)) : hexadecimal(term);
    }
  }
  memory.offset = memory.is_in_program ? hexadecimal(trim(comment)) : memory.offset;
  into.memory = memory;
}

// `name` has no v in front.
Operation vector_operation(std::string_view name) {
  if (starts_with_any(name, {"fmadd", "fmsub", "fnmadd", "fnmsub"})) {
    return Operation::fma;
  }
  if (starts_with_any(name, {"div", "sqrt"})) {
    return Operation::division;
  }
  if (contains(name, "gather") || contains(name, "scatter")) {
    return Operation::gather;
  }
  if (starts_with_any(name, {"cmp", "pcmp", "comi", "ucomi", "ptest", "test"})) {
    return Operation::compare;
  }
  if (starts_with_any(name, {"perm", "shuf", "pshuf", "unpck", "punpck", "insert", "pinsr",
                             "extract", "pextr", "align", "palignr", "movlh", "movhl", "pack"})) {
    return Operation::shuffle;
  }
  if (starts_with_any(name, {"add", "sub", "mul", "min", "max", "hadd", "rsqrt", "rcp", "padd",
                             "psub", "pmul", "pmadd", "pmin", "pmax", "pabs"})) {
    return Operation::arithmetic;
  }
  return starts_with_any(name, {"mov", "pmov", "broadcast", "pbroadcast"}) ? Operation::move
                                                                           : Operation::other;
}

Operation general_operation(std::string_view name) {
  if (name.starts_with('j')) {
    return name == "jmp" ? Operation::other : Operation::branch;
  }
  if (is_any_of(name, {"cmp", "test", "bt"}) || starts_with_any(name, {"kortest", "ktest"})) {
    return Operation::compare;
  }
  if (starts_with_any(name, {"mov", "kmov"})) {
    return Operation::move;
  }
  if (name == "call") {
    return Operation::call;
  }
  if (name == "pause") {
    return Operation::pause;
  }
  return is_any_of(name, {"div", "idiv"}) ? Operation::division : Operation::other;
}

void describe_vector_work(std::string_view name, int widest, Instruction& into) {
  const std::string_view ending = name.substr(name.size() - std::min<std::size_t>(name.size(), 2));
  const bool is_integer = name.starts_with('p') && !name.starts_with("perm");
  const bool is_scalar =
      (!is_integer && is_any_of(ending, {"ss", "sd"}) && !contains(name, "cast")) ||
      is_any_of(name, {"movd", "movq"}) || contains(name, "2si");
  into.operation = vector_operation(name);
  into.is_floating = !is_integer && is_any_of(ending, {"ss", "sd", "ps", "pd"});
  into.vector_bytes = is_scalar ? 0 : widest;
  if (into.is_floating && into.computes()) {
    const int lanes = is_scalar ? 1 : widest / (ending.ends_with('d') ? 8 : 4);
    into.flops = lanes * (into.operation == Operation::fma ? 2 : 1);
  }
}

struct OperandRoles {
  bool writes_first = true;
  bool reads_first = false;
};

OperandRoles roles_of(const Instruction& instruction, const Strings& operands, bool is_vector) {
  const std::string& name = instruction.mnemonic;
  const Operation operation = instruction.operation;
  const bool sets_only_flags = operation == Operation::compare &&
                               (!is_vector || contains(name, "comi") || name.ends_with("ptest"));
  const bool is_wide_arithmetic =
      is_any_of(name, {"mul", "imul", "div", "idiv"}) && operands.size() == 1;
  if (sets_only_flags || is_wide_arithmetic || name.starts_with('j') ||
      is_any_of(name, {"call", "push"})) {
    return {.writes_first = false, .reads_first = true};
  }
  if (name.starts_with('v')) {
    const bool merges = contains(operands[0], "{k") && !contains(operands[0], "{z}") &&
                        !contains(operands[0], "[") && operation != Operation::compare;
    return {.reads_first = merges || operation == Operation::fma ||
                           starts_with_any(name, {"vpternlog", "vpdp", "vpermt2", "vpermi2"})};
  }
  const bool replaces = operation == Operation::move || (operands.size() > 2 && !is_vector) ||
                        starts_with_any(name, {"lea", "pop", "set", "cvt", "tzcnt", "lzcnt"});
  return {.reads_first = !replaces};
}

void add_implicit_operands(const Strings& operands, Instruction& into) {
  const std::string& name = into.mnemonic;
  if (into.operation == Operation::branch || starts_with_any(name, {"cmov", "set", "adc", "sbb"})) {
    into.reads |= flags_register;
  }
  if ((into.operation == Operation::compare && into.writes == 0) ||
      is_any_of(name, {"add", "sub", "and", "or", "xor", "inc", "dec", "neg", "shl", "shr", "sar",
                       "adc", "sbb", "cmpxchg"})) {
    into.writes |= flags_register;
  }
  if (is_any_of(name, {"mul", "imul", "div", "idiv"}) && operands.size() == 1) {
    into.reads |= into.operation == Operation::division ? rax_and_rdx : 1;
    into.writes |= rax_and_rdx;
  }
  // `xor eax,eax` gives 0 whatever was there.
  if (contains(name, "xor") && operands.size() >= 2 && operands.back() == operands.end()[-2]) {
    into.reads = 0;
  }
}

void read_operands(const Strings& operands, std::string_view comment, Instruction& into) {
  int widest = 0;
  for (const std::string& operand : operands) {
    if (register_bit(register_number(before(operand, "{"))) & vector_registers) {
      widest = std::max(widest, operand_bytes(operand));
    }
  }
  const std::string& name = into.mnemonic;
  if (widest > 0) {
    describe_vector_work(std::string_view(name).substr(name.starts_with('v') ? 1 : 0), widest,
                         into);
  }
  const OperandRoles roles = roles_of(into, operands, widest > 0);
  for (const std::string& operand : operands) {
    const bool is_first = &operand == operands.data();
    const bool is_read = !is_first || roles.reads_first;
    const bool is_written = is_first && roles.writes_first;
    into.reads |= register_bit(register_number(before(after(operand, "{"), "}")));
    if (contains(operand, "[") || contains(operand, "fs:")) {
      read_memory_operand(operand, comment, into);
      into.loads = is_read;
      into.stores = is_written;
    } else {
      const RegisterSet bit = register_bit(register_number(before(operand, "{")));
      into.reads |= is_read ? bit : 0;
      into.writes |= is_written ? bit : 0;
    }
  }
}

}  // namespace

std::uint64_t MemoryOperand::address(const std::array<std::uint64_t, 16>& registers,
                                     std::uint64_t load_address) const {
  return offset + (is_in_program ? load_address : 0) + (base < 0 ? 0 : registers[base]) +
         (index < 0 ? 0 : registers[index] * scale);
}

bool Instruction::is_spill() const {
  return memory && ((reads | writes) & vector_registers) != 0 && memory->index < 0 &&
         (memory->base == stack_pointer ||
          (memory->base == frame_pointer && static_cast<std::int64_t>(memory->offset) < 0));
}

Instruction decode_instruction(std::string_view text) {
  Instruction instruction;
  const std::string_view code = trim(before(text, " # "));
  instruction.callee = before(before(after(code, "<"), ">"), "@");
  Strings words = words_of(before(code, " <"));
  instruction.text = join(words, " ");
  bool repeats = false;
  while (words.size() > 1 && (words[0].starts_with("rep") ||
                              is_any_of(words[0], {"lock", "notrack", "bnd", "cs", "data16"}))) {
    instruction.is_atomic |= words[0] == "lock";
    repeats |= words[0].starts_with("rep");
    words.erase(words.begin());
  }
  if (words.empty()) {
    return instruction;
  }
  const std::string& name = instruction.mnemonic = words[0];
  instruction.operation = repeats ? Operation::block_copy : general_operation(name);
  if (words.size() == 1 || repeats || starts_with_any(name, {"nop", "prefetch"})) {
    return instruction;
  }
  const Strings operands = split(join({words.begin() + 1, words.end()}, " "), ',');
  read_operands(operands, after(text, " # "), instruction);
  add_implicit_operands(operands, instruction);
  instruction.is_atomic |= name == "xchg" && instruction.memory;
  if (name == "lea") {
    instruction.reads |= std::exchange(instruction.address_reads, 0);
    instruction.memory.reset();
    instruction.loads = false;
  }
  return instruction;
}

}  // namespace forkjoin::cpu
