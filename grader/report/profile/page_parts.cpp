#include "report/profile/page_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "profile/source_lines.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

// The share as text, over a bar that is full for `most`.
std::string share_cell_html(double share, double most) {
  if (!(share > 0)) {
    return "<td></td>";
  }
  return fmt::format(R"(<td class="share" style="--bar:{:.0f}%">{}</td>)",
                     share < most ? 100 * share / most : 100, share_text(share));
}

std::string line_id(const ProfileSide& side, std::size_t file, std::size_t line) {
  return fmt::format("{}-{}-{}", side.key, file, line);
}

std::string hottest_lines_html(const ProfileSide& side) {
  constexpr std::size_t most_rows = 6;
  std::string rows;
  const std::vector<HotLine>& lines = side.run->hot_lines;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    // The others are in the source below.
    if (i < most_rows || (lines[i].place.line == 0 && lines[i].share >= 0.01)) {
      rows += fmt::format("<tr>{}<td>{}</td><td class=\"{}\">{}</td></tr>\n",
                          share_cell_html(lines[i].share, 1), place_html(side, lines[i].place),
                          lines[i].place.line > 0 ? "code" : "elsewhere",
                          escape_markup(trim(lines[i].text)));
    }
  }
  return R"(<table class="listing hottest">)" + rows + "</table>\n";
}

std::string source_file_html(const ProfileSide& side, std::size_t index) {
  const SourceFile& file = side.sources->at(index);
  std::map<std::size_t, double> shares;
  double total = 0;
  for (const HotLine& line : side.run->hot_lines) {
    if (line.place.file == file.name && line.place.line > 0 && line.share > 0) {
      shares[line.place.line] += line.share;
      total += line.share;
    }
  }
  double most = 0;
  for (const auto& [line, share] : shares) {
    most = std::max(most, share);
  }
  std::string rows;
  std::size_t number = 0;
  for (const std::string& line : lines_of(escape_markup(file.text))) {
    const double share = shares.contains(++number) ? shares.at(number) : 0;
    const std::string heat = share > 0 ? fmt::format(R"( class="hot{}" style="--heat:{:.2f}")",
                                                     share == most ? " peak" : "", share / most)
                                       : "";
    rows +=
        fmt::format("<tr id=\"{}\"{}>{}<th>{}</th><td class=\"code\">{}</td></tr>\n",
                    line_id(side, index, number), heat, share_cell_html(share, 1), number, line);
  }
  return fmt::format(R"(<details{}><summary><code>{}</code> {} of the time</summary>)"
                     R"(<div class="pane" tabindex="0"><table class="listing source">{})"
                     "</table></div></details>\n",
                     index == 0 || total >= 0.05 ? " open" : "", escape_markup(file.name),
                     share_text(total), rows);
}

std::string profile_table_html(const ProfileTable& table) {
  std::string rows = "<tr>";
  const auto alignment = [](const std::vector<ProfileTable::Cell>& cells, std::size_t i) {
    return i < cells.size() && std::holds_alternative<double>(cells[i]) ? R"( class="number")" : "";
  };
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    rows += fmt::format("<th{}>{}</th>", alignment(table.rows[0], i),
                        escape_markup(table.columns[i].title));
  }
  for (const std::vector<ProfileTable::Cell>& cells : table.rows) {
    rows += "</tr>\n<tr>";
    for (std::size_t i = 0; i < cells.size(); ++i) {
      rows += fmt::format("<td{}>{}</td>", alignment(cells, i), escape_markup(cell_text(cells[i])));
    }
  }
  return fmt::format(R"(<h4>{} {}</h4><div class="pane" tabindex="0"><table class="data">{})"
                     "</tr></table></div>\n",
                     escape_markup(table.title), origin_html(table.origin), rows);
}

// A span is [start, end, kind, index of its label], and a message [from, to, sent, received,
// bytes].
std::string timeline_data(const Timeline& timeline) {
  std::map<std::pair<std::string, SourceLine>, std::size_t> indices;
  Strings labels;
  Strings tracks;
  for (const TimelineTrack& track : timeline.tracks) {
    Strings spans;
    for (const TimelineSpan& span : track.spans) {
      if (!std::isfinite(span.start + span.end)) {
        continue;
      }
      const auto [label, is_new] = indices.try_emplace({span.label, span.place}, labels.size());
      if (is_new) {
        labels.push_back(
            fmt::format("[{},{}]", json_string(span.label), json_string(place_text(span.place))));
      }
      spans.push_back(fmt::format("[{:.9g},{:.9g},{},{}]", span.start, span.end,
                                  static_cast<int>(span.kind), label->second));
    }
    tracks.push_back(
        fmt::format(R"({{"name":{},"spans":[{}]}})", json_string(track.name), join(spans, ",")));
  }
  Strings messages;
  for (const TimelineMessage& message : timeline.messages) {
    if (std::max(message.from, message.to) < tracks.size() &&
        std::isfinite(message.sent + message.received + message.bytes)) {
      messages.push_back(fmt::format("[{},{},{:.9g},{:.9g},{}]", message.from, message.to,
                                     message.sent, message.received, message.bytes));
    }
  }
  return fmt::format(R"({{"seconds":{},"labels":[{}],"tracks":[{}],"messages":[{}]}})",
                     timeline_seconds(timeline), join(labels, ","), join(tracks, ",\n"),
                     join(messages, ","));
}

}  // namespace

std::string origin_html(Origin origin) {
  return origin == Origin::measured
             ? ""
             : fmt::format(R"(<span class="origin">{}</span>)", name_of(origin));
}

std::string place_html(const ProfileSide& side, const SourceLine& place) {
  const auto file = std::ranges::find(*side.sources, place.file, &SourceFile::name);
  const std::string text = escape_markup(place_text(place));
  return file == side.sources->end() || place.line < 1
             ? text
             : fmt::format(R"(<a href="#{}">{}</a>)",
                           line_id(side, file - side.sources->begin(), place.line), text);
}

std::string source_html(const ProfileSide& side) {
  if (side.run->hot_lines.empty()) {
    return "";
  }
  std::string html = hottest_lines_html(side);
  for (std::size_t file = 0; file < side.sources->size(); ++file) {
    html += source_file_html(side, file);
  }
  return html;
}

std::string hot_loop_html(const ProfileSide& side) {
  double most = 0;
  for (const LoopRow& row : side.run->hot_loop) {
    most = std::max(most, row.place.line == 0 ? row.share : 0);
  }
  std::string rows;
  for (const LoopRow& row : side.run->hot_loop) {
    const std::string text = escape_markup(trim(row.text));
    rows += row.place.line > 0 ? fmt::format(
                                     "<tr class=\"statement\"><td colspan=\"2\">{} <span "
                                     "class=\"code\">{}</span></td></tr>\n",
                                     place_html(side, row.place), text)
                               : fmt::format("<tr>{}<td class=\"instruction\">{}</td></tr>\n",
                                             share_cell_html(row.share, most), text);
  }
  return rows.empty() ? ""
                      : R"(<div class="pane" tabindex="0"><table class="listing loop">)" + rows +
                            "</table></div>\n";
}

std::string tables_html(const ProfileSide& side) {
  std::string html;
  for (const ProfileTable& table : side.run->tables) {
    html += table.rows.empty() ? "" : profile_table_html(table);
  }
  return html;
}

std::string timeline_html(const ProfileSide& side) {
  const Timeline& timeline = side.run->timeline;
  if (timeline.tracks.empty() || timeline_seconds(timeline) == 0) {
    return "";
  }
  return fmt::format(R"(<div class="timeline"><div class="tools">{}</div>)"
                     R"(<script type="application/json">{}</script>)"
                     "<noscript>The timeline needs JavaScript.</noscript></div>\n",
                     origin_html(timeline.origin), timeline_data(timeline));
}

}  // namespace forkjoin
