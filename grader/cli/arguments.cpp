#include "cli/arguments.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "support/error.hpp"

namespace forkjoin {

void require_readable(const fs::path& file) {
  if (fs::is_regular_file(file)) {
    if (access(file.c_str(), R_OK) != 0) {
      throw UsageError(fmt::format("cannot read '{}'; check its permissions", file.string()));
    }
    return;
  }
  if (fs::exists(file)) {
    throw UsageError(fmt::format("'{}' is not a file; name the source file itself", file.string()));
  }
  Strings neighbours;
  for (const fs::path& entry : entries_of(fs::absolute(file).parent_path())) {
    neighbours.push_back(entry.filename());
  }
  throw UsageError(fmt::format("there is no file '{}'; {}", file.string(),
                               suggestion(file.filename().string(), neighbours, "check the path")));
}

std::uint64_t parse_seed(const std::string& text) {
  const auto seed = leading_number<std::uint64_t>(text);
  if (!seed || text.find_first_not_of("0123456789") != std::string::npos) {
    throw UsageError(fmt::format("--seed takes a whole number, such as 42, not '{}'", text));
  }
  return *seed;
}

DeviceChoice parse_device(const std::string& name) {
  const Strings devices = {"auto", "gpu", "sim"};
  const auto device = std::ranges::find(devices, name);
  if (device == devices.end()) {
    throw UsageError(fmt::format("unknown device '{}'; {}", name, suggestion(name, devices)));
  }
  return static_cast<DeviceChoice>(device - devices.begin());
}

GradeOptions grade_options(const GradingArguments& arguments) {
  const DeviceChoice device = parse_device(arguments.device);
  return {.seed = arguments.seed ? parse_seed(*arguments.seed) : fresh_seed(),
          .runs = arguments.repeat,
          .timing = !arguments.no_timing,
          .estimates = true,
          .device = device};
}

}  // namespace forkjoin
