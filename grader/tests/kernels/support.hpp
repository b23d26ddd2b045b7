// What the stand-alone CUDA programs of this folder share. They run on the simulator and on a GPU.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#define EXPECT(condition)                                       \
  if (!(condition)) {                                           \
    std::printf("line %d: not so: %s\n", __LINE__, #condition); \
    ++failures;                                                 \
  }

#define OK(call) EXPECT((call) == cudaSuccess)

inline int failures = 0;

template <typename T>
class Array {
 public:
  // Element i is i times `step`.
  explicit Array(int size, int step = 0) : size_(size) {
    std::vector<T> values(size);
    for (int i = 0; i < size; ++i) {
      values[i] = static_cast<T>(i) * step;
    }
    cudaMalloc(&data_, size * sizeof(T));
    cudaMemcpy(data_, values.data(), size * sizeof(T), cudaMemcpyHostToDevice);
  }
  Array(const Array&) = delete;
  ~Array() { cudaFree(data_); }

  operator T*() const { return data_; }
  T* data() const { return data_; }

  template <typename Other>
  Other* as() const {
    return reinterpret_cast<Other*>(data_);
  }

  std::vector<T> read() const {
    std::vector<T> values(size_);
    cudaMemcpy(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost);
    return values;
  }

 private:
  T* data_ = nullptr;
  int size_;
};

constexpr unsigned all_lanes = 0xFFFFFFFF;

__device__ inline int global_thread() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}
