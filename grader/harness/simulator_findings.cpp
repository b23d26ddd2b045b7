// Sends what the simulator finds through the result channel.
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "gpusim/observer.hpp"
#include "harness/channel.hpp"

void gpusim::observer::on_finding(const Finding& finding) {
  constexpr std::array<const char*, 7> verdicts = {
      "race", "memory-error", "deadlock", "timeout", "crash", "inconclusive", "refused-launch"};
  std::vector<std::string> record = {"finding",
                                     verdicts.at(static_cast<std::size_t>(finding.fault)),
                                     finding.message, finding.advice, finding.launch};
  for (const Place& place : finding.places) {
    record.insert(record.end(), {place.file, std::to_string(place.line), place.note});
  }
  forkjoin::harness::send(record);
}

void gpusim::observer::on_fault_that_ends_the_run() {
  forkjoin::harness::send({"stopped"});
  std::fflush(stdout);
  syscall(SYS_exit_group, 1);
  std::abort();
}
