#pragma once

#include <mutex>

template <typename T>
struct Cell {
  void add(T x) {
    const std::scoped_lock lock(mutex);
    value += x;
  }

  T value{};
  std::mutex mutex;
};
