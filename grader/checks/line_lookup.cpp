#include "checks/line_lookup.hpp"

#include <fmt/format.h>

#include <utility>

#include "sandbox/process.hpp"

namespace forkjoin {

InlinedLines look_up_lines(const Machine& machine, const fs::path& program,
                           const std::vector<std::uint64_t>& addresses, const LineLookup& lookup) {
  InlinedLines lines;
  Strings arguments = {machine.tools().addr2line, "--addresses", "--inlines", "-e",
                       program.filename()};
  if (lookup.names_functions) {
    arguments.emplace_back("--functions");
  }
  for (const std::uint64_t address : addresses) {
    if (lines.size() < lookup.most_addresses && lines.try_emplace(address).second) {
      arguments.push_back(fmt::format("{:x}", address));
    }
  }
  if (lines.empty()) {
    return lines;
  }
  Command command = machine.tool(arguments, program.parent_path());
  command.limits.output_bytes = lookup.most_output_bytes;
  std::uint64_t address = 0;
  std::string function;  // Printed on the line before each place.
  for (const std::string& line : lines_of(run(command).output)) {
    const std::size_t colon = line.rfind(':');
    if (line.starts_with("0x")) {
      address = std::strtoull(line.c_str(), nullptr, 16);
    } else if (lookup.names_functions && function.empty()) {
      function = line;
    } else if (colon != std::string::npos) {
      lines[address].push_back({.line = leading_number<int>(line.substr(colon + 1)).value_or(0),
                                .note = std::exchange(function, ""),
                                .file = line.substr(0, colon)});
    }
  }
  return lines;
}

}  // namespace forkjoin
