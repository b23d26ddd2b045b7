// Short hashes of text. They are the same on every machine, and do not resist deliberate
// collisions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace forkjoin {

enum class Hash : std::uint8_t {
  xxh3,
  murmur,  // Only for what version 0.1.0 stored: see intake/folder_hash.hpp.
};

// 16 hexadecimal digits.
std::string digest(std::string_view text, Hash hash = Hash::xxh3);

// Whether a digest that was read from disk is that of `text`, by either hash.
bool is_digest_of(std::string_view stored, std::string_view text);

}  // namespace forkjoin
