// The description of the compilers and libraries that CMake found.
#pragma once

#include "support/files.hpp"
#include "support/text.hpp"

namespace forkjoin {

// A program or library that is built when it is first needed: see toolchain/parts.hpp.
struct Part {
  std::string target;
  fs::path file;
};
constexpr const char* no_mpi =
    "Open MPI is not installed: install openmpi-bin, libopenmpi-dev and libdw-dev";
constexpr const char* no_thrust = "Thrust is not installed: install libthrust-dev";

// An empty path is something optional that was not found.
struct Toolchain {
  std::string version;     // Of Forkjoin.
  fs::path source_folder;  // The checkout, or the installed copy of it.
  fs::path build_folder;   // Empty, like the next two, once installed.
  fs::path cmake;
  fs::path ctest;
  bool warnings_as_errors = false;  // For the course's own code, never for a student's.
  std::vector<Part> parts;
  void (*announce_build)(const std::string& what) = nullptr;  // Called before parts are built.

  fs::path compiler;
  std::string compiler_version;
  fs::path nm;
  fs::path objcopy;
  fs::path addr2line;
  fs::path objdump;
  Paths include_folders;  // Of GoogleTest and Google Benchmark, where they are not the default.
  Paths test_libraries;
  Paths benchmark_libraries;

  fs::path harness_headers;
  fs::path harness_core;
  fs::path harness_test;
  fs::path harness_libomp;
  fs::path harness_benchmark;
  fs::path harness_program;
  fs::path harness_host_device;
  fs::path harness_cuda_device;
  fs::path harness_simulated_device;
  fs::path harness_simulated_main;
  fs::path harness_sampler;
  fs::path harness_profiler;
  fs::path harness_mpi;
  fs::path harness_mpi_calls;

  fs::path explorer;
  fs::path explorer_tests;
  fs::path explorer_program;

  fs::path simulator;
  fs::path ptx_interpreter;
  fs::path simulator_headers;
  fs::path simulator_probe;

  fs::path libomp;
  fs::path libomp_headers;
  fs::path archer;
  fs::path thrust;  // The folder that holds thrust/.
  // An nvcc does not imply that a GPU can be used: that takes `gpu_probe` and `cuda_runtime` too.
  // These are CMake's findings until toolchain/nvcc_search.hpp has chosen one that works.
  fs::path nvcc;
  fs::path cuda_folder;  // Of the toolkit itself: `nvcc` may be a script that stands elsewhere.
  std::string nvcc_version;
  fs::path nvcc_host_compiler;  // Empty if nvcc accepts `compiler`.
  std::string nvcc_problem;     // Why each nvcc that was rejected is not usable.
  Paths fetched_folders;        // Those of the above that Forkjoin downloaded.
  fs::path compute_sanitizer;
  fs::path cuda_runtime;
  fs::path gpu_probe;

  fs::path mpirun;
  std::string mpi_version;
  Paths mpi_include_folders;
  Paths mpi_libraries;
  fs::path libdw;  // With which the MPI layer reads the types of buffers.

  bool is_installed() const { return build_folder.empty(); }
};

// An installed Forkjoin may have been built elsewhere, so it is fitted to this machine: see
// toolchain/installed.hpp.
Toolchain load_toolchain(const fs::path& description);

}  // namespace forkjoin
