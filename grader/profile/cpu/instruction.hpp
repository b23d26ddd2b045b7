// What an x86-64 instruction does, from the text that objdump prints for it in Intel's syntax.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace forkjoin::cpu {

enum class Operation : std::uint8_t {
  other,
  move,
  arithmetic,  // On floating-point numbers, or on vectors of integers.
  fma,
  division,  // Or a square root.
  compare,
  shuffle,  // It moves values between lanes.
  gather,   // Or a scatter.
  branch,   // A conditional one.
  call,
  block_copy,  // `rep movs` and its kin.
  pause,
};

// A bit for each register: 16 general ones by their encodings, 32 vectors, 8 masks and the flags.
using RegisterSet = std::uint64_t;
constexpr int stack_pointer = 4;
constexpr int frame_pointer = 5;

struct MemoryOperand {
  int base = -1;  // A general register, or none.
  int index = -1;
  std::uint64_t scale = 1;
  std::uint64_t offset = 0;
  int bytes = 8;
  bool is_in_program = false;  // The offset is an address of the program's file.
  bool is_known = true;        // False for a vector of indices, and for thread-local data.

  std::uint64_t address(const std::array<std::uint64_t, 16>& registers,
                        std::uint64_t load_address) const;
};

struct Instruction {
  std::string text;
  std::string mnemonic;
  Operation operation = Operation::other;
  std::string callee;  // The symbol that a call or a jump names.
  bool is_atomic = false;
  bool is_floating = false;
  int vector_bytes = 0;  // 0 if it works on one value.
  int flops = 0;

  RegisterSet reads = 0;  // Without those of the address.
  RegisterSet address_reads = 0;
  RegisterSet writes = 0;
  std::optional<MemoryOperand> memory;
  bool loads = false;
  bool stores = false;

  bool computes() const {
    return operation == Operation::arithmetic || operation == Operation::fma ||
           operation == Operation::division;
  }
  // Whether it moves a floating-point value or a vector to or from a fixed place on the stack.
  bool is_spill() const;
};

// Any text gives an instruction. For another processor only `text` and `callee` are of use.
Instruction decode_instruction(std::string_view text);

}  // namespace forkjoin::cpu
