// Skips a ball as soon as its layers, or its distance along one axis, rule out a hit.

#include <cmath>
#include <vector>

#include "struct_of_arrays.hpp"

namespace {

class QuickReject final : public Scene {
  std::vector<Ball> balls;

 public:
  std::size_t size() const override { return balls.size(); }
  Ball get(std::size_t index) const override { return balls[index]; }
  void add(const Ball& ball) override { balls.push_back(ball); }

  void remove(std::size_t index) override {
    balls[index] = balls.back();
    balls.pop_back();
  }

  int count_hits(const Ball& probe) const override {
    int count = 0;
    for (const Ball& ball : balls) {
      if (!(ball.layers & probe.layers)) {
        continue;
      }
      const float reach = ball.radius + probe.radius;
      const float dx = ball.x - probe.x;
      if (std::abs(dx) > reach) {
        continue;
      }
      const float dy = ball.y - probe.y;
      if (std::abs(dy) > reach) {
        continue;
      }
      const float dz = ball.z - probe.z;
      if (std::abs(dz) > reach) {
        continue;
      }
      if (dx * dx + dy * dy + dz * dz <= reach * reach) {
        count++;
      }
    }
    return count;
  }
};

}  // namespace

std::unique_ptr<Scene> make_scene() {
  return std::make_unique<QuickReject>();
}
