// Where an answer's time goes, as plain data. Each back end fills in what applies to it, and the
// reports show whatever is there. Texts may hold the student's names and code, so they must be
// printable, and a report must escape them.
#pragma once

#include <compare>
#include <variant>
#include <vector>

#include "course/bottleneck.hpp"
#include "support/files.hpp"

namespace forkjoin {

enum class Origin : std::uint8_t {
  measured,
  simulated,  // Counted by a simulator.
  estimated,  // Computed by a model.
};

struct SourceLine {
  std::string file;  // Its name within the answer.
  int line = 0;      // 0 if there is none.

  auto operator<=>(const SourceLine&) const = default;
};

struct Diagnosis {
  Bottleneck bottleneck = Bottleneck::unknown;
  std::string sentence;  // One, which names the bottleneck and gives the evidence for it.
  std::string advice;    // What to try next.
  SourceLine place;
  std::string lesson;  // A chapter and a heading's anchor: "02-memory#blocking".
};

struct HotLine {
  SourceLine place;  // None for time outside the answer.
  double share = 0;  // Of the time, from 0 to 1.
  std::string text;  // The line's code, or else what the time was spent on.
};

// One number about the whole call. Those of the answer and the reference are paired by `key`.
struct Figure {
  std::string key;    // For JSON: "branch_miss_rate".
  std::string label;  // "branch misses"
  double value = 0;
  std::string unit;  // "%" goes with a value from 0 to 100.
  Origin origin = Origin::measured;
  bool is_headline = false;  // The terminal has room for about six.
};

struct ProfileTable {
  struct Column {
    std::string key;  // For JSON.
    std::string title;
  };
  using Cell = std::variant<std::string, double>;

  std::string key;  // For JSON: "kernels".
  std::string title;
  Origin origin = Origin::measured;
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;  // The most important first.
};

// What one call does, and what the machine can do. A value of 0 is not known.
struct Throughput {
  double bytes = 0;
  double flops = 0;
  double peak_bytes_per_second = 0;
  double peak_flops_per_second = 0;
  Origin bytes_origin = Origin::measured;
  Origin flops_origin = Origin::measured;
  std::string limits;  // Whose they are, and how they were found: "measured on 2 cores, ...".
};

// A row of the hot loop: a source line, or an instruction of the source line above it.
struct LoopRow {
  SourceLine place;  // None for an instruction.
  std::string text;
  double share = 0;  // Of the time.
};

struct TimelineSpan {
  enum class Kind : std::uint8_t { work, wait, overhead, transfer };

  double start = 0;  // In seconds since the start of the call.
  double end = 0;
  Kind kind = Kind::work;
  std::string label;
  SourceLine place;
};

// A thread, a rank, a stream or the host. Its spans are in order, and do not overlap.
struct TimelineTrack {
  std::string name;
  std::vector<TimelineSpan> spans;
};

struct TimelineMessage {
  std::size_t from = 0;  // Indices of tracks.
  std::size_t to = 0;
  double sent = 0;
  double received = 0;
  double bytes = 0;
};

struct Timeline {
  Origin origin = Origin::measured;
  std::vector<TimelineTrack> tracks;  // None if there is no timeline.
  std::vector<TimelineMessage> messages;
};

// Of the answer, or of the reference.
struct RunProfile {
  double seconds = 0;                      // Of one call.
  Origin origin = Origin::measured;        // Of `seconds` and `hot_lines`.
  std::optional<Origin> hot_lines_origin;  // If it is another.
  Diagnosis diagnosis;
  std::vector<HotLine> hot_lines;  // The hottest first.
  Throughput throughput;
  std::vector<Figure> figures;
  std::vector<ProfileTable> tables;
  std::vector<LoopRow> hot_loop;
  Timeline timeline;
  Strings notes;  // Sentences on what is missing or simulated, and why.
};

struct Profile {
  std::string input;    // What was run: "the benchmark", or "the test Suite.Name".
  std::string machine;  // On what: a processor and its cores, or a card.
  RunProfile answer;
  std::optional<RunProfile> reference;
  bool against_stub = false;  // In a handout, `reference` is the stub's.
  Strings command;            // Runs the kept program by itself. Empty if it cannot run here.
  std::string failure;        // Why there is no profile. Then all else is empty.
};

// Leaves only the numbers: nothing that quotes the code, or names a part of it.
void remove_code(RunProfile& profile);

}  // namespace forkjoin
