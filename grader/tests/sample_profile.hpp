// Profiles that no program was run for, to test the reports on.
#pragma once

#include <fmt/format.h>

#include "report/profile/report.hpp"

namespace forkjoin {

// Four ranks pass a message round a ring. Every text starts with `text`.
inline RunProfile sample_run(const std::string& text, int iterations) {
  using enum TimelineSpan::Kind;
  const SourceLine place{"ring.cpp", 2};
  RunProfile run{
      .seconds = 0.002 * iterations,
      .diagnosis = {Bottleneck::communication, text + " sentence.", text + " advice.", place,
                    "02-memory#blocking"},
      .hot_lines = {{place, 0.75, text + " line"}, {{}, 0.25, text + " library"}},
      .throughput = {.bytes = 4e6 * iterations,
                     .flops = 1e7 * iterations,
                     .peak_bytes_per_second = 20e9,
                     .peak_flops_per_second = 100e9,
                     .flops_origin = Origin::simulated,
                     .limits = "measured on 2 cores"},
      .figures = {{"miss_rate", "cache misses", 12.5, "%", Origin::simulated, true}},
      .tables = {{.key = "calls",
                  .title = text + " title",
                  .columns = {{"call", text + " column"}, {"count", "count"}},
                  .rows = {{text + " cell", 3.0}}}},
      .hot_loop = {{place, text + " statement", 0.75}, {{}, text + " instruction", 0.75}},
      .notes = {text + " note."}};
  for (std::size_t rank = 0; rank < 4; ++rank) {
    TimelineTrack track{.name = fmt::format("rank {}", rank)};
    for (int i = 0; i < iterations; ++i) {
      const double start = 0.002 * i;
      const double sent = start + 0.0004 * static_cast<double>(rank + 1);
      const double end = 0.002 * (i + 1);
      track.spans.push_back({start, sent, work, text + " span", place});
      track.spans.push_back({sent, end, wait, text + " wait", place});
      run.timeline.messages.push_back({rank, (rank + 1) % 4, sent, end, 64});
    }
    run.timeline.tracks.push_back(std::move(track));
  }
  return run;
}

inline ProfileReport sample_report(const fs::path& course, const std::string& text,
                                   int iterations) {
  return {.exercise = "ring",
          .course = course,
          .file = "work/ring/ring.cpp",
          .profile = {.input = text + " input",
                      .machine = text + " machine",
                      .answer = sample_run(text, iterations),
                      .reference = sample_run("Theirs", 1),
                      .command = {"work/ring/build/profile/bin/ring", "two words"}},
          .reference_code = ReferenceCode::shown,
          .sources = {{"ring.cpp", "// first\n" + text + "\n"}},
          .reference_sources = {{"ring.cpp", "// first\nTheirs\n"}},
          .page = "work/ring/build/profile/profile.html"};
}

}  // namespace forkjoin
