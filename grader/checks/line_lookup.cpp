#include "checks/line_lookup.hpp"

#include <fmt/format.h>

#include "sandbox/process.hpp"

namespace forkjoin {

InlinedLines look_up_lines(const Machine& machine, const fs::path& program,
                           const std::vector<std::uint64_t>& addresses) {
  constexpr std::size_t most_addresses = 4000;
  InlinedLines lines;
  Strings arguments = {machine.tools().addr2line, "--addresses", "--inlines", "-e",
                       program.filename()};
  for (const std::uint64_t address : addresses) {
    if (lines.size() < most_addresses && lines.try_emplace(address).second) {
      arguments.push_back(fmt::format("{:x}", address));
    }
  }
  if (lines.empty()) {
    return lines;
  }
  Command command = machine.tool(arguments, program.parent_path());
  command.limits.output_bytes = 16 * megabyte;
  std::uint64_t address = 0;
  for (const std::string& line : lines_of(run(command).output)) {
    const std::size_t colon = line.rfind(':');
    if (line.starts_with("0x")) {
      address = std::strtoull(line.c_str(), nullptr, 16);
    } else if (colon != std::string::npos) {
      lines[address].push_back({.line = leading_number<int>(line.substr(colon + 1)).value_or(0),
                                .file = line.substr(0, colon)});
    }
  }
  return lines;
}

}  // namespace forkjoin
