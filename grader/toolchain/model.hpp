// A programming model: how to compile, how to launch, and which checks apply on this machine.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "course/manifest.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin {

constexpr const char* no_mpi = "Open MPI is not installed: install openmpi-bin and libopenmpi-dev";
constexpr const char* no_thrust = "Thrust is not installed: install libthrust-dev";

enum class DeviceChoice : std::uint8_t { automatic, gpu, simulator };

struct Model {
  std::string extension = ".cpp";  // Of the student's file.
  bool concurrent = false;         // Races are looked for.
  bool timed_on_all_cores = false;
  bool on_gpu = false;
  bool simulated = false;    // Kernels run on the simulator; `compiler` only checks the file.
  int ranks = 0;             // Of the MPI job that runs the tests; 0 if they are one process.
  double extra_seconds = 0;  // For each run, on top of the exercise's limit.
  std::string device_note;   // Where device code runs, if the model has any.

  Strings compiler;              // For the student's file, with the flags special to this model.
  std::string host_flag_prefix;  // How that compiler takes a flag meant for g++.
  Strings sanitizer_exceptions;  // For what the model's own library does on purpose.
  Strings harness_flags;         // For test.cpp and bench.cpp.
  Strings editor_flags;  // For clangd, if it cannot read the student's file as `compiler` does.
  Strings simulator_flags;
  Strings debugging_flags;   // For the student's file. They come last, and so override.
  Paths libraries;           // Of the harness, for the device or for MPI.
  Paths checking_libraries;  // More of them, which a timed program goes without.
  Strings link_flags;
  Strings race_link_flags;  // In place of link_flags.
  Strings race_environment;
  std::string race_options;  // More TSAN_OPTIONS.

  // For a whole program of the user's: its layers, instead of the machine's, and the user's files
  // that it and its compiler may read.
  std::optional<Isolation> own_isolation;
  Paths readable;

  // Beside a GPU, the simulator still looks for races and counts the budget.
  std::shared_ptr<const Model> simulator;

  // The checks that cannot run here, and why.
  std::map<Check, std::string> unavailable;
};

// Whether an exercise has this check, and whether this machine can run it too.
bool applies(Check check, const Model& model, const Manifest& manifest);
bool can_run(Check check, const Model& model, const Manifest& manifest);

// For a whole CUDA program, whose headers are in `folders`. It starts with no layers.
Model stand_alone_model(const Machine& machine, const Paths& folders);

// What lets g++ compile a .cu file that uses Thrust, with OpenMP as the device.
Strings thrust_on_host_flags(const Toolchain& tools);

// NVIDIA's libraries that an example or an answer may call, as the linker names them.
Strings cuda_library_names();

// Throws UsageError if a GPU is asked for and there is none.
bool uses_gpu(const Machine& machine, DeviceChoice device);

bool uses_mpi(const Manifest& manifest);

Strings model_names();
Model resolve_model(const std::string& name, const Machine& machine,
                    DeviceChoice device = DeviceChoice::automatic);

}  // namespace forkjoin
