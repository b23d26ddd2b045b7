#include "backends/estimate/step_places.hpp"

#include <algorithm>
#include <utility>

#include "checks/line_lookup.hpp"

namespace forkjoin {
namespace {

// The record has return addresses. The byte before each is in the call itself.
std::vector<std::uint64_t> call_addresses_in(const Strings& record) {
  std::vector<std::uint64_t> addresses;
  for (std::size_t i = 1; i < record.size() && record[0] == "step-stack"; ++i) {
    addresses.push_back(leading_number<std::uint64_t>(record[i]).value_or(0) - 1);
  }
  return addresses;
}

InlinedLines look_up_host_frames(const Machine& machine, const SampledRun& sampled) {
  std::vector<std::uint64_t> addresses;
  for (const Strings& record : sampled.records) {
    std::ranges::copy(call_addresses_in(record), std::back_inserter(addresses));
  }
  return look_up_lines(
      machine, sampled.program, addresses,
      {.most_addresses = 8000, .most_output_bytes = 64 * megabyte, .names_functions = true});
}

// nvcc gives the line of a kernel to its stubs, and to the function of its name that calls them.
Strings place_of_stack(const Strings& record, InlinedLines& frames, const Answer& answer) {
  bool calls_stub = false;
  for (const std::uint64_t address : call_addresses_in(record)) {
    for (const Place& frame : frames[address]) {
      const bool is_stub = contains(frame.note, "__device_stub_");
      const bool is_generated = std::exchange(calls_stub, is_stub) || is_stub;
      const SourceFile* file = answer.find_reported(frame.file);
      if (file != nullptr && frame.line > 0 && !is_generated) {
        return {"step-place", file->name, std::to_string(frame.line)};
      }
    }
  }
  return {"step-place", "", "0"};
}

}  // namespace

std::vector<Strings> with_step_places(const CheckContext& context, const SampledRun& run) {
  InlinedLines frames = look_up_host_frames(context.machine, run);
  std::vector<Strings> records = run.records;
  for (Strings& record : records) {
    if (!record.empty() && record[0] == "step-stack") {
      record = place_of_stack(record, frames, context.answer);
    }
  }
  return records;
}

}  // namespace forkjoin
