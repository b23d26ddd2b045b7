// `tex`, `tld4`, `suld`, `sust`, `txq` and `suq`, on texture and surface objects.
#include "gpusim/runtime/textures.hpp"

#include <cmath>

#include "gpusim/ptx/instructions/families.hpp"
#include "gpusim/ptx/instructions/reals.hpp"
#include "gpusim/ptx/memory.hpp"
#include "gpusim/runtime/findings.hpp"

namespace gpusim::ptx {
namespace {

// The first inputs of an instruction are the object, the layer and then the coordinates.
struct Geometry {
  unsigned dimensions = 1;
  bool is_layered = false;
  bool is_cube = false;

  std::size_t inputs() const { return 2 + dimensions; }
};

Geometry take_geometry(Opcode& opcode) {
  const std::string_view name = opcode.take_any({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
  if (name.empty()) {
    opcode.refuse();
  }
  const bool is_cube = name.ends_with("cube");
  return {is_cube ? 3U : name[name.size() - 2] - '0', name.starts_with('a'), is_cube};
}

// A vector may have more elements than are needed.
void append_elements(Decoder& decoder, const Term& vector, std::size_t first, std::size_t count,
                     Type type, std::vector<Operand>& inputs) {
  const std::vector<Term> items =
      vector.kind == Term::Kind::list ? vector.items : std::vector{vector};
  if (items.size() < first + count) {
    decoder.opcode.refuse();
  }
  for (std::size_t i = first; i < first + count; ++i) {
    inputs.push_back(decoder.input(items[i], type));
  }
}

std::vector<Operand> object_and_coordinates(Decoder& decoder, const Term& address,
                                            Geometry geometry, Type type) {
  if (address.kind != Term::Kind::address || address.items.size() != 2) {
    decoder.opcode.refuse();
  }
  std::vector<Operand> inputs = {decoder.input(address.items[0], u64)};
  if (geometry.is_layered) {
    append_elements(decoder, address.items[1], 0, 1, u32, inputs);
  } else {
    inputs.push_back(decoder.constant(0));
  }
  append_elements(decoder, address.items[1], geometry.is_layered ? 1 : 0, geometry.dimensions, type,
                  inputs);
  return inputs;
}

const Texture& object_of(const Interpreter& machine, Bits handle, unsigned lane, bool is_surface) {
  const Texture* texture = texture_named(handle);
  const std::string kind = is_surface ? "surface" : "texture";
  if (texture == nullptr || texture->is_surface != is_surface) {
    machine.fail({.fault = Fault::memory,
                  .message = "a kernel uses a " + kind + " object that does not exist",
                  .advice = "Check the result of the call that should have created it."},
                 lane);
  }
  if (texture->destroyed != nullptr) {
    fatal({.fault = Fault::memory,
           .message = "a kernel uses a " + kind + " object after it was destroyed",
           .places = {place_of_lane(machine.warp(), lane, ""),
                      place_with(texture->destroyed, "destroyed here")},
           .advice = "Destroy an object only after its last use."});
  }
  return *texture;
}

// Calls `visit` with each object that the lanes name, and the lanes that name it.
template <typename Visit>
void for_each_object(Interpreter& machine, const Instruction& instruction, Mask lanes,
                     bool is_surface, Visit visit) {
  const Register& handles = machine.read(instruction.inputs[0]);
  while (lanes != 0) {
    const Bits handle = handles.get(first_of(lanes));
    Mask same = 0;
    for (const unsigned lane : LanesIn(lanes)) {
      same |= handles.get(lane) == handle ? 1U << lane : 0;
    }
    visit(object_of(machine, handle, first_of(lanes), is_surface), same);
    lanes &= ~same;
  }
}

void emit_on_object(Decoder& decoder, Action action, std::vector<Operand> outputs,
                    std::vector<Operand> inputs, std::size_t addresses) {
  Instruction& instruction = decoder.emit(std::move(action), std::move(outputs), std::move(inputs));
  instruction.addresses = addresses;
  instruction.dependence = Dependence::own;
}

// After the coordinates, its inputs are the level or the two gradients, and then any offsets.
struct Fetch {
  Geometry geometry;
  Type result;
  bool is_integer = false;
  std::size_t level_inputs = 0;
  std::optional<unsigned> gathered_channel;
};

// One of the four values that a lane gets.
struct FetchedValue {
  std::uint32_t bits = 0;
  double sum = 0;
  std::uint32_t origin = 0;
};

double level_from_gradients(const Texture& texture, std::span<const double> gradients) {
  const std::size_t dimensions = gradients.size() / 2;
  std::array<double, 2> lengths{};
  for (std::size_t i = 0; i < gradients.size(); ++i) {
    double& length = lengths.at(i / dimensions);
    length = std::hypot(length, gradients[i] * texture.levels[0].size.at(i % dimensions));
  }
  return std::log2(std::ranges::max(lengths));
}

TexturePoint point_of(const Fetch& fetch, const Texture& texture, const Interpreter& machine,
                      const Instruction& instruction, unsigned lane) {
  auto input = instruction.inputs.begin() + 1;
  const auto next_integer = [&] {
    return static_cast<std::int32_t>(machine.read(*input++).low[lane]);
  };
  const auto next_real = [&] { return double{std::bit_cast<float>(next_integer())}; };
  TexturePoint point{.dimensions = fetch.geometry.dimensions,
                     .is_integer = fetch.is_integer,
                     .is_direction = fetch.geometry.is_cube,
                     .layer = static_cast<std::uint32_t>(next_integer())};
  for (unsigned axis = 0; axis < point.dimensions; ++axis) {
    point.position.at(axis) = fetch.is_integer ? next_integer() : next_real();
  }
  if (fetch.level_inputs == 1) {
    point.level = fetch.is_integer ? next_integer() : next_real();
  } else if (fetch.level_inputs > 1) {
    std::array<double, 6> gradients{};
    std::generate_n(gradients.begin(), fetch.level_inputs, next_real);
    point.level = level_from_gradients(texture, std::span(gradients).first(fetch.level_inputs));
  }
  for (unsigned axis = 0; input != instruction.inputs.end(); ++axis) {
    point.offset.at(axis) = next_integer();
  }
  return point;
}

using TapsByLane = std::array<std::vector<Tap>, 32>;
using ValuesByLane = std::array<std::array<FetchedValue, 4>, 32>;

// The lanes read their taps of this number together.
void read_taps(const Fetch& fetch, const Texture& texture, Interpreter& machine, Mask lanes,
               const TapsByLane& taps, std::size_t number, ValuesByLane& values) {
  Mask having = 0;
  Mask reading = 0;
  for (const unsigned lane : LanesIn(lanes)) {
    having |= number < taps[lane].size() ? 1U << lane : 0;
    reading |= has_lane(having, lane) && taps[lane][number].address != 0 ? 1U << lane : 0;
  }
  const TexelFormat& format = texture.format;
  MemoryAccess access(machine, StateSpace::global, {.bytes = format.bytes()}, reading);
  for (const unsigned lane : LanesIn(reading)) {
    access.set_address(lane, taps[lane][number].address);
  }
  access.check();
  const unsigned first = fetch.gathered_channel.value_or(0);
  const unsigned end = fetch.gathered_channel ? first + 1 : format.channels;
  for (const unsigned lane : LanesIn(having)) {
    const Tap& tap = taps[lane][number];
    for (std::size_t channel = first; channel < end; ++channel) {
      FetchedValue& value = values[lane].at(fetch.gathered_channel ? number : channel);
      value.bits = read_channel(texture, tap.address, channel);
      value.sum += tap.weight * std::bit_cast<float>(value.bits);
      value.origin = std::max(value.origin, access.origin_of(lane, channel * format.channel_bytes,
                                                             format.channel_bytes));
    }
  }
}

void run_fetch(const Fetch& fetch, const Texture& texture, Interpreter& machine,
               const Instruction& instruction, Mask lanes) {
  static TapsByLane& taps = *new TapsByLane;
  std::size_t most_taps = 0;
  for (const unsigned lane : LanesIn(lanes)) {
    (fetch.gathered_channel ? find_gathered_taps : find_taps)(
        texture, point_of(fetch, texture, machine, instruction, lane), taps[lane]);
    most_taps = std::max(most_taps, taps[lane].size());
  }
  ValuesByLane values{};
  for (std::size_t number = 0; number < most_taps; ++number) {
    read_taps(fetch, texture, machine, lanes, taps, number, values);
  }
  for (const unsigned lane : LanesIn(lanes)) {
    const bool is_filtered = taps[lane].size() > 1 && !fetch.gathered_channel;
    for (std::size_t i = 0; i < 4; ++i) {
      const FetchedValue& value = values[lane][i];
      const Bits bits = is_filtered ? from_double(value.sum, f32) : value.bits;
      machine.write(instruction.outputs[i])
          .set(lane,
               fetch.result.bits == 32 ? bits : from_double(to_double(bits, f32), fetch.result));
      if (value.origin != 0) {
        machine.make_undefined(instruction.outputs[i], lane, value.origin);
      }
    }
  }
}

void decode_fetch(Decoder& decoder, bool gathers) {
  Opcode& opcode = decoder.opcode;
  const Type coordinate = opcode.type(1);
  Fetch fetch{take_geometry(opcode), opcode.type(), !coordinate.is_real()};
  const std::size_t dimensions = fetch.geometry.dimensions;
  const std::string_view mode = opcode.take_any({"base", "level", "grad"});
  if (gathers) {
    fetch.gathered_channel = std::string_view("rgba").find(opcode.take_any({"r", "g", "b", "a"}));
  }
  const std::vector<Operand> outputs = decoder.outputs(decoder.term(0));
  std::vector<Operand> inputs =
      object_and_coordinates(decoder, decoder.term(1), fetch.geometry, coordinate);
  std::size_t next = 2;
  if (mode == "level") {
    inputs.push_back(decoder.input(next++, coordinate));
  }
  for (int i = 0; i < 2 && mode == "grad"; ++i) {
    append_elements(decoder, decoder.term(next++), 0, dimensions, f32, inputs);
  }
  fetch.level_inputs = inputs.size() - fetch.geometry.inputs();
  if (next < decoder.term_count() && decoder.term(next).kind == Term::Kind::list) {
    append_elements(decoder, decoder.term(next++), 0, dimensions, u32, inputs);
  }
  if (!opcode.take("v4") || outputs.size() != 4 || next != decoder.term_count() ||
      (mode == "grad" && fetch.geometry.is_cube)) {
    opcode.refuse();
  }
  const auto action = [=](Interpreter& machine, const Instruction& instruction, Mask lanes) {
    for_each_object(machine, instruction, lanes, false, [&](const Texture& texture, Mask same) {
      run_fetch(fetch, texture, machine, instruction, same);
    });
  };
  emit_on_object(decoder, action, outputs, inputs, inputs.size());
}

struct SurfaceTransfer {
  Geometry geometry;
  Type type;
  std::size_t bytes = 0;
  bool stores = false;
  std::string_view outside;  // "trap", "clamp" or "zero".
};

// 0 if the lane is to skip its access.
Address surface_address(const SurfaceTransfer& transfer, const Texture& surface,
                        const Interpreter& machine, const Instruction& instruction, unsigned lane) {
  const Image& image = surface.levels[0];
  const auto input = [&](std::size_t index) {
    return static_cast<std::int32_t>(machine.read(instruction.inputs[index]).low[lane]);
  };
  TexelIndex index = {0, 0, input(1)};
  for (unsigned axis = 0; axis < transfer.geometry.dimensions; ++axis) {
    index.at(axis) = input(2 + axis);
  }
  const auto row_bytes = static_cast<std::int64_t>(image.size[0] * surface.format.bytes());
  const TexelIndex last = {row_bytes - static_cast<std::int64_t>(transfer.bytes), image.size[1] - 1,
                           image.size[2] - 1};
  for (unsigned axis = 0; axis < 3; ++axis) {
    std::int64_t& at = index.at(axis);
    if (at >= 0 && at <= last.at(axis)) {
      continue;
    }
    if (transfer.outside == "trap") {
      machine.fail(
          {.fault = Fault::memory,
           .message = std::string("out of bounds: a surface is used at ") + "xyz"[axis] + " = " +
                      std::to_string(at) + ", and the last is " + std::to_string(last.at(axis)),
           .advice = "The x coordinate of a surface is in bytes. Compare each coordinate "
                     "with the size, or pass cudaBoundaryModeClamp."},
          lane, transfer.stores ? "writes" : "reads");
    }
    if (transfer.outside == "zero" || last.at(axis) < 0) {
      return 0;
    }
    at = std::clamp<std::int64_t>(at, 0, last.at(axis));
  }
  return image.row(index[1], index[2]) + index[0];
}

void run_surface_transfer(const SurfaceTransfer& transfer, Interpreter& machine,
                          const Instruction& instruction, Mask lanes) {
  std::array<Address, 32> addresses{};
  Mask inside = 0;
  for_each_object(machine, instruction, lanes, true, [&](const Texture& surface, Mask same) {
    for (const unsigned lane : LanesIn(same)) {
      addresses[lane] = surface_address(transfer, surface, machine, instruction, lane);
      inside |= addresses[lane] != 0 ? 1U << lane : 0;
    }
  });
  MemoryAccess access(machine, StateSpace::global,
                      {.use = transfer.stores ? Use::write : Use::read, .bytes = transfer.bytes},
                      inside);
  for (const unsigned lane : LanesIn(inside)) {
    access.set_address(lane, addresses[lane]);
  }
  access.check();
  if (transfer.stores) {
    access.store(std::span(instruction.inputs).subspan(transfer.geometry.inputs()),
                 transfer.type.bytes());
  }
  for (std::size_t i = 0; i < instruction.outputs.size(); ++i) {
    access.load(instruction.outputs[i], i * transfer.type.bytes(), transfer.type);
    for (const unsigned lane : LanesIn(lanes & ~inside)) {
      machine.write(instruction.outputs[i]).set(lane, 0);
    }
  }
}

void decode_surface_transfer(Decoder& decoder, bool stores) {
  Opcode& opcode = decoder.opcode;
  opcode.ignore({"b", "v2", "v4", "ca", "cg", "cs", "cv", "wb", "wt"});
  SurfaceTransfer transfer{.geometry = take_geometry(opcode),
                           .type = opcode.type(),
                           .stores = stores,
                           .outside = opcode.take_any({"trap", "clamp", "zero"})};
  std::vector<Operand> inputs =
      object_and_coordinates(decoder, decoder.term(stores ? 0 : 1), transfer.geometry, u32);
  const std::vector<Operand> data =
      stores ? decoder.inputs(decoder.term(1), transfer.type) : decoder.outputs(decoder.term(0));
  transfer.bytes = data.size() * transfer.type.bytes();
  if (!std::has_single_bit(transfer.bytes) || transfer.bytes > 32) {
    opcode.refuse();
  }
  if (stores) {
    inputs.insert(inputs.end(), data.begin(), data.end());
  }
  const auto action = [=](Interpreter& machine, const Instruction& instruction, Mask lanes) {
    run_surface_transfer(transfer, machine, instruction, lanes);
  };
  emit_on_object(decoder, action, stores ? std::vector<Operand>() : data, inputs,
                 transfer.geometry.inputs());
}

Bits property_of(const Texture& texture, std::string_view name, std::size_t level) {
  const Image& image = texture.levels[std::min(level, texture.levels.size() - 1)];
  if (name == "num_mipmap_levels") {
    return texture.levels.size();
  }
  if (name == "normalized_coords") {
    return texture.has_normalised_coordinates ? 1 : 0;
  }
  return name == "width" ? image.size[0] : image.size[name == "height" ? 1 : 2];
}

void decode_texture_query(Decoder& decoder, bool is_surface) {
  const bool has_level = decoder.opcode.take("level");
  const std::string_view name = decoder.opcode.take_any(
      {"width", "height", "depth", "array_size", "num_mipmap_levels", "normalized_coords"});
  const auto action = [=](Interpreter& machine, const Instruction& instruction, Mask lanes) {
    for_each_object(
        machine, instruction, lanes, is_surface, [&](const Texture& texture, Mask same) {
          for (const unsigned lane : LanesIn(same)) {
            machine.write(instruction.outputs[0])
                .set(lane,
                     property_of(texture, name, machine.read(instruction.inputs[1]).low[lane]));
          }
        });
  };
  emit_on_object(decoder, action, {decoder.output(0)},
                 {decoder.memory(decoder.term(1)).base,
                  has_level ? decoder.input(2, u32) : decoder.constant(0)},
                 2);
}

}  // namespace

bool decode_texture(Decoder& decoder) {
  const std::string_view name = decoder.opcode.name();
  if (name == "tex" || name == "tld4") {
    decode_fetch(decoder, name == "tld4");
  } else if (name == "suld" || name == "sust") {
    decode_surface_transfer(decoder, name == "sust");
  } else if (name == "txq" || name == "suq") {
    decode_texture_query(decoder, name == "suq");
  } else {
    return false;
  }
  return true;
}

}  // namespace gpusim::ptx
