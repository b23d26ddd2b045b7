#include "backends/host/probes.hpp"

#include "sandbox/process.hpp"

namespace forkjoin {

std::optional<std::string> run_probe(const Machine& machine, const std::string& source,
                                     const Strings& flags, const Strings& environment) {
  const TemporaryFolder folder;
  write_file(folder.path() / "probe.cpp", source);
  fs::permissions(folder.path() / "probe.cpp", static_cast<fs::perms>(0644));
  const fs::path program = folder.path() / "probe";
  if (!run(machine.tool(Strings{machine.tools().compiler, "probe.cpp", "-o", program} + flags,
                        folder.path()))
           .succeeded()) {
    return std::nullopt;
  }
  fs::permissions(program, static_cast<fs::perms>(0755));
  Command command = machine.program({program}, folder.path(), false);
  command.environment = command.environment + environment;
  command.fixed_addresses = true;
  const Outcome outcome = run(command);
  return outcome.succeeded() ? std::optional(outcome.output) : std::nullopt;
}

bool sanitizer_starts(const Machine& machine, const std::string& sanitizer) {
  return run_probe(machine, "int main() {}\n", {"-fsanitize=" + sanitizer},
                   {"ASAN_OPTIONS=detect_leaks=0"})
      .has_value();
}

}  // namespace forkjoin
