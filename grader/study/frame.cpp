#include "study/frame.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/layout.hpp"

namespace forkjoin {
namespace {

// Under the head, under the body, the status and the keys.
constexpr std::size_t fixed_rows = 4;

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) {
    all += text;
  }
  return all;
}

// A low window gives its rows to the body.
Strings head_rows(const Frame& frame, Size size) {
  Strings rows = fold_text(frame.head, size.columns);
  rows.resize(std::min(rows.size(), size.rows / 4));
  return rows;
}

std::string rows_beyond(std::string_view arrow, std::size_t hidden) {
  return hidden == 0 ? "" : fmt::format(" {} {} ", arrow, count_of(hidden, "more line"));
}

// A line across the screen, which says what lies beyond it.
std::string edge(const std::string& label, Size size, const Style& style) {
  return style.faint(repeated("─", size.columns - std::min(size.columns, columns_of(label) + 2))) +
         (label.empty() ? "" : style.doubtful(label)) + style.faint("──");
}

std::string status_row(const Frame& frame, Size size, const Style& style) {
  const std::size_t cells = std::min<std::size_t>(size.columns / 4, 25);
  std::size_t full = cells * frame.done / std::max<std::size_t>(frame.exercises, 1);
  full = std::min(cells, std::max<std::size_t>(full, frame.done > 0 ? 1 : 0));
  return fmt::format("{}{} {} of {} done   {}", style.good(repeated("█", full)),
                     style.faint(repeated("░", cells - full)), frame.done, frame.exercises,
                     frame.status);
}

// Those before the last two give way in a narrow window.
std::string keys_row(const Frame& frame, Size size, const Style& style) {
  Strings keys;
  for (const std::string& key : split(replace_all(frame.keys, "  ", "\n"), '\n')) {
    keys.push_back(style.strong(before(key, " ")) + " " + std::string(after(key, " ")));
  }
  while (keys.size() > 2 && columns_of(join(keys, "  ")) > size.columns) {
    keys.erase(keys.end() - 3);
  }
  return join(keys, "  ");
}

}  // namespace

std::size_t body_height(const Frame& frame, Size size) {
  const std::size_t taken =
      fixed_rows + head_rows(frame, size).size() + fold_text(frame.notice, size.columns).size();
  return std::max(size.rows, taken + 1) - taken;
}

Strings draw_frame(const Frame& frame, std::size_t top, Size size, const Style& style) {
  const std::size_t end = top + body_height(frame, size);
  Strings rows = head_rows(frame, size);
  rows.push_back(edge(rows_beyond("↑", top), size, style));
  for (std::size_t row = top; row < end; ++row) {
    rows.push_back(row < frame.body.size() ? frame.body[row] : "");
  }
  const std::string below = rows_beyond("↓", frame.body.size() - std::min(end, frame.body.size()));
  rows.push_back(edge((frame.is_cut ? " ←→ wide lines " : "") + below, size, style));
  rows = rows + fold_text(frame.notice.empty() ? "" : style.doubtful(frame.notice), size.columns) +
         Strings{status_row(frame, size, style), keys_row(frame, size, style)};
  rows.erase(rows.begin(), rows.end() - static_cast<std::ptrdiff_t>(size.rows));
  for (std::string& row : rows) {
    row = fold_line(row, size.columns, 0).at(0);
  }
  return rows;
}

}  // namespace forkjoin
