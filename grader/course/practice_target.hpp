// The targets for speed in a handout's manifest: how they are written, read and chosen.
#pragma once

#include "course/manifest.hpp"

namespace forkjoin {

struct Field;

// A smaller speed-up cannot be told from the noise in timing the stub against itself.
constexpr double least_clear_speedup = 1.15;

// Throws UsageError, which starts with the file and the line.
std::vector<PracticeTarget> read_practice_targets(const Field& list);

const std::string& name_of(TargetSource source);

// The least speed-up that the pass mark can need. It rests on the rule that a stub is slower than
// `points_from`, which `author calibrate` checks. Nothing if that rule says nothing about the stub.
std::optional<PracticeTarget> minimum_target(Verdict stub, double pass_mark, double points_from);

// For a timing with at most that many cores. A measured target comes before an estimated one and a
// minimum, and of several measured ones, that with the most cores.
std::optional<PracticeTarget> target_for_timing(const Manifest& manifest, int usable_cores);

// For the GPU simulator.
std::optional<PracticeTarget> estimated_target(const Manifest& manifest);

// With three significant digits: "15.6x".
std::string format_speedup(double speedup);

// "340 us" or "12.5 ms".
std::string format_call_time(double seconds);

// "15.6x the stub", or "340 us for one call".
std::string describe_goal(const PracticeTarget& target);

// "measured on AMD EPYC, with 4 cores".
std::string describe_origin(const PracticeTarget& target);

}  // namespace forkjoin
