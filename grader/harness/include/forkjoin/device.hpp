// Arrays in device memory: the GPU's, the simulator's, or the host's when Thrust runs on OpenMP.
#pragma once

#include <cstddef>
#include <vector>

namespace forkjoin {
namespace device {

// Each of these ends the run with a verdict if the device reports an error.
void* allocate(std::size_t bytes, std::size_t offset);
void release(void* memory, std::size_t bytes, std::size_t offset);
void upload(void* to, const void* from, std::size_t bytes);
void download(void* to, const void* from, std::size_t bytes);

// Host memory that the GPU can copy to and from while it does other things.
void* allocate_pinned(const void* contents, std::size_t bytes);
void release_pinned(void* memory);
void read_pinned(void* to, const void* from, std::size_t bytes);  // Waits for no stream.

// Waits for every stream.
void finish();
void empty_caches();
void report_leaks();

// False on the simulator, where tests need smaller sizes, but true while it samples a benchmark.
bool is_gpu();

}  // namespace device

// Writes outside the array are reported as a memory error.
template <typename T>
class DeviceArray {
 public:
  // With an `offset`, the array starts that many elements after a well-aligned address.
  explicit DeviceArray(const std::vector<T>& values, std::size_t offset = 0)
      : size_(values.size()),
        offset_(offset),
        data_(static_cast<T*>(device::allocate(size_ * sizeof(T), offset * sizeof(T)))) {
    write(values);
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { device::release(data_, size_ * sizeof(T), offset_ * sizeof(T)); }

  T* data() const { return data_; }

  std::vector<T> read() const {
    std::vector<T> values(size_);
    device::download(values.data(), data_, size_ * sizeof(T));
    return values;
  }

  // `values` has the array's size.
  void write(const std::vector<T>& values) {
    device::upload(data_, values.data(), size_ * sizeof(T));
  }

  T get(std::size_t index) const {
    T value{};
    device::download(&value, data_ + index, sizeof(T));
    return value;
  }

  void set(std::size_t index, T value) { device::upload(data_ + index, &value, sizeof(T)); }

 private:
  std::size_t size_;
  std::size_t offset_;
  T* data_;
};

template <typename T>
class PinnedArray {
 public:
  explicit PinnedArray(const std::vector<T>& values)
      : size_(values.size()),
        data_(static_cast<T*>(device::allocate_pinned(values.data(), size_ * sizeof(T)))) {}
  PinnedArray(const PinnedArray&) = delete;
  PinnedArray& operator=(const PinnedArray&) = delete;
  ~PinnedArray() { device::release_pinned(data_); }

  T* data() const { return data_; }

  // On the simulator, it is a race if a stream may still be writing to the array.
  std::vector<T> read() const {
    std::vector<T> values(size_);
    device::read_pinned(values.data(), data_, size_ * sizeof(T));
    return values;
  }

 private:
  std::size_t size_;
  T* data_;
};

}  // namespace forkjoin
