// Texture and surface objects, and the texels that a fetch combines.
#pragma once

#include "gpusim/runtime/regions.hpp"

namespace gpusim {

struct TexelFormat {
  enum class Kind : std::uint8_t { signed_integer, unsigned_integer, real };

  Kind kind = Kind::real;
  unsigned channel_bytes = 4;
  unsigned channels = 1;

  std::size_t bytes() const { return std::size_t{channel_bytes} * channels; }
};

using TexelIndex = std::array<std::int64_t, 3>;

// Texels in rows. The third axis counts the slices of a volume, or the layers and faces.
struct Image {
  Address start = 0;
  TexelIndex size = {1, 1, 1};
  std::size_t pitch = 0;

  Address row(std::int64_t y, std::int64_t z) const {
    return start + (pitch * ((z * size[1]) + y));
  }
};

enum class AddressMode : std::uint8_t { wrap, clamp, mirror, border };  // CUDA's numbers.

struct Texture {
  TexelFormat format;
  std::vector<Image> levels;
  bool is_surface = false;
  std::array<AddressMode, 3> address_modes{};
  std::array<std::uint32_t, 4> border{};
  bool has_normalised_coordinates = false;
  bool reads_normalised = false;
  bool is_srgb = false;
  bool filters = false;
  bool filters_levels = false;
  float level_bias = 0;
  float least_level = 0;
  float greatest_level = 0;
  const Site* destroyed = nullptr;
};

// Handles are never used again.
std::uint64_t add_texture(Texture texture);
Texture* texture_named(std::uint64_t handle);  // Even if it has been destroyed. Null if none.

struct TexturePoint {
  unsigned dimensions = 1;
  std::array<double, 3> position{};
  TexelIndex offset{};
  bool is_integer = false;
  bool is_direction = false;  // From the centre of a cubemap.
  std::uint32_t layer = 0;
  double level = 0;
};

// A texel and its share of the result.
struct Tap {
  Address address = 0;  // 0 for the border.
  double weight = 1;
};

// Both replace `taps`. The first leaves out those that have no weight.
void find_taps(const Texture& texture, const TexturePoint& point, std::vector<Tap>& taps);
void find_gathered_taps(const Texture& texture, const TexturePoint& point, std::vector<Tap>& taps);

// The bits that a fetch returns for one channel of one texel.
std::uint32_t read_channel(const Texture& texture, Address texel, unsigned channel);

}  // namespace gpusim
