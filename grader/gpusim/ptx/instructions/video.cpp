// The video instructions: arithmetic on a byte or a half of a word, or on all of them side by side.
#include "gpusim/ptx/instructions/families.hpp"

namespace gpusim::ptx {
namespace {

using VideoOperation = std::int64_t (*)(std::int64_t a, std::int64_t b);

VideoOperation video_operation(std::string_view name) {
  using Value = std::int64_t;
  static const std::map<std::string_view, VideoOperation> table = {
      {"add", [](Value a, Value b) { return a + b; }},
      {"sub", [](Value a, Value b) { return a - b; }},
      {"absdiff", [](Value a, Value b) { return std::abs(a - b); }},
      {"min", [](Value a, Value b) { return std::min(a, b); }},
      {"max", [](Value a, Value b) { return std::max(a, b); }},
      {"avrg", [](Value a, Value b) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; }},
      {"shl", [](Value a, Value b) { return a << std::min<Value>(b, 32); }},
      {"shr", [](Value a, Value b) { return a >> std::min<Value>(b, 32); }},
      {"eq", [](Value a, Value b) -> Value { return a == b; }},
      {"ne", [](Value a, Value b) -> Value { return a != b; }},
      {"lt", [](Value a, Value b) -> Value { return a < b; }},
      {"le", [](Value a, Value b) -> Value { return a <= b; }},
      {"gt", [](Value a, Value b) -> Value { return a > b; }},
      {"ge", [](Value a, Value b) -> Value { return a >= b; }}};
  return table.contains(name) ? table.at(name) : nullptr;
}

// A register, or the part of it that a suffix such as `.b2` or `.h0` selects.
struct VideoInput {
  Operand operand = no_operand;
  Type type;
  unsigned shift = 0;

  std::int64_t value_in(Bits word) const { return type.extend(word >> shift); }
};

VideoInput video_input(Decoder& decoder, std::size_t index, Type type) {
  Term term = decoder.term(index);
  const std::size_t size = term.name.size();
  unsigned shift = 0;
  if (type.bits == 32 && size > 3 && term.name[size - 3] == '.') {
    type.bits = term.name[size - 2] == 'b' ? 8 : 16;
    shift = type.bits * (term.name.back() - '0') % 32;
    term.name.remove_suffix(3);
  }
  return {decoder.input(term, u32), type, shift};
}

}  // namespace

bool decode_video(Decoder& decoder) {
  Opcode& opcode = decoder.opcode;
  std::string_view name = opcode.name();
  if (!name.starts_with('v') || name == "vote") {
    return false;
  }
  const unsigned count = name.ends_with('2') || name.ends_with('4') ? name.back() - '0' : 1;
  name = name.substr(1, name.size() - (count == 1 ? 1 : 2));
  const bool compares = name == "set";
  const VideoOperation operation =
      video_operation(compares ? opcode.take_any({"eq", "ne", "lt", "le", "gt", "ge"}) : name);
  if (operation == nullptr) {
    return false;
  }
  const unsigned bits = 32 / count;
  const Type result{compares ? Family::unsigned_integer : opcode.type(0).family, bits};
  const VideoInput a = video_input(decoder, 1, {opcode.type(compares ? 0 : 1).family, bits});
  const VideoInput b = video_input(decoder, 2, {opcode.type(compares ? 1 : 2).family, bits});
  const bool saturates = opcode.take("sat");
  const std::int64_t least = result.is_signed() ? -(std::int64_t{1} << (bits - 1)) : 0;
  const std::int64_t most = least + (std::int64_t{1} << bits) - 1;
  const std::int64_t distance_mask = opcode.take_any({"wrap", "clamp"}) == "wrap" ? 31 : -1;
  const VideoOperation accumulate = video_operation(opcode.take_any({"add", "min", "max"}));
  const auto function = [=](Bits first, Bits second, Bits third, Bits /*d*/) {
    std::int64_t total = Type{result.family, 32}.extend(third);
    Bits packed = 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
      std::int64_t value =
          operation(a.value_in(first >> shift), b.value_in(second >> shift) & distance_mask);
      value = saturates ? std::clamp(value, least, most) : value;
      packed |= Type{.bits = bits}.extend(value) << shift;
      total = accumulate != nullptr ? accumulate(total, value) : total;
    }
    return accumulate != nullptr ? static_cast<Bits>(total) : packed;
  };
  decoder.emit_scalar(
      function, decoder.output(0),
      {a.operand, b.operand, accumulate != nullptr ? decoder.input(3, u32) : decoder.constant(0)});
  return true;
}

}  // namespace gpusim::ptx
