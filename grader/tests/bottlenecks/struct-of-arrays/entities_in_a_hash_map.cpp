// Stores large game entities in a hash map under random ids, and walks the map for each probe.

#include <random>
#include <unordered_map>
#include <vector>

#include "struct_of_arrays.hpp"

namespace {

struct Entity {
  Ball ball;
  char description[1000];
};

class World : public Scene {
 public:
  std::size_t size() const override { return ids_.size(); }

  Ball get(std::size_t index) const override { return entities_.at(ids_[index]).ball; }

  void add(const Ball& ball) override {
    std::uint64_t id = generator_();
    while (entities_.contains(id)) {
      id = generator_();
    }
    entities_[id].ball = ball;
    ids_.push_back(id);
  }

  void remove(std::size_t index) override {
    entities_.erase(ids_[index]);
    ids_[index] = ids_.back();
    ids_.pop_back();
  }

  int count_hits(const Ball& probe) const override {
    int hits = 0;
    for (const auto& entry : entities_) {
      const Ball& b = entry.second.ball;
      const float dx = b.x - probe.x;
      const float dy = b.y - probe.y;
      const float dz = b.z - probe.z;
      const float reach = b.radius + probe.radius;
      hits += (dx * dx + dy * dy + dz * dz <= reach * reach) & ((b.layers & probe.layers) != 0);
    }
    return hits;
  }

 private:
  std::unordered_map<std::uint64_t, Entity> entities_;
  std::vector<std::uint64_t> ids_;
  std::mt19937_64 generator_;
};

}  // namespace

std::unique_ptr<Scene> make_scene() {
  return std::make_unique<World>();
}
