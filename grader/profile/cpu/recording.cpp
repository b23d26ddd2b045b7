#include "profile/cpu/recording.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace forkjoin::cpu {
namespace {

void require_intact(bool condition) {
  if (!condition) {
    throw std::runtime_error("the program left no usable record of its run");
  }
}

template <typename Record>
std::vector<Record> take_records(std::string_view& bytes, std::uint64_t count) {
  require_intact(count <= bytes.size() / sizeof(Record));
  std::vector<Record> records(count);
  if (count > 0) {
    std::memcpy(static_cast<void*>(records.data()), bytes.data(), count * sizeof(Record));
  }
  bytes.remove_prefix(count * sizeof(Record));
  return records;
}

// False for NaN too.
bool is_amount(double value, double most = 1e18) {
  return value >= 0 && value <= most;
}

}  // namespace

const RecordedCall& Recording::fastest_call() const {
  return *std::ranges::min_element(calls, {}, seconds_of);
}

double Recording::total_seconds() const {
  double total = 0;
  for (const RecordedCall& call : calls) {
    total += seconds_of(call);
  }
  return total;
}

Recording read_recording(std::string_view bytes) {
  constexpr double longest_call = 3600;
  Recording recording{.header = take_records<RecordingHeader>(bytes, 1)[0]};
  const RecordingHeader& header = recording.header;
  require_intact(header.calls > 0 && header.calls <= most_recorded_calls &&
                 header.samples <= most_recorded_samples && is_amount(header.bytes) &&
                 is_amount(header.flops) && is_amount(header.page_fault_seconds, 1));
  recording.calls = take_records<RecordedCall>(bytes, header.calls);
  recording.samples = take_records<RecordedSample>(bytes, header.samples);
  recording.bursts = take_records<RecordedBurst>(bytes, header.bursts);
  for (const RecordedCall& call : recording.calls) {
    require_intact(is_amount(call.start) && is_amount(seconds_of(call) - 1e-10, longest_call) &&
                   is_amount(call.page_faults) && is_amount(call.threads_started));
  }
  // A thread may have been writing one when the process ended.
  std::erase_if(recording.samples, [&](const RecordedSample& sample) {
    return sample.call >= header.calls || !is_amount(sample.seconds, longest_call) ||
           sample.seconds == 0 || !is_amount(sample.cpu_seconds, longest_call) ||
           !is_amount(sample.time - recording.calls[sample.call].start,
                      seconds_of(recording.calls[sample.call]));
  });
  std::ranges::sort(recording.samples, {}, &RecordedSample::time);
  for (RecordedBurst& burst : recording.bursts) {
    burst.length = std::min<std::uint64_t>(burst.length, burst.steps.size());
  }
  return recording;
}

}  // namespace forkjoin::cpu
