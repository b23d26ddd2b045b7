// For the programs that only nvcc compiles: expectations in kernels, and arrays that both sides
// use.
#pragma once

#include "support.hpp"

__managed__ int device_failures = 0;

#define DEVICE_EXPECT(condition)                                                   \
  if (!(condition) && atomicAdd(&device_failures, 1) < 40) {                       \
    printf("line %d, thread %d: not so: %s\n", __LINE__, threadIdx.x, #condition); \
  }

template <typename T>
class Managed {
 public:
  // Element i is `value_at(i)`.
  template <typename Function>
  Managed(int size, Function value_at) {
    cudaMallocManaged(&data_, size * sizeof(T));
    for (int i = 0; i < size; ++i) {
      data_[i] = static_cast<T>(value_at(i));
    }
  }
  explicit Managed(int size) : Managed(size, [](int) { return T{}; }) {}
  Managed(const Managed&) = delete;
  ~Managed() { cudaFree(data_); }

  operator T*() const { return data_; }
  T* data() const { return data_; }

 private:
  T* data_ = nullptr;
};

// Bits that look random.
__host__ __device__ inline unsigned scrambled(unsigned x) {
  x = (x + 0x9E3779B9U) * 0x85EBCA6BU;
  x = (x ^ x >> 13) * 0xC2B2AE35U;
  return x ^ x >> 16;
}

inline void finish() {
  EXPECT(cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess);
}

inline int exit_code() {
  finish();
  return failures + device_failures != 0 ? 1 : 0;
}
