// Values that are made once, when first asked for.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <variant>

namespace forkjoin {

// A thread that asks for a value which another is making waits for it. If `make` throws, nothing is
// kept.
template <typename Value, typename Key = std::monostate>
class Memo {
 public:
  template <typename Make>
  Value& get(const Key& key, const Make& make) {
    Entry& entry = entry_for(key);
    const std::scoped_lock lock(entry.mutex);
    return entry.value ? *entry.value : entry.value.emplace(make());
  }

  template <typename Make>
  Value& get(const Make& make) {
    return get(Key(), make);
  }

 private:
  struct Entry {
    std::mutex mutex;
    std::optional<Value> value;
  };

  Entry& entry_for(const Key& key) {
    const std::scoped_lock lock(mutex_);
    return entries_[key];
  }

  std::mutex mutex_;
  std::map<Key, Entry> entries_;
};

}  // namespace forkjoin
