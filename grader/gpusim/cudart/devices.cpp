// The calls that describe the devices, and let them use each other's memory.
#include <cstring>

#include "gpusim/cudart/cudart.hpp"

namespace gpusim {
namespace {

// An attribute that is not here is 0: a feature that the device lacks.
int attribute_of(cudaDeviceAttr attribute, int number) {
  const std::map<cudaDeviceAttr, std::size_t> values = {
      {cudaDevAttrMaxThreadsPerBlock, limits::threads_per_block},
      {cudaDevAttrMaxBlockDimX, limits::block_size[0]},
      {cudaDevAttrMaxBlockDimY, limits::block_size[1]},
      {cudaDevAttrMaxBlockDimZ, limits::block_size[2]},
      {cudaDevAttrMaxGridDimX, limits::grid_size[0]},
      {cudaDevAttrMaxGridDimY, limits::grid_size[1]},
      {cudaDevAttrMaxGridDimZ, limits::grid_size[2]},
      {cudaDevAttrMaxSharedMemoryPerBlock, limits::default_shared_bytes},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, limits::most_shared_bytes},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, limits::shared_bytes_per_multiprocessor},
      {cudaDevAttrReservedSharedMemoryPerBlock, limits::reserved_shared_bytes},
      {cudaDevAttrMaxRegistersPerBlock, limits::registers_per_multiprocessor},
      {cudaDevAttrMaxRegistersPerMultiprocessor, limits::registers_per_multiprocessor},
      {cudaDevAttrMultiProcessorCount, device().multiprocessors},
      {cudaDevAttrMaxThreadsPerMultiProcessor, limits::threads_per_multiprocessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, limits::blocks_per_multiprocessor},
      {cudaDevAttrTotalConstantMemory, 65536},
      {cudaDevAttrWarpSize, 32},
      {cudaDevAttrMaxPitch, 2147483647},
      {cudaDevAttrTextureAlignment, 512},
      {cudaDevAttrTexturePitchAlignment, 32},
      {cudaDevAttrL2CacheSize, 1 << 22},
      {cudaDevAttrComputeCapabilityMajor, 9},
      {cudaDevAttrPciBusId, number},
      {cudaDevAttrAsyncEngineCount, 2},
      {cudaDevAttrSingleToDoublePrecisionPerfRatio, 2},
      // Programs compute peak rates from these. They say nothing about the simulator.
      {cudaDevAttrClockRate, 1'000'000},
      {cudaDevAttrMemoryClockRate, 1'000'000},
      {cudaDevAttrGlobalMemoryBusWidth, 1024}};
  constexpr std::array features = {cudaDevAttrGpuOverlap,
                                   cudaDevAttrCanMapHostMemory,
                                   cudaDevAttrConcurrentKernels,
                                   cudaDevAttrUnifiedAddressing,
                                   cudaDevAttrStreamPrioritiesSupported,
                                   cudaDevAttrGlobalL1CacheSupported,
                                   cudaDevAttrLocalL1CacheSupported,
                                   cudaDevAttrManagedMemory,
                                   cudaDevAttrConcurrentManagedAccess,
                                   cudaDevAttrComputePreemptionSupported,
                                   cudaDevAttrCanUseHostPointerForRegisteredMem,
                                   cudaDevAttrCooperativeLaunch,
                                   cudaDevAttrHostRegisterSupported,
                                   cudaDevAttrMemoryPoolsSupported};
  return static_cast<int>(values.contains(attribute) ? values.at(attribute)
                                                     : std::ranges::count(features, attribute));
}

}  // namespace
}  // namespace gpusim

extern "C" {

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  *value = gpusim::attribute_of(attr, device);
  return gpusim::require_device(device);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  const auto of = [&](cudaDeviceAttr attribute) { return gpusim::attribute_of(attribute, device); };
  *prop = {};
  std::ranges::copy(std::string_view("CUDA simulator"), prop->name);
  std::ranges::copy(gpusim::limits::block_size, prop->maxThreadsDim);
  std::ranges::copy(gpusim::limits::grid_size, prop->maxGridSize);
  prop->totalGlobalMem = gpusim::limits::global_bytes;
  prop->major = of(cudaDevAttrComputeCapabilityMajor);
  prop->multiProcessorCount = of(cudaDevAttrMultiProcessorCount);
  prop->warpSize = of(cudaDevAttrWarpSize);
  prop->maxThreadsPerBlock = of(cudaDevAttrMaxThreadsPerBlock);
  prop->maxThreadsPerMultiProcessor = of(cudaDevAttrMaxThreadsPerMultiProcessor);
  prop->maxBlocksPerMultiProcessor = of(cudaDevAttrMaxBlocksPerMultiprocessor);
  prop->regsPerBlock = of(cudaDevAttrMaxRegistersPerBlock);
  prop->regsPerMultiprocessor = of(cudaDevAttrMaxRegistersPerMultiprocessor);
  prop->totalConstMem = of(cudaDevAttrTotalConstantMemory);
  prop->sharedMemPerBlock = of(cudaDevAttrMaxSharedMemoryPerBlock);
  prop->sharedMemPerBlockOptin = of(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  prop->sharedMemPerMultiprocessor = of(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  prop->reservedSharedMemPerBlock = of(cudaDevAttrReservedSharedMemoryPerBlock);
  prop->memPitch = of(cudaDevAttrMaxPitch);
  prop->textureAlignment = of(cudaDevAttrTextureAlignment);
  prop->texturePitchAlignment = of(cudaDevAttrTexturePitchAlignment);
  prop->l2CacheSize = of(cudaDevAttrL2CacheSize);
  prop->memoryBusWidth = of(cudaDevAttrGlobalMemoryBusWidth);
  prop->asyncEngineCount = of(cudaDevAttrAsyncEngineCount);
  prop->pciBusID = of(cudaDevAttrPciBusId);
  prop->canMapHostMemory = of(cudaDevAttrCanMapHostMemory);
  prop->concurrentKernels = of(cudaDevAttrConcurrentKernels);
  prop->unifiedAddressing = of(cudaDevAttrUnifiedAddressing);
  prop->streamPrioritiesSupported = of(cudaDevAttrStreamPrioritiesSupported);
  prop->managedMemory = of(cudaDevAttrManagedMemory);
  prop->concurrentManagedAccess = of(cudaDevAttrConcurrentManagedAccess);
  prop->cooperativeLaunch = of(cudaDevAttrCooperativeLaunch);
  prop->hostRegisterSupported = of(cudaDevAttrHostRegisterSupported);
  prop->memoryPoolsSupported = of(cudaDevAttrMemoryPoolsSupported);
  return gpusim::require_device(device);
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccessPeer, int device, int peerDevice) {
  *canAccessPeer = device != peerDevice ? 1 : 0;
  const cudaError_t error = gpusim::require_device(device);
  return error != cudaSuccess ? error : gpusim::require_device(peerDevice);
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned /*flags*/) {
  const gpusim::Call guard;
  if (gpusim::require_device(peerDevice) != cudaSuccess || peerDevice == gpusim::current_device) {
    return gpusim::fail(cudaErrorInvalidDevice);
  }
  return std::exchange(gpusim::device().has_peer_access.at(gpusim::current_device).at(peerDevice),
                       true)
             ? gpusim::fail(cudaErrorPeerAccessAlreadyEnabled)
             : cudaSuccess;
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice) {
  const gpusim::Call guard;
  if (gpusim::require_device(peerDevice) != cudaSuccess) {
    return cudaErrorInvalidDevice;
  }
  return std::exchange(gpusim::device().has_peer_access.at(gpusim::current_device).at(peerDevice),
                       false)
             ? cudaSuccess
             : gpusim::fail(cudaErrorPeerAccessNotEnabled);
}

}  // extern "C"
