// Works in tiles, but they are far too large for the cache.

#include <algorithm>

#include "blocked_transpose.hpp"

constexpr std::size_t TILE = 2048;

void transpose_image(std::span<const std::uint8_t> in, std::size_t rows, std::size_t columns,
                     std::span<std::uint8_t> out) {
  for (std::size_t ii = 0; ii < rows; ii += TILE) {
    for (std::size_t jj = 0; jj < columns; jj += TILE) {
      for (std::size_t i = ii; i < std::min(ii + TILE, rows); i++) {
        for (std::size_t j = jj; j < std::min(jj + TILE, columns); j++) {
          out[j * rows + i] = in[i * columns + j];
        }
      }
    }
  }
}
