// A hash table by address that can be emptied at once. It is used for every sector that a block
// touches.
#pragma once

#include <cstdint>
#include <vector>

namespace gpusim::sampling {

template <typename Value>
class AddressTable {
 public:
  struct Found {
    Value& value;
    bool is_new;
  };

  Found find(std::uint64_t key) {
    if (2 * count_ >= entries_.size()) {
      grow();
    }
    Entry& entry = slot_for(key);
    const bool is_new = entry.generation != generation_;
    if (is_new) {
      entry = {key, generation_, Value()};
      ++count_;
    }
    return {entry.value, is_new};
  }

  void clear() {
    ++generation_;
    count_ = 0;
  }

 private:
  struct Entry {
    std::uint64_t key = 0;
    std::uint32_t generation = 0;
    Value value{};
  };

  // Neighbouring keys stay neighbours, which is kind to the host's caches.
  Entry& slot_for(std::uint64_t key) {
    const std::size_t mask = entries_.size() - 1;
    std::size_t slot = (((key >> 3) * 0x9E3779B97F4A7C15 >> 32) + (key & 7)) & mask;
    while (entries_[slot].generation == generation_ && entries_[slot].key != key) {
      slot = (slot + 1) & mask;
    }
    return entries_[slot];
  }

  void grow() {
    std::vector<Entry> old(std::max<std::size_t>(4096, 4 * entries_.size()));
    old.swap(entries_);
    for (const Entry& entry : old) {
      if (entry.generation == generation_) {
        slot_for(entry.key) = entry;
      }
    }
  }

  std::vector<Entry> entries_;
  std::uint32_t generation_ = 1;
  std::size_t count_ = 0;
};

}  // namespace gpusim::sampling
