// ncu is the program's starter, as compute-sanitizer is: it runs with the limits and without
// privileges, and the program is confined as ever. The harness turns the profiler on for one call.
// The report is written where the program can write too, so the ncu that reads it is confined.
#include "backends/profilers/gpu/nsight_compute.hpp"

#include <unistd.h>

#include <future>

#include "checks/program_run.hpp"
#include "profile/gpu/ncu_report.hpp"
#include "sandbox/process.hpp"
#include "toolchain/build_area.hpp"

namespace forkjoin::gpu_profile {
namespace {

constexpr const char* ncu_report_file = "report.ncu-rep";

fs::path find_ncu(const Toolchain& tools) {
  const fs::path beside_nvcc = tools.cuda_folder / "bin/ncu";
  return access(beside_nvcc.c_str(), X_OK) == 0 ? beside_nvcc : find_program("ncu");
}

// Where its libraries may be. The toolkit's ncu is a script that looks in these places.
Paths folders_of_ncu(const Toolchain& tools, const fs::path& ncu) {
  Paths folders = {ncu, "/opt/nvidia/nsight-compute"};
  if (const fs::path own = fs::canonical(ncu).parent_path(); fs::is_directory(own / "sections")) {
    folders.push_back(own);
  }
  for (const fs::path& entry : entries_of(tools.cuda_folder)) {
    if (entry.filename().string().starts_with("nsight-compute")) {
      folders.push_back(entry);
    }
  }
  return folders;
}

std::string print_report(const Machine& machine, const fs::path& ncu, const std::string& report,
                         const Strings& options) {
  const TemporaryFolder folder;
  write_shared(folder.path(), ncu_report_file, report);
  Command command = machine.tool(
      Strings{ncu, "--import", ncu_report_file, "--csv", "--print-units", "base"} + options,
      folder.path());
  const Paths folders = folders_of_ncu(machine.tools(), ncu);
  command.readable.insert(command.readable.end(), folders.begin(), folders.end());
  command.readable.emplace_back("/proc");
  command.environment.push_back("HOME=" + folder.path().string());
  command.limits.output_bytes = 64 * megabyte;
  return run(command).output;
}

}  // namespace

bool MeasuredKernels::may_be_incomplete() const {
  double launches = 0;
  for (const Kernel& kernel : kernels) {
    launches += kernel.launches;
  }
  return launches >= most_measured_launches;
}

MeasuredKernels measure_kernels(const CheckContext& context, const fs::path& benchmark) {
  const fs::path ncu = find_ncu(context.machine.tools());
  if (ncu.empty()) {
    return {.problem = "(ncu) is neither beside nvcc nor on the PATH"};
  }
  const TemporaryFolder folder;
  const fs::path report_file = folder.path() / ncu_report_file;
  const ProgramRun run = run_program(
      context, {.arguments = {benchmark},
                .environment = {"FORKJOIN_GPU_PROFILER=1", "HOME=" + folder.path().string()},
                .starter = {ncu, "--target-processes", "all", "--profile-from-start", "off",
                            "--launch-count", std::to_string(most_measured_launches),
                            "--clock-control", "none", "--section", "SourceCounters", "--metrics",
                            join(ncu_metrics(), ","), "--export", report_file},
                .readable = folders_of_ncu(context.machine.tools(), ncu),
                .folder = folder.path()});
  if (!fs::is_regular_file(fs::symlink_status(report_file))) {
    return {.problem = run.outcome.ending == Ending::out_of_time
                           ? "took too long"
                           : why_ncu_failed(run.outcome.output + run.outcome.errors)};
  }
  const std::string report = read_file(report_file);
  auto raw_page = std::async(std::launch::async, [&] {
    return print_report(context.machine, ncu, report, {"--page", "raw"});
  });
  const std::string source_page = print_report(context.machine, ncu, report,
                                               {"--page", "source", "--print-source", "cuda,sass"});
  MeasuredKernels measured{read_ncu_report(raw_page.get(), source_page, context.answer)};
  measured.problem = measured.kernels.empty() ? "gave a report that cannot be read" : "";
  return measured;
}

}  // namespace forkjoin::gpu_profile
