// The back end that runs kernels on the GPU simulator. One build serves every check.
#pragma once

#include "checks/backend.hpp"

namespace forkjoin {

class SimulatorBackend : public Backend {
 public:
  BackendTraits traits() const override { return {.runs_benchmarks = false}; }
  TestPrograms build_tests(const CheckContext& context, const Builder& builder) const override;
  int prepare(Command& command, const CheckContext& context, const Launch& launch) const override;
  std::string address_sanitizer_options() const override;
  CheckResult run_tests(CheckRun& run) const override;
  CheckResult find_races(CheckRun& run) const override;
  Profile profile(const ProfileRequest& request) const override;
  Diagnosis diagnose(const ProfileRequest& request) const override;
  DebugNotes debug_notes(const Model& model, const TestPoint& point) const override;
};

// Files a program for the simulator as the checked variant, and tells errors from what it lacks.
TestPrograms simulated_programs(const Builder& builder, const BuildArtifact& program);

// Builds what a simulated program is linked with, which takes a while the first time.
void prepare_runtime(const Machine& machine, const BuildSettings& settings);

// Why the simulator cannot judge what was built, if it cannot.
std::optional<Finding> find_obstacle(const Machine& machine, const TestPrograms& built);

// nvcc compiles the answer if this machine has one, and g++ otherwise.
Model simulator_model(const Toolchain& tools);

// With which clangd reads a kernel, from the simulator's headers.
Strings cuda_editor_flags(const Toolchain& tools);

}  // namespace forkjoin
