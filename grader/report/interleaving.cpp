#include "report/interleaving.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "support/encoding.hpp"
#include "support/files.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t table_indent = 6;
constexpr std::size_t table_width = 74;
constexpr std::size_t narrowest_column = 10;

std::string label_of(const Place& place) {
  const std::string file = printable(fs::path(place.file).filename().string());
  return (file.empty() ? "" : file + ":") + std::to_string(place.line);
}

std::string cell_of(const Place& place) {
  return place.line > 0 ? label_of(place) + ": " + place.note : place.note;
}

// Where each thread's column starts. A row has one cell, which may reach into the next column.
std::map<int, std::size_t> place_columns(const std::vector<ThreadStep>& steps) {
  std::map<int, std::size_t> columns;
  std::size_t widest = 0;
  for (const ThreadStep& step : steps) {
    columns[step.thread] = 0;
    widest = std::max(widest, cell_of(step.place).size());
  }
  const std::size_t room =
      (table_width - std::min(widest, table_width)) / std::max<std::size_t>(1, columns.size() - 1);
  const std::size_t width = std::max(narrowest_column, std::min(widest + 2, room));
  std::size_t start = table_indent;
  for (auto& column : columns) {
    column.second = std::exchange(start, start + width);
  }
  return columns;
}

}  // namespace

std::string format_interleaving(const Interleaving& interleaving, const Style& style) {
  if (interleaving.steps.empty()) {
    return "";
  }
  const std::map<int, std::size_t> columns = place_columns(interleaving.steps);
  std::string heading;
  for (const auto& [thread, start] : columns) {
    heading += fmt::format("{:{}}thread {}", "", start - std::min(start, heading.size()), thread);
  }
  std::string text = style.faint(heading) + "\n";
  if (interleaving.is_cut) {
    text += fmt::format("{:{}}{}\n", "", table_indent, style.faint("(earlier steps are left out)"));
  }
  std::map<std::pair<std::string, int>, const Place*> quoted;
  std::size_t label_width = 0;
  for (const auto& [thread, place] : interleaving.steps) {
    text += fmt::format("{:{}}{}\n", "", columns.at(thread),
                        place.line > 0 ? cell_of(place) : style.strong(place.note));
    if (!place.code.empty()) {
      quoted[{place.file, place.line}] = &place;
      label_width = std::max(label_width, label_of(place).size());
    }
  }
  text += quoted.empty() ? "" : "\n";
  for (const auto& [key, place] : quoted) {
    text +=
        fmt::format("{:{}}{}  {}\n", "", table_indent,
                    style.faint(fmt::format("{:>{}}", label_of(*place), label_width)), place->code);
  }
  return text;
}

}  // namespace forkjoin
