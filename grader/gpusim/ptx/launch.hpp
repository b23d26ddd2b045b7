// A launch of a kernel that is in PTX.
#pragma once

#include "gpusim/ptx/module.hpp"
#include "gpusim/ptx/profiler.hpp"
#include "gpusim/ptx/undefined_values.hpp"

namespace gpusim::ptx {

struct KernelCall {
  Function* kernel = nullptr;
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  std::vector<char> arguments;  // Laid out as the kernel's parameters.
  Site* site = nullptr;
  bool is_cooperative = false;
  bool is_tail = false;  // Of a kernel's launches, it comes after the others.
};

// `arguments` points to each one, as for cudaLaunchKernel.
std::vector<char> pack_arguments(Function& kernel, void** arguments);

// Runs it and all that it launches, unless CUDA would refuse it. The caller holds a Call.
cudaError_t launch(const KernelCall& call, cudaStream_t stream);

struct PtxGrid : Grid {
  std::unique_ptr<Threads> new_threads() const override;
  void run() override;

  const KernelCall* call = nullptr;
  Profiler* profiler = nullptr;
  Origins origins;

  std::map<Address, KernelCall> being_launched;  // By the buffer for their arguments.
  std::vector<KernelCall> children;
};

// Takes over the running of grids, for the speed estimate.
class Launcher {
 public:
  virtual ~Launcher() = default;
  virtual unsigned registers_of(std::string_view kernel) const = 0;
  virtual void run(PtxGrid& grid) = 0;
};

inline Launcher* launcher = nullptr;

}  // namespace gpusim::ptx
