#include "classroom/similar_code.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/encoding.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t most_marked_code_bytes = 60'000;  // Of HTML, for one answer.
constexpr std::size_t longest_marked_line = 2'000;
constexpr std::size_t most_lines_shown_whole = 150;
constexpr std::size_t lines_around_a_passage = 3;

struct MarkedLine {
  std::size_t begin = 0;
  std::size_t end = 0;
  bool is_shown = false;
};

std::vector<MarkedLine> lines_to_show(const std::string& text, const std::vector<bool>& is_marked,
                                      bool has_passages) {
  std::vector<MarkedLine> lines;
  for (std::size_t begin = 0; begin < text.size(); begin = lines.back().end + 1) {
    lines.push_back({begin, std::min(text.find('\n', begin), text.size())});
  }
  const bool shows_all = lines.size() <= most_lines_shown_whole || !has_passages;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto end = is_marked.begin() + lines[i].end;
    if (shows_all || std::find(is_marked.begin() + lines[i].begin, end, true) != end) {
      const std::size_t last = std::min(i + lines_around_a_passage, lines.size() - 1);
      for (std::size_t near = i - std::min(i, lines_around_a_passage); near <= last; ++near) {
        lines[near].is_shown = true;
      }
    }
  }
  return lines;
}

std::string marked_line(const std::string& text, const std::vector<bool>& is_marked,
                        const MarkedLine& line) {
  const std::size_t end = std::min(line.end, line.begin + longest_marked_line);
  std::string html;
  for (std::size_t begin = line.begin, next = begin; begin < end; begin = next) {
    while (next < end && is_marked[next] == is_marked[begin]) {
      ++next;
    }
    const std::string piece = escape_markup(std::string_view(text).substr(begin, next - begin));
    html += is_marked[begin] ? "<mark>" + piece + "</mark>" : piece;
  }
  return end < line.end ? html + " &hellip;" : html;
}

}  // namespace

std::string marked_code(const std::vector<SourceFile>& files,
                        const std::vector<similarity::Passage>& passages) {
  std::string html;
  for (std::size_t file = 0; file < files.size(); ++file) {
    const std::string& text = files[file].text;
    std::vector<bool> is_marked(text.size());
    for (const similarity::Passage& passage : passages) {
      if (passage.file == file) {
        std::fill(is_marked.begin() + passage.begin, is_marked.begin() + passage.end, true);
      }
    }
    html += fmt::format("<p class=\"faint\">{}</p>\n<pre>", escape_markup(files[file].name));
    const std::vector<MarkedLine> lines = lines_to_show(text, is_marked, !passages.empty());
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (html.size() > most_marked_code_bytes) {
        return html + "</pre>\n<p>The rest of this answer is too long to show here.</p>\n";
      }
      if (lines[i].is_shown) {
        html +=
            fmt::format("<span><i>{}</i>{}</span>", i + 1, marked_line(text, is_marked, lines[i]));
      } else if (i == 0 || lines[i - 1].is_shown) {
        html += "<span><i>&vellip;</i></span>";
      }
    }
    html += "</pre>\n";
  }
  return html;
}

}  // namespace forkjoin
