// Stores a column for each field, but calls std::sqrt, whose errno keeps the loop scalar.

#include <array>
#include <cmath>
#include <vector>

#include "struct_of_arrays.hpp"

namespace {

struct Columns : Scene {
  std::array<std::vector<float>, 4> field;
  std::vector<std::uint32_t> masks;

  std::size_t size() const override { return masks.size(); }

  Ball get(std::size_t i) const override {
    return {field[0][i], field[1][i], field[2][i], field[3][i], masks[i]};
  }

  void add(const Ball& b) override {
    field[0].push_back(b.x);
    field[1].push_back(b.y);
    field[2].push_back(b.z);
    field[3].push_back(b.radius);
    masks.push_back(b.layers);
  }

  void remove(std::size_t i) override {
    for (auto& column : field) {
      column[i] = column.back();
      column.pop_back();
    }
    masks[i] = masks.back();
    masks.pop_back();
  }

  int count_hits(const Ball& p) const override {
    int n = 0;
    for (std::size_t i = 0; i < masks.size(); i++) {
      const float dx = field[0][i] - p.x;
      const float dy = field[1][i] - p.y;
      const float dz = field[2][i] - p.z;
      const float distance = std::sqrt(dx * dx + dy * dy + dz * dz);
      n += (distance <= field[3][i] + p.radius) & ((masks[i] & p.layers) != 0);
    }
    return n;
  }
};

}  // namespace

std::unique_ptr<Scene> make_scene() {
  return std::make_unique<Columns>();
}
