// The format of the result channel. Its file starts with a key, which the harness wipes. Then come
// the records, one a line: a tag that takes the key to compute, then fields between tabs.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace forkjoin {

// On standard error, before a stack that the harness prints.
constexpr std::string_view stack_heading = "\nFORKJOIN: stack\n";

struct ChannelKey {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool operator==(const ChannelKey&) const = default;
};

constexpr std::size_t tag_length = 16;

// SipHash-2-4, the message authentication code of Aumasson and Bernstein.
inline std::uint64_t siphash(ChannelKey key, std::string_view message) {
  std::uint64_t a = key.low ^ 0x736F6D6570736575;
  std::uint64_t b = key.high ^ 0x646F72616E646F6D;
  std::uint64_t c = key.low ^ 0x6C7967656E657261;
  std::uint64_t d = key.high ^ 0x7465646279746573;
  const auto mix = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      a += b;
      c += d;
      b = std::rotl(b, 13) ^ a;
      d = std::rotl(d, 16) ^ c;
      a = std::rotl(a, 32) + d;
      c += b;
      b = std::rotl(b, 17) ^ c;
      d = std::rotl(d, 21) ^ a;
      c = std::rotl(c, 32);
    }
  };
  for (std::size_t start = 0; start <= message.size(); start += 8) {
    const std::string_view bytes = message.substr(start, 8);
    std::uint64_t word = bytes.size() < 8 ? std::uint64_t{message.size()} << 56 : 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      word |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
    }
    d ^= word;
    mix(2);
    a ^= word;
  }
  c ^= 0xFF;
  mix(4);
  return a ^ b ^ c ^ d;
}

// The tag covers the record's place in the file, so a record cannot be moved or repeated.
inline std::string tag_of(ChannelKey key, std::size_t offset, std::string_view record) {
  std::uint64_t bits = siphash(key, std::to_string(offset) + ' ' + std::string(record));
  std::string tag(tag_length, '0');
  for (char& digit : tag) {
    digit = "0123456789abcdef"[bits % 16];
    bits /= 16;
  }
  return tag;
}

// One line, without a null character.
inline std::string encode_record(const std::vector<std::string>& fields) {
  std::string line;
  for (const std::string& field : fields) {
    line += &field == fields.data() ? "" : "\t";
    for (const char letter : field) {
      switch (letter) {
        case '\t':
          line += "\\t";
          break;
        case '\n':
          line += "\\n";
          break;
        case '\0':
          line += "\\0";
          break;
        case '\\':
          line += "\\\\";
          break;
        default:
          line += letter;
      }
    }
  }
  return line + '\n';
}

}  // namespace forkjoin
