// What the calls of cuBLAS share, and the options that cuSOLVER takes from it.
#pragma once

#if __has_include(<cublas_v2.h>)
#include <cublas_v2.h>

#include "gpusim/cudart/library_call.hpp"
#include "gpusim/cudart/openblas.hpp"

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
};

namespace gpusim {

// Fortran's letter for an option, or 0 if it is not valid.
template <typename Option>
char letter_among(std::string_view letters, Option option) {
  return static_cast<std::size_t>(option) < letters.size() ? letters[option] : '\0';
}
inline char letter_of(cublasOperation_t operation) {
  return letter_among("NTT", operation);
}
inline char letter_of(cublasFillMode_t triangle) {
  return letter_among("LU", triangle);
}
inline char letter_of(cublasSideMode_t side) {
  return letter_among("LR", side);
}
inline char letter_of(cublasDiagType_t diagonal) {
  return letter_among("NU", diagonal);
}

template <typename... Options>
bool are_options(Options... options) {
  return ((letter_of(options) != 0) && ...);
}

inline MatrixPart part_of(cublasFillMode_t triangle,
                          cublasDiagType_t diagonal = CUBLAS_DIAG_NON_UNIT) {
  if (diagonal == CUBLAS_DIAG_UNIT) {
    return triangle == CUBLAS_FILL_MODE_LOWER ? MatrixPart::strictly_lower
                                              : MatrixPart::strictly_upper;
  }
  return triangle == CUBLAS_FILL_MODE_LOWER ? MatrixPart::lower : MatrixPart::upper;
}

class BlasCall : public LibraryCall {
 public:
  explicit BlasCall(const cublasContext& handle)
      : LibraryCall(handle.stream), is_on_host_(handle.pointer_mode == CUBLAS_POINTER_MODE_HOST) {}

  template <typename T>
  T scalar(const char* name, const T* value) const {
    if (is_on_host_) {
      uses_on_host(name, value, sizeof(T), Use::read);
    } else {
      reads(vector_at(name, value, 1));
    }
    return *value;
  }

  // The host waits for a result that goes to its own memory.
  template <typename T>
  void give_result(T* result, T value) const {
    if (is_on_host_) {
      wait_on_host();
      uses_on_host("result", result, sizeof(T), Use::write);
    } else {
      writes(vector_at("result", result, 1));
    }
    *result = value;
  }

 private:
  bool is_on_host_;
};

// Gives `work` a BlasCall, if the handle and the other arguments are valid.
template <typename Work>
cublasStatus_t run_blas(cublasHandle_t handle, bool is_valid, Work work) {
  if (!Handles<cublasContext>::has(handle)) {
    return CUBLAS_STATUS_NOT_INITIALIZED;
  }
  if (!is_valid) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  work(BlasCall(*handle));
  return CUBLAS_STATUS_SUCCESS;
}

}  // namespace gpusim
#endif
