// Reads the file that support/recording.hpp describes.
#pragma once

#include <string_view>
#include <vector>

#include "support/recording.hpp"

namespace forkjoin::cpu {

struct Recording {
  RecordingHeader header;
  std::vector<RecordedCall> calls;      // At least one.
  std::vector<RecordedSample> samples;  // In the order of their times. Each is of one of the calls.
  std::vector<RecordedBurst> bursts;

  const RecordedCall& fastest_call() const;
  double total_seconds() const;
};

inline double seconds_of(const RecordedCall& call) {
  return call.end - call.start;
}

// The student's program wrote the bytes, so nothing in them is trusted. Throws if they are damaged.
Recording read_recording(std::string_view bytes);

}  // namespace forkjoin::cpu
