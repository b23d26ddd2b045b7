// The look of watch mode: a page between a head and a foot, as the rows of a screen.
#pragma once

#include "report/style.hpp"
#include "study/screen.hpp"

namespace forkjoin {

struct Frame {
  std::string head;     // Lines, like the next two.
  Strings body;         // Rows that fit the screen's width.
  bool is_cut = false;  // Some of them are only a part of their line.
  std::string notice;   // A question, or what a key did.
  std::string status;
  std::size_t done = 0;
  std::size_t exercises = 0;
  std::string keys;  // "h hint  q quit"
};

// How many rows of the body there is room for.
std::size_t body_height(const Frame& frame, Size size);

// Exactly `size.rows` rows, with the body from row `top` on.
Strings draw_frame(const Frame& frame, std::size_t top, Size size, const Style& style);

}  // namespace forkjoin
