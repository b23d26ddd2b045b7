#include "support/digest.hpp"

#include <fmt/format.h>
#include <xxhash.h>

namespace forkjoin {
namespace {

// MurmurHash64A with the seed of libstdc++'s std::hash, which version 0.1.0 wrote to disk. It is
// spelled out because std::hash may change with the standard library.
std::uint64_t murmur_hash(std::string_view text) {
  constexpr std::uint64_t seed = 0xc70f6907;
  constexpr std::uint64_t multiplier = 0xc6a4a7935bd1e995;
  const auto mix = [](std::uint64_t bits) { return bits ^ (bits >> 47); };
  std::uint64_t hash = seed ^ (text.size() * multiplier);
  for (std::size_t start = 0; start < text.size(); start += 8) {
    const std::string_view bytes = text.substr(start, 8);
    std::uint64_t word = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      word |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
    }
    hash ^= bytes.size() == 8 ? mix(word * multiplier) * multiplier : word;
    hash *= multiplier;
  }
  return mix(mix(hash) * multiplier);
}

}  // namespace

std::string digest(std::string_view text, Hash hash) {
  return fmt::format(
      "{:016x}", hash == Hash::xxh3 ? XXH3_64bits(text.data(), text.size()) : murmur_hash(text));
}

bool is_digest_of(std::string_view stored, std::string_view text) {
  return stored == digest(text) || stored == digest(text, Hash::murmur);
}

}  // namespace forkjoin
