#include "backends/estimate/step_places.hpp"

#include <fmt/format.h>

#include <map>

#include "sandbox/process.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t most_step_addresses = 8000;

struct HostFrame {
  std::string function;
  std::string file;
  int line = 0;
};

// For each return address, the innermost first.
using HostFrames = std::map<std::uint64_t, std::vector<HostFrame>>;

std::vector<std::uint64_t> return_addresses_in(const Strings& record) {
  std::vector<std::uint64_t> addresses;
  for (std::size_t i = 1; i < record.size() && record[0] == "step-stack"; ++i) {
    addresses.push_back(leading_number<std::uint64_t>(record[i]).value_or(0));
  }
  return addresses;
}

HostFrames look_up_host_frames(const Machine& machine, const SampledRun& sampled) {
  HostFrames frames;
  Strings arguments = {machine.tools().addr2line, "--addresses", "--functions", "--inlines", "-e",
                       sampled.program.filename()};
  for (const Strings& record : sampled.records) {
    for (const std::uint64_t address : return_addresses_in(record)) {
      if (frames.size() < most_step_addresses && frames.try_emplace(address).second) {
        arguments.push_back(fmt::format("{:x}", address - 1));  // In the call itself.
      }
    }
  }
  if (frames.empty()) {
    return frames;
  }
  Command command = machine.tool(arguments, sampled.program.parent_path());
  command.limits.output_bytes = 64 * megabyte;
  const Strings lines = lines_of(run(command).output);
  std::uint64_t address = 0;
  for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
    if (lines[i].starts_with("0x")) {
      address = std::strtoull(lines[i].c_str(), nullptr, 16) + 1;
      continue;
    }
    const std::string& function = lines[i];
    const std::string& place = lines[++i];
    const std::size_t colon = place.rfind(':');
    frames[address].push_back({function, place.substr(0, colon),
                               leading_number<int>(place.substr(colon + 1)).value_or(0)});
  }
  return frames;
}

// nvcc gives the line of a kernel to its stubs, and to the function of its name that calls them.
Strings place_of_stack(const Strings& record, HostFrames& frames, const Answer& answer) {
  bool calls_stub = false;
  for (const std::uint64_t address : return_addresses_in(record)) {
    for (const HostFrame& frame : frames[address]) {
      const bool is_stub = contains(frame.function, "__device_stub_");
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
  HostFrames frames = look_up_host_frames(context.machine, run);
  std::vector<Strings> records = run.records;
  for (Strings& record : records) {
    if (!record.empty() && record[0] == "step-stack") {
      record = place_of_stack(record, frames, context.answer);
    }
  }
  return records;
}

}  // namespace forkjoin
