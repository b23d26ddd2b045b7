// Names the bottleneck of an answer that runs on this machine's cores.
#pragma once

#include "profile/cpu/core_model.hpp"
#include "profile/cpu/threads.hpp"

namespace forkjoin::cpu {

// What the runs of one program have shown.
struct Evidence {
  int cores = 1;
  bool wants_vectors = false;
  bool has_work_for_all = true;   // A test may be meant to leave cores idle.
  RecordedCall call;              // The fastest, with nothing watching it.
  double page_fault_seconds = 0;  // In that call.
  double speed_up = 0;            // Over one thread. 0 if it was not measured.
  double sampled_seconds = 0;     // The length of all sampled calls.
  std::vector<ThreadSample> samples;
  CoreUse core_use;
  Trace trace;
};

// A cause, with the share of all cores' time that is put down to it.
struct Suspect {
  Diagnosis diagnosis;
  double share = 0;
};

// What the threads do besides the answer's own instructions, and the cores that they leave idle.
std::vector<Suspect> suspects_among_threads(const Evidence& evidence, const Answer& answer);

// What limits those instructions, which take `share` of the time.
std::vector<Suspect> suspects_in_core(const Evidence& evidence, double share,
                                      const ProgramCode& code, const Answer& answer);

// The share of all cores' time that the samples of an activity have.
double share_of(double sampled_seconds, const Evidence& evidence);

// The share of all cores' time that goes into page faults.
double page_fault_share(const Evidence& evidence);

// Whether other programs took so much of the cores that the threads' waits say little.
bool is_disturbed(const Evidence& evidence);

Diagnosis diagnose(const Evidence& evidence, const ProgramCode& code, const Answer& answer);

}  // namespace forkjoin::cpu
