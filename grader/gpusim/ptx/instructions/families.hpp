// Each function decodes one family of opcodes, and returns false for any other.
#pragma once

#include "gpusim/ptx/decoder.hpp"

namespace gpusim::ptx {

bool decode_instruction(Decoder& decoder);

bool decode_marker(Decoder& decoder);
bool decode_move(Decoder& decoder);
bool decode_conversion(Decoder& decoder);
bool decode_comparison(Decoder& decoder);
bool decode_floating(Decoder& decoder);
bool decode_integer(Decoder& decoder);
bool decode_bitwise(Decoder& decoder);
bool decode_video(Decoder& decoder);
bool decode_load_or_store(Decoder& decoder);
bool decode_async_copy(Decoder& decoder);
bool decode_barrier(Decoder& decoder);
bool decode_warp_operation(Decoder& decoder);
bool decode_matrix(Decoder& decoder);
bool decode_texture(Decoder& decoder);
bool decode_control(Decoder& decoder);

// What the families and the decoder borrow from each other.
Computation logic_on_predicates(std::string_view name);
Computation logical_not();
Computation address_addition();
Computation copy_of(Type type);
Operand widened(Decoder& decoder, Operand narrow, Type type);  // To 64 bits.
Operand local_address(Decoder& decoder, std::size_t offset);
Operand special_register(Decoder& decoder, std::string_view name);

// A function that the device's runtime supplies, such as vprintf. Empty if there is none.
Action system_call(Decoder& decoder, std::string_view name, const std::vector<Slot>& arguments,
                   const std::vector<Slot>& results);

// The lanes of `mask` wait for each other.
void emit_warp_rendezvous(Decoder& decoder, Operand mask);

// An arrival or a count of bytes at a lane's mbarrier. `address` is in the state space.
void arrive_at_mbarrier(Interpreter& machine, StateSpace space, unsigned lane, Bits address,
                        int arrivals, std::int64_t more_bytes);

}  // namespace gpusim::ptx
