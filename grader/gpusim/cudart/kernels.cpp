// The calls that launch a kernel, and those that describe or configure one.
#include "gpusim/cudart/cudart.hpp"
#include "gpusim/runtime/launches.hpp"
#include "gpusim/runtime/scheduler.hpp"

namespace gpusim {
namespace {

// What stands in <<<...>>>. A kernel's arguments may make launches of their own.
thread_local std::array<cudaLaunchConfig_t, 32> configurations;
thread_local std::size_t configuration_count = 0;

// Calls `action` on the kernel, if it is one.
template <typename Action>
cudaError_t with_kernel(const void* stub, Action action) {
  const Call guard;
  ptx::Function* kernel = kernel_named(stub);
  return kernel == nullptr ? fail(cudaErrorInvalidDeviceFunction) : action(*kernel);
}

cudaError_t launch_from_host(const void* stub, const cudaLaunchConfig_t& configuration,
                             void** arguments, bool is_cooperative) {
  const Call guard;
  const auto shared_bytes =
      static_cast<unsigned>(std::min<std::size_t>(configuration.dynamicSmemBytes, ~0U));
  std::optional<Task> task = kernel_task({const_cast<void*>(stub), configuration.gridDim,
                                          configuration.blockDim, shared_bytes, arguments},
                                         is_cooperative);
  if (!task) {
    return fail(cudaErrorInvalidDeviceFunction);
  }
  // The launch itself explains why it is refused.
  if (device().streams.resolve(configuration.stream) == nullptr) {
    return ptx::launch(std::any_cast<std::shared_ptr<KernelNode>>(task->parameters)->call,
                       configuration.stream);
  }
  return submit(configuration.stream, *std::move(task));
}

}  // namespace

std::optional<Task> kernel_task(const cudaKernelNodeParams& parameters, bool is_cooperative) {
  ptx::Function* kernel = kernel_named(parameters.func);
  if (kernel == nullptr ||
      (parameters.kernelParams == nullptr && !kernel->code().parameters.empty())) {
    return std::nullopt;
  }
  const auto node = std::make_shared<KernelNode>();
  node->call = {.kernel = kernel,
                .grid = parameters.gridDim,
                .block = parameters.blockDim,
                .shared_bytes = parameters.sharedMemBytes,
                .arguments = ptx::pack_arguments(*kernel, parameters.kernelParams),
                .site = device().sites.on_host(),
                .is_cooperative = is_cooperative};
  for (const ptx::Slot& slot : kernel->code().parameters) {
    node->arguments.push_back(node->call.arguments.data() + slot.offset);
  }
  node->parameters = parameters;
  node->parameters.kernelParams = node->arguments.data();
  return Task{TaskKind::kernel,
              [=](CUstream_st& stream) { return ptx::launch(node->call, &stream); }, node};
}

}  // namespace gpusim

using gpusim::ptx::Function;
using gpusim::ptx::traits_of;

extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes,
                                     cudaStream_t stream) {
  gpusim::configurations.at(gpusim::configuration_count++) = {grid, block, shared_bytes, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes,
                                       void* stream) {
  if (gpusim::configuration_count == 0) {
    return gpusim::fail(cudaErrorMissingConfiguration);
  }
  const cudaLaunchConfig_t& configuration =
      gpusim::configurations.at(--gpusim::configuration_count);
  *grid = configuration.gridDim;
  *block = configuration.blockDim;
  *shared_bytes = configuration.dynamicSmemBytes;
  *static_cast<cudaStream_t*>(stream) = configuration.stream;
  return cudaSuccess;
}

// Since CUDA 13 a launch goes through these two. A kernel's handle is its stub's address here.
cudaError_t __cudaGetKernel(const void** handle, const void* stub) {
  *handle = stub;
  return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments,
                               std::size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                             std::size_t sharedMem, cudaStream_t stream) {
  return gpusim::launch_from_host(func, {gridDim, blockDim, sharedMem, stream}, args, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                        std::size_t sharedMem, cudaStream_t stream) {
  return gpusim::launch_from_host(func, {gridDim, blockDim, sharedMem, stream}, args, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
  bool is_cooperative = false;
  for (unsigned i = 0; i < config->numAttrs; ++i) {
    const cudaLaunchAttribute& attribute = config->attrs[i];
    is_cooperative |=
        attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative != 0;
    const auto& cluster = attribute.val.clusterDim;
    if (attribute.id == cudaLaunchAttributeClusterDimension &&
        cluster.x * cluster.y * cluster.z > 1) {
      gpusim::unsupported("thread block clusters");
    }
  }
  return gpusim::launch_from_host(func, *config, args, is_cooperative);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  return gpusim::with_kernel(func, [&](Function& kernel) {
    const gpusim::KernelTraits& traits = traits_of(kernel);
    *attr = {};
    attr->sharedSizeBytes = traits.static_shared_bytes;
    attr->localSizeBytes = kernel.code().local_bytes;
    attr->maxThreadsPerBlock = static_cast<int>(
        traits.most_threads != 0 ? traits.most_threads : gpusim::limits::threads_per_block);
    attr->numRegs = static_cast<int>(traits.registers);
    attr->ptxVersion = attr->binaryVersion = 90;
    attr->maxDynamicSharedSizeBytes = static_cast<int>(gpusim::shared_limit_of(traits));
    attr->preferredShmemCarveout = -1;
    return cudaSuccess;
  });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return gpusim::with_kernel(func, [&](Function& kernel) {
    return attr == cudaFuncAttributeMaxDynamicSharedMemorySize
               ? gpusim::set_shared_limit(traits_of(kernel), value)
               : cudaSuccess;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* /*func*/, cudaFuncCache /*cacheConfig*/) {
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func,
                                                          int blockSize,
                                                          std::size_t dynamicSMemSize) {
  return gpusim::with_kernel(func, [&](Function& kernel) {
    if (blockSize < 1) {
      return gpusim::fail(cudaErrorInvalidValue);
    }
    *numBlocks = gpusim::blocks_per_multiprocessor(traits_of(kernel), blockSize, dynamicSMemSize);
    return cudaSuccess;
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                   int blockSize,
                                                                   std::size_t dynamicSMemSize,
                                                                   unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize, dynamicSMemSize);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* dynamicSmemSize,
                                                      const void* func, int numBlocks,
                                                      int blockSize) {
  return gpusim::with_kernel(func, [&](Function& kernel) {
    if (numBlocks < 1 || blockSize < 1 ||
        numBlocks > gpusim::blocks_per_multiprocessor(traits_of(kernel), blockSize, 0)) {
      return gpusim::fail(cudaErrorInvalidValue);
    }
    const std::size_t share = gpusim::limits::shared_bytes_per_multiprocessor / numBlocks;
    const std::size_t taken =
        gpusim::limits::reserved_shared_bytes + traits_of(kernel).static_shared_bytes;
    return gpusim::give(dynamicSmemSize, std::min(share - std::min(share, taken),
                                                  gpusim::shared_limit_of(traits_of(kernel))));
  });
}

}  // extern "C"
