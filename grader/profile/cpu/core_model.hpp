// What limits one burst, on a typical core.
#pragma once

#include "profile/cpu/trace.hpp"

namespace forkjoin::cpu {

// Counts of executed instructions.
struct InstructionMix {
  double all = 0;
  double in_libraries = 0;
  double scalar_arithmetic = 0;  // Floating-point.
  double vector_arithmetic = 0;
  double vector_bytes = 0;  // Summed over those.
  double fmas = 0;
  double divisions = 0;
  double loads = 0;
  double stores = 0;
  double spill_loads = 0;
  double spill_stores = 0;
  double compares = 0;
  double branches = 0;
  double shuffles = 0;
  double gathers = 0;
  double calls = 0;
  double vector_accesses = 0;
  double one_lane_moves = 0;

  void add(const Instruction* instruction, double times = 1);
  bool is_scalar() const;
  double arithmetic() const { return scalar_arithmetic + vector_arithmetic; }
};

// Why a burst is as slow as it is. Several of these are kinds of one Bottleneck.
enum class Limit : std::uint8_t {
  none,  // It spins, or is not the answer's to change.
  false_sharing,
  streaming,
  strides,
  scattered_loads,
  pointer_chasing,
  lane_shuffles,
  mispredictions,
  spills,
  tile_in_memory,
  chain,
  scalar,
  divisions,
  instructions,
};

struct BurstLimit {
  Limit limit = Limit::none;
  CodePlace place = 0;  // The instruction that is most to blame.
  double evidence = 0;  // The figure that diagnosis.cpp quotes for this limit.
  double footprint = 0;
  InstructionMix mix;
  bool is_full_of_tests = false;  // Several branches stand between its FMAs.
};

struct CoreOptions {
  bool wants_vectors = false;  // The task is to vectorise.
  // False sharing is blamed if it costs this much of what the core needs anyway.
  double least_sharing = 0.5;
};

BurstLimit find_limit(const TraceBurst& burst, const ProgramCode& code, const CoreOptions& options);

// The longest chain of dependent instructions, for a core that looks a few hundred ahead.
struct CriticalPath {
  double cycles = 0;
  double load_cycles = 0;  // Of those, waiting for a load that gives the next load's address.
  CodePlace place = 0;     // With most of the cycles.
};

CriticalPath critical_path(const TraceBurst& burst);

}  // namespace forkjoin::cpu
