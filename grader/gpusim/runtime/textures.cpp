// The formulas are those of "Texture Fetching" in the CUDA programming guide.
#include "gpusim/runtime/textures.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <deque>

namespace gpusim {
namespace {

std::deque<Texture>& all_textures() {
  static auto* const all = new std::deque<Texture>;
  return *all;
}

// A place in one image, in texels.
struct ImagePoint {
  const Image* image = nullptr;
  unsigned dimensions = 1;
  std::array<double, 3> position{};
  std::array<AddressMode, 3> modes{};
  std::int64_t slice = 0;
};

// Gives the face, and turns the direction into normalised coordinates on it.
unsigned project_on_cube(std::array<double, 3>& position) {
  const auto [x, y, z] = position;
  unsigned axis = std::abs(y) > std::abs(z) ? 1 : 2;
  axis = std::abs(x) > std::abs(position.at(axis)) ? 0 : axis;
  const unsigned face = (2 * axis) + (position.at(axis) < 0 ? 1 : 0);
  const std::array across = {-z, z, x, x, x, -x};
  const std::array down = {-y, -y, z, -z, -y, -y};
  const double major = std::abs(position.at(axis));
  position = {((across.at(face) / major) + 1) / 2, ((down.at(face) / major) + 1) / 2, 0};
  return face;
}

ImagePoint locate_in(const Texture& texture, const Image& image, const TexturePoint& point) {
  ImagePoint place{&image, point.dimensions, point.position, texture.address_modes};
  const std::int64_t faces = point.is_direction ? 6 : 1;
  const std::int64_t last_layer = std::max<std::int64_t>((image.size[2] / faces) - 1, 0);
  place.slice = faces * std::min<std::int64_t>(point.layer, last_layer);
  if (point.is_direction) {
    place.slice = std::min(place.slice + project_on_cube(place.position), image.size[2] - 1);
    place.dimensions = 2;
    place.modes.fill(AddressMode::clamp);
  }
  const bool is_normalised =
      point.is_direction || (texture.has_normalised_coordinates && !point.is_integer);
  for (unsigned axis = 0; axis < place.dimensions; ++axis) {
    double& x = place.position.at(axis);
    x = is_normalised ? static_cast<float>(x * image.size.at(axis)) : x;
    x = (std::isnan(x) ? 0 : std::clamp(x, -0x1p40, 0x1p40)) + point.offset.at(axis);
    AddressMode& mode = place.modes.at(axis);
    mode = is_normalised || mode == AddressMode::border ? mode : AddressMode::clamp;
  }
  return place;
}

// Negative for the border.
std::int64_t apply_mode(AddressMode mode, std::int64_t index, std::int64_t size) {
  const std::int64_t in_period = ((index % (2 * size)) + (2 * size)) % (2 * size);
  switch (mode) {
    case AddressMode::wrap:
      return in_period % size;
    case AddressMode::mirror:
      return std::min(in_period, (2 * size) - 1 - in_period);
    case AddressMode::clamp:
      return std::clamp<std::int64_t>(index, 0, size - 1);
    default:
      return index < size ? index : -1;
  }
}

// The hardware keeps 8 bits of a fraction.
double fraction_of(double x) {
  return std::round((x - std::floor(x)) * 256) / 256;
}

// A bit of `corner` for each axis picks the later of the two texels around the place.
Tap tap_at(const Texture& texture, const ImagePoint& place, bool interpolates, unsigned corner) {
  Tap tap;
  TexelIndex index = {0, 0, place.slice};
  for (unsigned axis = 0; axis < place.dimensions; ++axis) {
    const double x = place.position.at(axis) - (interpolates ? 0.5 : 0);
    const unsigned step = corner >> axis & 1;
    if (interpolates) {
      tap.weight *= step == 1 ? fraction_of(x) : 1 - fraction_of(x);
    }
    index.at(axis) =
        apply_mode(place.modes.at(axis), static_cast<std::int64_t>(std::floor(x)) + step,
                   place.image->size.at(axis));
  }
  if (std::ranges::min(index) >= 0) {
    tap.address = place.image->row(index[1], index[2]) + (index[0] * texture.format.bytes());
  }
  return tap;
}

void add_taps(const Texture& texture, const TexturePoint& point, double level, double weight,
              std::vector<Tap>& taps) {
  if (weight == 0) {
    return;
  }
  const ImagePoint place =
      locate_in(texture, texture.levels.at(static_cast<std::size_t>(level)), point);
  const bool interpolates = texture.filters && !point.is_integer;
  for (unsigned corner = 0; corner < (interpolates ? 1U << place.dimensions : 1); ++corner) {
    if (const Tap tap = tap_at(texture, place, interpolates, corner); tap.weight != 0) {
      taps.push_back({tap.address, tap.weight * weight});
    }
  }
}

float half_to_float(std::uint32_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto mantissa = static_cast<float>(bits & 1023);
  float magnitude = std::ldexp(mantissa + (exponent == 0 ? 0 : 1024), std::max(exponent, 1) - 25);
  if (exponent == 31) {
    magnitude = mantissa == 0 ? INFINITY : NAN;
  }
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

float linear_from_srgb(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

}  // namespace

std::uint64_t add_texture(Texture texture) {
  all_textures().push_back(std::move(texture));
  return all_textures().size();
}

Texture* texture_named(std::uint64_t handle) {
  return handle - 1 < all_textures().size() ? &all_textures()[handle - 1] : nullptr;
}

void find_taps(const Texture& texture, const TexturePoint& point, std::vector<Tap>& taps) {
  taps.clear();
  double level = std::fmax(point.level + texture.level_bias, texture.least_level);
  level = std::fmax(std::fmin(level, texture.greatest_level), 0);
  level = std::fmin(level, static_cast<double>(texture.levels.size() - 1));
  level = texture.filters_levels ? level : std::round(level);
  add_taps(texture, point, std::floor(level), 1 - fraction_of(level), taps);
  add_taps(texture, point, std::ceil(level), fraction_of(level), taps);
}

void find_gathered_taps(const Texture& texture, const TexturePoint& point, std::vector<Tap>& taps) {
  taps.clear();
  // The position is rounded to 8 bits of fraction before the texels are chosen.
  ImagePoint place = locate_in(texture, texture.levels[0], point);
  for (double& x : place.position) {
    x = std::floor(x) + fraction_of(x);
  }
  for (const unsigned corner : {2, 3, 1, 0}) {
    taps.push_back(tap_at(texture, place, true, corner));
  }
}

std::uint32_t read_channel(const Texture& texture, Address texel, unsigned channel) {
  const TexelFormat& format = texture.format;
  if (channel >= format.channels) {
    return 0;
  }
  if (texel == 0) {
    return texture.border.at(channel);
  }
  std::uint32_t bits = 0;
  std::memcpy(&bits, as_pointer(texel + (std::size_t{channel} * format.channel_bytes)),
              format.channel_bytes);
  if (format.kind == TexelFormat::Kind::real) {
    return format.channel_bytes == 4 ? bits : std::bit_cast<std::uint32_t>(half_to_float(bits));
  }
  const unsigned unused = 32 - (8 * format.channel_bytes);
  const bool is_signed = format.kind == TexelFormat::Kind::signed_integer;
  bits = is_signed ? static_cast<std::int32_t>(bits << unused) >> unused : bits;
  if (!texture.reads_normalised) {
    return bits;
  }
  const auto largest = static_cast<float>(~0U >> (unused + (is_signed ? 1 : 0)));
  const float value =
      std::max(static_cast<float>(static_cast<std::int32_t>(bits)) / largest, -1.0F);
  return std::bit_cast<std::uint32_t>(texture.is_srgb && channel < 3 ? linear_from_srgb(value)
                                                                     : value);
}

}  // namespace gpusim
