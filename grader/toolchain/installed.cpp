#include "toolchain/installed.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace forkjoin {
namespace {

bool is_here(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

bool are_here(const Paths& paths) {
  return std::ranges::all_of(paths, is_here);
}

bool has_header(const Paths& folders, const char* name) {
  return std::ranges::any_of(folders, [&](const fs::path& one) { return is_here(one / name); });
}

// The harness was compiled against one major version of CUDA's runtime.
bool is_same_cuda(const Toolchain& tools) {
  const auto header = try_read_file(tools.cuda_folder / "include/cuda_runtime_api.h");
  const auto version =
      leading_number<int>(trim(after(header.value_or(""), "#define CUDART_VERSION")));
  return !version || *version / 1000 == leading_number<int>(tools.nvcc_version);
}

void fit_cuda(Toolchain& tools) {
  if (!are_here({tools.nvcc, tools.cuda_folder, tools.cuda_runtime}) || !is_same_cuda(tools)) {
    tools.nvcc = tools.cuda_folder = tools.gpu_probe = tools.compute_sanitizer = fs::path();
    tools.cuda_runtime.clear();
    tools.nvcc_version.clear();
  }
  if (!is_here(tools.compute_sanitizer)) {
    tools.compute_sanitizer.clear();
  }
}

void fit_mpi(Toolchain& tools) {
  // A layer that was built with libdw cannot be linked without it.
  if (!is_here(tools.mpirun) || !are_here(tools.mpi_libraries) ||
      !has_header(tools.mpi_include_folders, "mpi.h") ||
      (!tools.libdw.empty() && !is_here(tools.libdw))) {
    tools.libdw.clear();
    tools.mpirun.clear();
    tools.mpi_include_folders.clear();
    tools.mpi_libraries.clear();
  }
}

void fit_libomp(Toolchain& tools) {
  if (are_here({tools.libomp, tools.archer})) {
    return;
  }
  tools.libomp = tools.archer = tools.libomp_headers = fs::path();
  for (const fs::path& llvm : entries_of("/usr/lib")) {
    const fs::path folder = llvm / "lib";
    if (llvm.filename().string().starts_with("llvm-") &&
        are_here({folder / "libomp.so", folder / "libarcher.so"})) {
      tools.libomp = folder / "libomp.so";
      tools.archer = folder / "libarcher.so";
      for (const fs::path& clang : entries_of(folder / "clang")) {
        tools.libomp_headers = clang / "include";
      }
    }
  }
}

void fit_thrust(Toolchain& tools) {
  const Paths places = {tools.thrust, "/usr/local/cuda/include/cccl", "/usr/local/cuda/include",
                        "/usr/local/include", "/usr/include"};
  const auto found = std::ranges::find_if(places, [](const fs::path& place) {
    return !place.empty() && is_here(place / "thrust/version.h");
  });
  tools.thrust = found == places.end() ? fs::path() : *found;
}

}  // namespace

void fit_to_this_machine(Toolchain& tools) {
  fit_cuda(tools);
  fit_mpi(tools);
  fit_libomp(tools);
  fit_thrust(tools);
}

void require_essentials(const Toolchain& tools) {
  for (const Paths& files : {Paths{tools.compiler, tools.nm, tools.objcopy}, tools.test_libraries,
                             tools.benchmark_libraries}) {
    if (const auto lost = std::ranges::find_if_not(files, is_here); lost != files.end()) {
      throw std::runtime_error(fmt::format(
          "this Forkjoin was built with {}, which is missing; install that, or build Forkjoin here",
          lost->string()));
    }
  }
}

}  // namespace forkjoin
