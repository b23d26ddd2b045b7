// The calls that affect only speed on a GPU. Here they check their arguments and do nothing else.
#include "gpusim/cudart/graphs.hpp"

namespace gpusim {
namespace {

cudaError_t require_managed(const void* memory, std::size_t bytes) {
  const Call guard;
  const Region* region = device().regions.find(address_of(memory));
  return region != nullptr && region->space == Space::managed &&
                 region->holds(address_of(memory), bytes)
             ? cudaSuccess
             : fail(cudaErrorInvalidValue);
}

cudaError_t hint_in_stream(const void* memory, std::size_t bytes, cudaStream_t stream) {
  return with_stream(stream,
                     [&](CUstream_st& /*found*/) { return require_managed(memory, bytes); });
}

}  // namespace
}  // namespace gpusim

#if CUDART_VERSION >= 13000
using HintLocation = cudaMemLocation;
#else
using HintLocation = int;
#endif

extern "C" {

cudaError_t cudaMemPrefetchAsync(const void* devPtr, std::size_t count, HintLocation /*location*/,
#if CUDART_VERSION >= 13000
                                 unsigned /*flags*/,
#endif
                                 cudaStream_t stream) {
  return gpusim::hint_in_stream(devPtr, count, stream);
}

cudaError_t cudaMemAdvise(const void* devPtr, std::size_t count, cudaMemoryAdvise /*advice*/,
                          HintLocation /*location*/) {
  return gpusim::require_managed(devPtr, count);
}

#if CUDART_VERSION < 13000
cudaError_t cudaMemPrefetchAsync_v2(const void* devPtr, std::size_t count,
                                    cudaMemLocation /*location*/, unsigned /*flags*/,
                                    cudaStream_t stream) {
  return gpusim::hint_in_stream(devPtr, count, stream);
}

cudaError_t cudaMemAdvise_v2(const void* devPtr, std::size_t count, cudaMemoryAdvise /*advice*/,
                             cudaMemLocation /*location*/) {
  return gpusim::require_managed(devPtr, count);
}
#endif

// The devices have concurrent managed access, so the host may use any managed memory at any time.
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* devPtr, std::size_t length,
                                     unsigned /*flags*/) {
  return gpusim::hint_in_stream(devPtr, length, stream);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t /*graphExec*/, cudaStream_t stream) {
  return gpusim::with_stream(stream, [](CUstream_st& /*found*/) { return cudaSuccess; });
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t hNode, cudaKernelNodeAttrID attr,
                                            const cudaKernelNodeAttrValue* /*value*/) {
  return gpusim::if_exists(hNode, [&] {
    if (attr != cudaKernelNodeAttributeAccessPolicyWindow &&
        attr != cudaKernelNodeAttributePriority) {
      gpusim::unsupported("the attribute " + std::to_string(attr) + " of a kernel node");
    }
    return cudaSuccess;
  });
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return cudaSuccess;
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*config*/) {
  return cudaSuccess;
}

cudaError_t cudaFuncSetSharedMemConfig(const void* /*func*/, cudaSharedMemConfig /*config*/) {
  return cudaSuccess;
}

cudaError_t cudaProfilerStart() {
  return cudaSuccess;
}

cudaError_t cudaProfilerStop() {
  return cudaSuccess;
}

}  // extern "C"
