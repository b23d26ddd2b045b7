// Goes along rows, through a matrix class whose accessor throws on an index out of range.

#include <stdexcept>

#include "cpu_matmul.hpp"

namespace {

template <typename T>
struct Matrix {
  T* data;
  long size;
  long width;

  T& at(long row, long col) const {
    const long index = row * width + col;
    if (index < 0 || index >= size) {
      throw std::out_of_range("Matrix::at");
    }
    return data[index];
  }
};

}  // namespace

void cpu_matmul(const float* a, const float* b, float* c, int rows, int cols, int depth) {
#pragma omp parallel for
  for (int i = 0; i < rows; i++) {
    const Matrix<const float> A{a, long{rows} * depth, depth};
    const Matrix<const float> B{b, long{depth} * cols, cols};
    const Matrix<float> C{c, long{rows} * cols, cols};
    for (int j = 0; j < cols; j++) {
      C.at(i, j) = 0;
    }
    for (int k = 0; k < depth; k++) {
      const float scale = A.at(i, k);
      for (int j = 0; j < cols; j++) {
        C.at(i, j) += scale * B.at(k, j);
      }
    }
  }
}
