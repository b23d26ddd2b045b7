#include "toolchain/nvcc_search.hpp"

#include <fmt/format.h>
#include <gnu/libc-version.h>
#include <unistd.h>

#include <algorithm>

#include "sandbox/process.hpp"
#include "support/digest.hpp"
#include "toolchain/nvcc.hpp"
#include "toolchain/stamps.hpp"

namespace forkjoin {
namespace {

constexpr const char* trial_kernel = R"(
#if __CUDACC_VER_MAJOR__ < 12
#error Forkjoin needs CUDA 12 or later
#endif
#include <cmath>
#include <concepts>
#include <vector>
template <std::floating_point T>
__global__ void root(T* values) { values[threadIdx.x] = rsqrtf(values[threadIdx.x]); }
void launch(std::vector<float>& values) { root<<<1, 32>>>(values.data()); }
)";

struct NvccTrial {
  std::string problem;  // Empty if it compiled the kernel.
  std::string version;
  fs::path folder;
};

fs::path nvcc_trials_folder(const Machine& machine) {
  return machine.cache() / "nvcc";
}

bool is_runnable_file(const fs::path& file) {
  return access(file.c_str(), X_OK) == 0;
}

Toolchain without_nvcc(Toolchain tools) {
  tools.nvcc = tools.cuda_folder = tools.nvcc_host_compiler = fs::path();
  tools.cuda_runtime = tools.gpu_probe = tools.compute_sanitizer = fs::path();
  tools.nvcc_version.clear();
  tools.fetched_folders.clear();
  return tools;
}

std::vector<Toolchain> toolkit_candidates(const Toolchain& tools, const NvccPlaces& places) {
  std::vector<Toolchain> candidates;
  if (!tools.gpu_probe.empty() && is_runnable_file(tools.nvcc)) {
    candidates.push_back(tools);
  }
  const auto add = [&](const fs::path& nvcc, const Paths& fetched) {
    const auto is_same = [&](const Toolchain& other) { return fs::equivalent(other.nvcc, nvcc); };
    if (is_runnable_file(nvcc) && std::ranges::none_of(candidates, is_same)) {
      Toolchain& candidate = candidates.emplace_back(without_nvcc(tools));
      candidate.nvcc = fs::canonical(nvcc);  // It looks for its parts beside the name that it has.
      candidate.cuda_folder = candidate.nvcc.parent_path().parent_path();
      candidate.fetched_folders = fetched;
    }
  };
  for (const CudaHome& home : {places.own, places.shared}) {
    if (is_fetched(home.toolkit())) {
      add(home.toolkit() / "bin/nvcc", {home.toolkit()});
    }
  }
  for (const fs::path& nvcc : places.others) {
    add(nvcc, {});
  }
  return candidates;
}

std::vector<Toolchain> with_each_host_compiler(const Toolchain& tools, const NvccPlaces& places) {
  std::vector<Toolchain> candidates = {tools};
  const int own_version = leading_number<int>(tools.compiler_version).value_or(0);
  for (int version = own_version - 1; version >= 11; --version) {
    if (const fs::path older = find_program(fmt::format("g++-{}", version)); !older.empty()) {
      candidates.emplace_back(tools).nvcc_host_compiler = older;
    }
  }
  for (const CudaHome& home : {places.own, places.shared}) {
    if (own_version >= 14 && is_fetched(home.host_compiler())) {
      Toolchain& candidate = candidates.emplace_back(tools);
      candidate.nvcc_host_compiler = home.host_compiler() / "bin/g++";
      candidate.fetched_folders.push_back(home.host_compiler());
    }
  }
  return candidates;
}

// With --verbose, nvcc prints its settings and commands, each after "#$ ".
NvccTrial read_nvcc_trial(const Outcome& outcome) {
  const std::string log = outcome.errors + outcome.output;
  if (outcome.succeeded()) {
    const auto number = [&](const char* part) {
      return leading_number<int>(after(log, fmt::format("__CUDACC_VER_{}__=", part))).value_or(0);
    };
    return {.version = fmt::format("{}.{}.{}", number("MAJOR"), number("MINOR"), number("BUILD")),
            .folder = fs::path(before(after(log, "#$ _HERE_="), "\n")).parent_path()};
  }
  Strings lines = lines_of(log);
  std::erase_if(lines, [](const std::string& line) {
    return trim(line).empty() || line.starts_with("#$ ") || line.starts_with("# --");
  });
  const auto error =
      std::ranges::find_if(lines, [](const std::string& line) { return contains(line, "error"); });
  if (error != lines.end()) {
    return {.problem = error->substr(error->find("error"), 120)};
  }
  return {.problem = lines.empty() ? "it does not finish" : lines[0].substr(0, 200)};
}

NvccTrial try_nvcc(const Machine& machine, const Toolchain& tools) {
  const Strings command =
      nvcc_command(tools, "sm_90") + Strings{"--verbose", "-std=c++20", "-c", "trial.cu"};
  const fs::path record =
      nvcc_trials_folder(machine) /
      digest(join(command + Strings{trial_kernel, stamp_of(tools.nvcc),
                                    stamp_of(nvcc_host_compiler(tools)), gnu_get_libc_version()},
                  "\n"));
  if (const Strings kept = split(try_read_file(record).value_or(""), '\n'); kept.size() == 3) {
    return {.problem = kept[0], .version = kept[1], .folder = kept[2]};
  }
  const TemporaryFolder folder;
  write_file(folder.path() / "trial.cu", trial_kernel);
  fs::permissions(folder.path() / "trial.cu", fs::perms::others_read, fs::perm_options::add);
  const Outcome outcome =
      run(Machine(tools, machine.cache(), machine.secrets()).tool(command, folder.path()));
  const NvccTrial trial = read_nvcc_trial(outcome);
  // Only an error in the source is certain to occur again. A full disk, for example, is not.
  if (outcome.succeeded() || contains(outcome.errors, "#error") ||
      contains(outcome.errors, "): error")) {
    try {
      write_file(record, join({trial.problem, trial.version, trial.folder}, "\n"));
    } catch (const std::system_error&) {
      return trial;  // A cache that cannot be written only costs time.
    }
  }
  return trial;
}

}  // namespace

NvccPlaces usual_nvcc_places() {
  NvccPlaces places{.shared = {"/var/lib/forkjoin"},
                    .others = {find_program("nvcc"), "/usr/local/cuda/bin/nvcc"}};
  const fs::path cache = environment_variable("XDG_CACHE_HOME");
  const fs::path home = environment_variable("HOME");
  if (const std::string given = environment_variable("FORKJOIN_CUDA"); !given.empty()) {
    places.own = {fs::weakly_canonical(fs::absolute(given))};
  } else if (geteuid() == 0) {
    places.own = places.shared;  // The compiler runs as `nobody`, who cannot enter root's home.
  } else if (cache.is_absolute() || home.is_absolute()) {
    places.own = {(cache.is_absolute() ? cache : home / ".cache") / "forkjoin-cuda"};
  }
  return places;
}

bool is_fetched(const fs::path& folder) {
  return folder.is_absolute() && access((folder / "ready").c_str(), F_OK) == 0;
}

Toolchain with_usable_nvcc(const Machine& machine, const NvccPlaces& places) {
  Strings problems;
  for (const Toolchain& toolkit : toolkit_candidates(machine.tools(), places)) {
    std::string problem;
    for (Toolchain& tools : with_each_host_compiler(toolkit, places)) {
      const NvccTrial trial = try_nvcc(machine, tools);
      if (trial.problem.empty()) {
        tools.nvcc_version = trial.version;
        tools.cuda_folder = trial.folder;
        tools.nvcc_problem = join(problems, "; ");
        tools.thrust = tools.thrust.empty() && is_fetched(trial.folder)
                           ? trial.folder / "include/cccl"
                           : tools.thrust;
        return tools;
      }
      problem = trial.problem;
    }
    problems.push_back(
        fmt::format("{} cannot compile a kernel: {}", toolkit.nvcc.string(), problem));
  }
  Toolchain tools = without_nvcc(machine.tools());
  tools.nvcc_problem = join(problems, "; ");
  return tools;
}

void forget_nvcc_trials(const Machine& machine) {
  std::error_code ignored;
  fs::remove_all(nvcc_trials_folder(machine), ignored);
}

}  // namespace forkjoin
