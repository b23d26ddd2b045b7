// The runtime's calls whose types are the g++ front end's own: properties, and hints.
#include "gpusim/api.hpp"
#include "gpusim/runtime/device.hpp"

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int number) {
  *properties = {};
  return gpusim::require_device(number);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int number) {
  const cudaDeviceProp all;
  const std::map<cudaDeviceAttr, std::size_t> values = {
      {cudaDevAttrMaxThreadsPerBlock, all.maxThreadsPerBlock},
      {cudaDevAttrMaxBlockDimX, all.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, all.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, all.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, all.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, all.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, all.maxGridSize[2]},
      {cudaDevAttrMaxSharedMemoryPerBlock, all.sharedMemPerBlock},
      {cudaDevAttrTotalConstantMemory, all.totalConstMem},
      {cudaDevAttrWarpSize, all.warpSize},
      {cudaDevAttrMaxRegistersPerBlock, all.regsPerBlock},
      {cudaDevAttrMultiProcessorCount, all.multiProcessorCount},
      {cudaDevAttrL2CacheSize, all.l2CacheSize},
      {cudaDevAttrMaxThreadsPerMultiProcessor, all.maxThreadsPerMultiProcessor},
      {cudaDevAttrComputeCapabilityMajor, all.major},
      {cudaDevAttrComputeCapabilityMinor, all.minor},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, all.sharedMemPerMultiprocessor},
      {cudaDevAttrMaxRegistersPerMultiprocessor, all.regsPerMultiprocessor},
      {cudaDevAttrManagedMemory, all.managedMemory},
      {cudaDevAttrConcurrentManagedAccess, all.concurrentManagedAccess},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, all.sharedMemPerBlockOptin},
      {cudaDevAttrMaxBlocksPerMultiprocessor, all.maxBlocksPerMultiProcessor}};
  if (!values.contains(attribute)) {
    gpusim::unsupported("the device attribute " + std::to_string(attribute));
  }
  *value = values.at(attribute);
  return gpusim::require_device(number);
}

cudaError_t cudaMemPrefetchAsync(const void* /*memory*/, std::size_t /*bytes*/, int /*number*/,
                                 cudaStream_t /*stream*/) {
  return cudaSuccess;
}

cudaError_t cudaMemPrefetchAsync(const void* /*memory*/, std::size_t /*bytes*/,
                                 cudaMemLocation /*location*/, unsigned /*flags*/,
                                 cudaStream_t /*stream*/) {
  return cudaSuccess;
}

cudaError_t cudaMemAdvise(const void* /*memory*/, std::size_t /*bytes*/,
                          cudaMemoryAdvise /*advice*/, int /*number*/) {
  return cudaSuccess;
}

cudaError_t cudaMemAdvise(const void* /*memory*/, std::size_t /*bytes*/,
                          cudaMemoryAdvise /*advice*/, cudaMemLocation /*location*/) {
  return cudaSuccess;
}
