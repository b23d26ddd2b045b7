// The calls with which a translated program launches a kernel, or describes or configures one.
#include "gpusim/runtime/launches.hpp"

#include <unwind.h>

#include <cstring>

#include "gpusim/api.hpp"
#include "gpusim/native/lane.hpp"
#include "gpusim/runtime/device.hpp"
#include "gpusim/runtime/scheduler.hpp"

namespace gpusim {

alignas(65536) char dynamic_shared[limits::most_shared_bytes];

namespace {

// A kernel has been called, and its <<<...>>> comes next. Several host threads may be there.
// It is a plain pointer, since it is looked at after the thread's destructors have run.
thread_local NativeGrid* prepared = nullptr;

// From "void tiled(float*) [with T = float; int N = 1]" comes "tiled<float, 1>".
std::string name_of(const Kernel& kernel) {
  const std::string signature = kernel.signature;
  std::string arguments;
  std::size_t at = signature.find(" [with ");
  while ((at = signature.find(" = ", at)) != std::string::npos) {
    const std::size_t end = std::min(signature.find(';', at), signature.size() - 1);
    const std::size_t start = signature.find_last_of("; ", at - 1) + 1;
    // The compiler also explains the names of types among the parameters, such as size_t.
    const std::string name = signature.substr(start, at - start);
    if (!name.ends_with("_t") && name.find("::") == std::string::npos) {
      arguments += (arguments.empty() ? "" : ", ") + signature.substr(at + 3, end - at - 3);
    }
    at = end;
  }
  return kernel.name + (arguments.empty() ? "" : "<" + arguments + ">");
}

void report_unlaunched_kernel() {
  if (prepared != nullptr) {
    fatal({.fault = Fault::crash,
           .message = "the kernel " + prepared->launch.kernel + " is called like a function",
           .places = {place_of(prepared->launched)},
           .advice = "Launch it with <<<blocks, threads>>> after its name."});
  }
}

}  // namespace

void prepare_launch(const Kernel& kernel, const void* body, std::size_t bytes,
                    void (*call)(void*)) {
  const Call guard;
  report_unlaunched_kernel();
  prepared = new NativeGrid;
  prepared->kernel = {
      .address = address_of(_Unwind_FindEnclosingFunction(__builtin_return_address(0))),
      .most_threads = kernel.most_threads,
      .has_restrict = kernel.has_restrict};
  prepared->launch.kernel = name_of(kernel);
  prepared->body.resize((bytes / sizeof(Arguments)) + 1);
  std::memcpy(prepared->body.data(), body, bytes);
  for (std::size_t i = 0; i < bytes / sizeof(Address); ++i) {
    reject_variable_as_pointer(reinterpret_cast<const Address*>(prepared->body.data())[i]);
  }
  prepared->call = call;
  prepared->launched = device().sites.on_host();
  device().report_unlaunched_kernel = report_unlaunched_kernel;
}

void launch(dim3 blocks, dim3 threads, std::size_t shared_bytes, cudaStream_t handle) {
  const Call guard;
  const std::unique_ptr<NativeGrid> grid(std::exchange(prepared, nullptr));
  if (!grid) {
    return;  // After `a ? f<<<...>>>() : g<<<...>>>()`, if f was chosen.
  }
  grid->launch.grid = blocks;
  grid->launch.block = threads;
  grid->shared_bytes = shared_bytes;
  grid->dynamic_shared =
      device()
          .regions.adopt(address_of(dynamic_shared), sizeof dynamic_shared, Space::shared, "")
          .start;
  grid->launched = device().sites.on_host();
  launch_grid(*grid, handle);
}

}  // namespace gpusim

cudaError_t cudaFuncSetAttribute(gpusim::Function kernel, cudaFuncAttribute attribute, int value) {
  const gpusim::Call guard;
  return attribute == cudaFuncAttributeMaxDynamicSharedMemorySize
             ? gpusim::set_shared_limit({.address = kernel.address}, value)
             : cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(gpusim::Function /*kernel*/, cudaFuncCache /*preference*/) {
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, gpusim::Function /*kernel*/,
                                                          int threads, std::size_t shared_bytes) {
  const gpusim::Call guard;
  if (threads < 1) {
    return gpusim::fail(cudaErrorInvalidValue);
  }
  *blocks = gpusim::blocks_per_multiprocessor({}, threads, shared_bytes);
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxPotentialBlockSize(int* blocks, int* threads,
                                               gpusim::Function /*kernel*/,
                                               std::size_t shared_bytes, int most_threads) {
  *threads = most_threads > 0 ? std::min(most_threads, 1024) : 1024;
  *blocks = gpusim::limits::multiprocessors *
            gpusim::blocks_per_multiprocessor({}, *threads, shared_bytes);
  return cudaSuccess;
}
