// One call of cuBLAS or cuSOLVER, as a piece of work in its handle's stream.
#pragma once

#include <set>

#include "gpusim/cudart/cudart.hpp"

namespace gpusim {

enum class MatrixPart : std::uint8_t { whole, lower, upper, strictly_lower, strictly_upper };

// An argument in device memory, stored by columns. A vector is one row.
struct LibraryArray {
  const char* name = "";
  Address start = 0;
  std::size_t element_bytes = 0;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t leading_dimension = 0;
  MatrixPart part = MatrixPart::whole;
};

template <typename T>
LibraryArray matrix_at(const char* name, const T* start, std::size_t rows, std::size_t columns,
                       std::size_t leading_dimension, MatrixPart part = MatrixPart::whole) {
  return {name, address_of(start), sizeof(T), rows, columns, leading_dimension, part};
}

template <typename T>
LibraryArray vector_at(const char* name, const T* start, std::size_t count, int increment = 1) {
  return increment == 0 ? matrix_at(name, start, 1, std::min<std::size_t>(count, 1), 1)
                        : matrix_at(name, start, 1, count, std::abs(std::int64_t{increment}));
}

inline bool is_leading_dimension(std::int64_t leading_dimension, std::int64_t rows) {
  return leading_dimension >= std::max<std::int64_t>(rows, 1);
}

// Each array is checked as the end of a copy is, and what is read must have been written.
class LibraryCall {
 public:
  explicit LibraryCall(cudaStream_t stream);

  void reads(const LibraryArray& array) const;
  void copies(const LibraryArray& array) const;  // It need not have been written.
  void writes(const LibraryArray& array) const;
  void updates(const LibraryArray& array, bool reads_it = true) const;

  // For a scalar argument or result in the pointer mode of the host.
  void uses_on_host(const char* name, const void* scalar, std::size_t bytes, Use use) const;
  void wait_on_host() const;

 private:
  void check(const LibraryArray& array, Use use, bool needs_values) const;

  Call guard_;
  cudaStream_t stream_;
  Unit unit_ = 0;
};

// The live handles of one library.
template <typename Context>
class Handles {
 public:
  static Context* create() {
    const Call guard;
    return *live().insert(new Context).first;
  }

  static bool has(Context* handle) {
    const Call guard;
    return live().contains(handle);
  }

  // Both libraries free device memory here, which waits for the device.
  static bool destroy(Context* handle) {
    const Call guard;
    if (live().erase(handle) == 0) {
      return false;
    }
    device().streams.wait_for_device(current_device);
    delete handle;
    return true;
  }

 private:
  // Static destructors may still destroy handles.
  static std::set<Context*>& live() {
    static auto* const handles = new std::set<Context*>;
    return *handles;
  }
};

}  // namespace gpusim
