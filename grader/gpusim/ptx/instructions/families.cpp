#include "gpusim/ptx/instructions/families.hpp"

namespace gpusim::ptx {

bool decode_instruction(Decoder& decoder) {
  constexpr std::array families = {
      decode_marker,  decode_move,    decode_conversion,     decode_comparison, decode_floating,
      decode_integer, decode_bitwise, decode_load_or_store,  decode_async_copy, decode_barrier,
      decode_control, decode_matrix,  decode_warp_operation, decode_video,      decode_texture};
  return std::ranges::any_of(families, [&](auto family) { return family(decoder); });
}

}  // namespace gpusim::ptx
