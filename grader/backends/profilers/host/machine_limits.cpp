#include "backends/profilers/host/machine_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "sandbox/process.hpp"
#include "support/digest.hpp"
#include "toolchain/build_area.hpp"
#include "toolchain/parts.hpp"

namespace forkjoin::cpu {
namespace {

std::string run_limits_program(const Machine& machine, const std::vector<int>& cores,
                               std::size_t bytes) {
  const fs::path original = program_folder() / "forkjoin-limits";
  build_parts(machine.tools(), {original});
  // A copy, since the user `nobody` may not be able to reach the build folder.
  const TemporaryFolder folder;
  const fs::path copy = folder.path() / "limits";
  fs::copy_file(original, copy);
  share(copy, true);
  Strings arguments = {copy, std::to_string(bytes)};
  for (const int core : cores) {
    arguments.push_back(std::to_string(core));
  }
  return run(machine.program(arguments, folder.path(), false)).output;
}

}  // namespace

MachineLimits machine_limits(const Machine& machine, const std::vector<int>& cores, double bytes) {
  const std::size_t size =
      std::bit_floor(static_cast<std::size_t>(std::clamp(bytes, 0x1p14, 0x1p28)));
  const fs::path record = machine.cache() / "limits" /
                          fmt::format("{}-{}-{}", digest(processor_identity()), cores.size(), size);
  MachineLimits best{.working_set = static_cast<double>(size)};
  for (const std::string& rates :
       {try_read_file(record).value_or(""), run_limits_program(machine, cores, size)}) {
    best.flops_per_second =
        std::max(best.flops_per_second, leading_number<double>(rates).value_or(0));
    best.bytes_per_second =
        std::max(best.bytes_per_second, leading_number<double>(after(rates, " ")).value_or(0));
  }
  try {
    write_file(record,
               fmt::format("{:.0f} {:.0f}\n", best.flops_per_second, best.bytes_per_second));
  } catch (const std::system_error&) {
    return best;  // The cache is another user's.
  }
  return best;
}

}  // namespace forkjoin::cpu
