// Reads and validates exercise.yaml.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "course/bottleneck.hpp"
#include "course/gpu_needs.hpp"
#include "course/verdict.hpp"

namespace forkjoin {

enum class TargetSource : std::uint8_t {
  measured,
  estimated,  // By the GPU simulator.
  minimum,    // Nothing was timed, so this is the least that the pass mark can need.
};

// What a pass mark came to on one machine. A handout has these, since it has no reference.
struct PracticeTarget {
  TargetSource source = TargetSource::minimum;
  double speedup = 0;  // Over the stub. 0 if the stub cannot be timed.
  double seconds = 0;  // Of one call. 0 for a minimum.
  int cores = 0;       // 0 unless threads were timed.
  std::string machine;
};

struct SpeedMarks {
  // Both are ratios to the reference's speed.
  double pass_mark = 0;
  double points_from = 0;

  std::vector<Bottleneck> advice_for;  // Those that the exercise's advice for too-slow fits.

  int most_cores = 16;  // Pass marks are calibrated up to this many.

  // Only in a handout, where they replace the two ratios. The list may be empty.
  std::optional<std::vector<PracticeTarget>> practice_targets;
};

struct Manifest {
  std::string title;
  int order = 0;
  bool optional = false;
  std::string difficulty;  // This and the next are estimates; empty and 0 if none is given.
  int minutes = 0;
  std::string model;
  GpuNeeds gpu;
  Strings files;  // Those of an answer, the main one first. Empty if it is the one usual file.
  Strings given;  // More of the course's files that are built with an answer.
  bool program = false;  // The answer has a `main`, and is judged by what it prints.
  bool simd = false;     // A slow answer is told what the vectoriser made of its loops.
  Verdict stub = Verdict::wrong_answer;
  std::map<Check, double> points;  // A check with 0 points is a gate.
  SpeedMarks speed;
  std::map<std::string, std::string> forbidden;  // Names, and why they are forbidden.
  std::map<Verdict, std::string> advice;         // In place of the grader's general advice.
  double time_limit = 10;                        // Seconds for one run of the tests.
  std::string lesson;                            // A heading in the chapter, as an anchor.
  Strings formerly;                              // The ids that it had before, the oldest first.

  bool has(Check check) const { return points.contains(check); }
  Check deciding_check() const { return check_that_finds(stub); }
  double max_score() const;
};

// Throws UsageError, which starts with `file_name` and the line.
Manifest parse_manifest(std::string_view bytes, const std::string& file_name,
                        const Strings& known_models);

}  // namespace forkjoin
