// Rewrites statements as symbols that do not change when code is renamed or reformatted.
#pragma once

#include <cstdint>

#include "similarity/statements.hpp"

namespace forkjoin::similarity {

// Bytes of one of a document's files.
struct Passage {
  std::size_t file = 0;
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct Symbol {
  std::uint64_t value = 0;  // A hash.
  Passage place;
};

// Consecutive symbols of one statement. A whole statement has a symbol for each of its two ends.
using Fragment = std::vector<Symbol>;

struct NormalForm {
  std::vector<Fragment> statements;
  // Equal for two texts that differ only in layout, qualifiers and a consistent renaming.
  std::uint64_t fingerprint = 0;
};

NormalForm normalise(const std::vector<Statement>& statements);

// The hash of a sequence, from that of its beginning and its next element.
constexpr std::uint64_t extend_hash(std::uint64_t hash, std::uint64_t element) {
  const std::uint64_t product = (hash + element + 1) * 0x9E3779B97F4A7C15;
  return product ^ (product >> 29);
}

}  // namespace forkjoin::similarity
