#include "toolchain/toolchain.hpp"

#include <map>

#include "toolchain/installed.hpp"

namespace forkjoin {

Toolchain load_toolchain(const fs::path& description) {
  std::map<std::string, std::string> values;
  for (const std::string& line : lines_of(read_file(description))) {
    const bool absent = line.ends_with("NOTFOUND");
    values[std::string(before(line, "="))] = absent ? "" : after(line, "=");
  }
  const auto list = [&](const std::string& key) {
    Strings parts = split(values[key], ';');
    std::erase(parts, "");
    return Paths(parts.begin(), parts.end());
  };
  const auto own = [&](const std::string& key) {
    return values[key].empty() ? fs::path()
                               : fs::weakly_canonical(description.parent_path() / values[key]);
  };
  Toolchain tools{.version = values["version"],
                  .source_folder = own("source_folder"),
                  .build_folder = own("build_folder"),
                  .cmake = values["cmake"],
                  .ctest = values["ctest"],
                  .warnings_as_errors = values["warnings_as_errors"] == "1",
                  .compiler = values["compiler"],
                  .compiler_version = values["compiler_version"],
                  .nm = values["nm"],
                  .objcopy = values["objcopy"],
                  .addr2line = values["addr2line"],
                  .objdump = values["objdump"],
                  .include_folders = list("include_folders"),
                  .test_libraries = list("test_libraries"),
                  .benchmark_libraries = list("benchmark_libraries"),
                  .harness_headers = own("harness_headers"),
                  .harness_core = own("harness_core"),
                  .harness_test = own("harness_test"),
                  .harness_libomp = own("harness_libomp"),
                  .harness_benchmark = own("harness_benchmark"),
                  .harness_program = own("harness_program"),
                  .harness_host_device = own("harness_host_device"),
                  .harness_cuda_device = own("harness_cuda_device"),
                  .harness_simulated_device = own("harness_simulated_device"),
                  .harness_simulated_main = own("harness_simulated_main"),
                  .harness_sampler = own("harness_sampler"),
                  .harness_profiler = own("harness_profiler"),
                  .harness_mpi = own("harness_mpi"),
                  .harness_mpi_calls = own("harness_mpi_calls"),
                  .explorer = own("explorer"),
                  .explorer_tests = own("explorer_tests"),
                  .explorer_program = own("explorer_program"),
                  .simulator = own("simulator"),
                  .ptx_interpreter = own("ptx_interpreter"),
                  .simulator_headers = own("simulator_headers"),
                  .simulator_probe = own("simulator_probe"),
                  .libomp = values["libomp"],
                  .libomp_headers = values["libomp_headers"],
                  .archer = values["archer"],
                  .thrust = values["thrust"],
                  .nvcc = values["nvcc"],
                  .cuda_folder = values["cuda_folder"],
                  .nvcc_version = values["nvcc_version"],
                  .compute_sanitizer = values["compute_sanitizer"],
                  .cuda_runtime = values["cuda_runtime"],
                  .gpu_probe = own("gpu_probe"),
                  .mpirun = values["mpirun"],
                  .mpi_version = values["mpi_version"],
                  .mpi_include_folders = list("mpi_include_folders"),
                  .mpi_libraries = list("mpi_libraries"),
                  .libdw = values["libdw"]};
  for (const fs::path& entry : list("parts")) {
    const std::string text = entry;
    tools.parts.push_back({std::string(before(text, "=")), fs::weakly_canonical(after(text, "="))});
  }
  if (tools.is_installed()) {
    fit_to_this_machine(tools);
  }
  return tools;
}

}  // namespace forkjoin
