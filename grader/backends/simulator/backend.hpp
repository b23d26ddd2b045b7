// The back end that runs kernels on the GPU simulator. One build serves every check.
#pragma once

#include "checks/backend.hpp"

namespace forkjoin {

class SimulatorBackend : public Backend {
 public:
  // If there is an `nvcc`, it compiles the answer as well, and decides whether it is CUDA.
  explicit SimulatorBackend(std::shared_ptr<const Compiler> nvcc) : nvcc_(std::move(nvcc)) {}

  BackendTraits traits() const override { return {.runs_benchmarks = false}; }
  TestPrograms build_tests(const CheckContext& context, const Builder& builder) const override;
  std::string address_sanitizer_options() const override;
  CheckResult run_tests(CheckRun& run) const override;
  CheckResult find_races(CheckRun& run) const override;
  DebugNotes debug_notes(const Model& model, const TestPoint& point) const override;

  // `link` makes the program. It is filed as the checked variant.
  TestPrograms build(const CheckContext& context, const Builder& builder,
                     const std::function<BuildArtifact()>& link) const;

 private:
  std::shared_ptr<const Compiler> nvcc_;
};

// Why the simulator cannot judge what was built, if it cannot.
std::optional<Finding> find_obstacle(const Machine& machine, const TestPrograms& built);

// With this machine's nvcc, if it has one and `uses_nvcc`.
Model simulator_model(const Toolchain& tools, bool uses_nvcc);

// Nothing if this machine has no nvcc.
std::shared_ptr<const Compiler> nvcc_for_simulator(const Toolchain& tools);

// With which clangd reads a kernel, from the simulator's headers.
Strings cuda_editor_flags(const Toolchain& tools);

}  // namespace forkjoin
