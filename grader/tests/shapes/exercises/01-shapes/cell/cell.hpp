#pragma once

template <typename T>
struct Cell {
  void add(T /*x*/) {}

  T value{};
};
