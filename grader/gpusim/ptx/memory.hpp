// The loads and stores of a warp: their addresses, their checks, and the bytes that they move.
#pragma once

#include <cstring>
#include <span>

#include "gpusim/ptx/interpreter.hpp"

namespace gpusim::ptx {

class MemoryAccess {
 public:
  // One may be in use for each `buffer`: 0 or 1.
  MemoryAccess(Interpreter& machine, StateSpace space, const WarpAccess::Kind& kind, Mask lanes,
               unsigned buffer = 0);

  // In the state space. Then call check().
  void set_addresses(const Register& base, Bits offset);
  void set_address(unsigned lane, Bits address);

  // If it is not that of the running instruction.
  void set_site(Site* site) { access_.site = site; }

  // For one of several accesses that stand for a wider one.
  void allow_merging() { access_.kind.may_merge_in_global = true; }

  // For a store that may be copying the padding of a structure.
  void allow_padding() { may_copy_padding_ = true; }

  // Ends the run, or reports, if the access is at fault.
  void check(std::size_t alignment);
  void check() { check(access_.kind.bytes); }

  Address address(unsigned lane) const { return access_.addresses[lane]; }

  // `offset` counts from each lane's address. A register is undefined where nothing was written.
  void load(Operand output, std::size_t offset, Type type);
  void store(std::span<const Operand> elements, std::size_t bytes);
  void store(unsigned lane, const void* from, std::size_t offset, std::size_t bytes);

  // The origin of these bytes that a lane reads, or 0 if any of them is defined.
  std::uint32_t origin_of(unsigned lane, std::size_t offset, std::size_t bytes) const;
  Mask lanes_reading_unwritten() const { return access_.reads_unwritten; }

  // After the store. In global memory, an undefined value counts as used, unless it may be padding.
  void store_undefined(unsigned lane, std::size_t offset, std::size_t bytes, std::uint32_t origin);

  // After the stores of single lanes.
  void finish_store();

 private:
  Mask private_lanes() const;

  Interpreter& machine_;
  StateSpace space_;
  Mask lanes_;
  WarpAccess& access_;
  Mask changed_ = 0;
  bool may_copy_padding_ = false;
};

inline Bits read_bytes(Address address, std::size_t bytes) {
  switch (bytes) {
    case 1:
      return *reinterpret_cast<const std::uint8_t*>(as_pointer(address));
    case 2:
      return *reinterpret_cast<const std::uint16_t*>(as_pointer(address));
    case 4:
      return *reinterpret_cast<const std::uint32_t*>(as_pointer(address));
    default:
      return *reinterpret_cast<const Bits*>(as_pointer(address));
  }
}

inline void write_bytes(Address address, std::size_t bytes, Bits value) {
  switch (bytes) {
    case 1:
      *reinterpret_cast<std::uint8_t*>(as_pointer(address)) = value;
      break;
    case 2:
      *reinterpret_cast<std::uint16_t*>(as_pointer(address)) = value;
      break;
    case 4:
      *reinterpret_cast<std::uint32_t*>(as_pointer(address)) = value;
      break;
    default:
      *reinterpret_cast<Bits*>(as_pointer(address)) = value;
  }
}

}  // namespace gpusim::ptx
