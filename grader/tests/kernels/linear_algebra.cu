// cuBLAS and cuSOLVER, compared with plain loops. An argument chooses a fault instead: a comment
// gives its verdict, on the line to blame.
#include <cublas_v2.h>
#include <cusolverDn.h>

#include <cmath>
#include <map>
#include <string>

#include "device_support.hpp"

constexpr int n = 12;
constexpr int ld = 16;
constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
constexpr auto plain = CUBLAS_OP_N;
constexpr auto transposed = CUBLAS_OP_T;
const double one = 1;
const double zero = 0;
const double two = 2;

cublasHandle_t blas = nullptr;
cusolverDnHandle_t solver = nullptr;

double general(int row, int column) {
  return static_cast<int>(scrambled(row * ld + column) % 7) - 3 + (row == column ? 40 : 0);
}

double symmetric(int row, int column) {
  return general(row, column) + general(column, row);
}

double identity(int row, int column) {
  return row == column ? 1 : 0;
}

template <typename Left, typename Right>
auto product(Left left, Right right) {
  return [=](int row, int column) {
    double sum = 0;
    for (int i = 0; i < n; ++i) {
      sum += left(row, i) * right(i, column);
    }
    return sum;
  };
}

template <typename Entries>
auto transpose(Entries entries) {
  return [=](int row, int column) { return entries(column, row); };
}

template <typename T = double>
struct Matrix : Managed<T> {
  template <typename Entries>
  explicit Matrix(Entries entries)
      : Managed<T>(ld * n, [&](int i) { return entries(i % ld, i / ld); }) {}

  template <typename Entries>
  bool is(Entries entries, int columns = n, bool is_lower = false) const {
    finish();
    bool is_close = true;
    for (int column = 0; column < columns; ++column) {
      for (int row = is_lower ? column : 0; row < n; ++row) {
        is_close &= std::fabs(this->data()[column * ld + row] - entries(row, column)) < 1e-4;
      }
    }
    return is_close;
  }
};

void vectors() {
  const Array<double> x(8, 1);
  const Array<double> y(8, 3);
  double result = 0;
  int index = 0;
  cublasDaxpy(blas, 4, &two, x, 2, y, 1);
  cublasDscal(blas, 2, &two, y, 3);
  EXPECT(y.read() == (std::vector<double>{0, 7, 14, 42, 12, 15, 18, 21}));
  EXPECT(cublasDdot(blas, 3, x, 1, y, 1, &result) == CUBLAS_STATUS_SUCCESS && result == 35);
  EXPECT(cublasDnrm2(blas, 2, x.data() + 3, 1, &result) == CUBLAS_STATUS_SUCCESS &&
         std::fabs(result - 5) < 1e-12);
  EXPECT(cublasIdamax(blas, 8, y, 1, &index) == CUBLAS_STATUS_SUCCESS && index == 4);
  cublasDswap(blas, 1, x, 1, y.data() + 1, 1);
  cublasDcopy(blas, 2, x, 1, y, -1);
  double fetched[2] = {};
  cublasGetVector(2, sizeof(double), y, 1, fetched, 1);
  EXPECT(fetched[0] == 1 && fetched[1] == 7);

  const Array<float> floats(4, 1);
  const float given[] = {-1, 9, 2, 9};
  cublasSetMatrix(1, 2, sizeof(float), given, 2, floats, 1);
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
  cublasSasum(blas, 3, floats, 1, floats.data() + 3);
  cublasSscal(blas, 2, floats.data() + 3, floats, 1);
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST);
  EXPECT(floats.read() == (std::vector<float>{-5, 10, 2, 5}));
}

void matrices() {
  const Matrix a(general);
  const Matrix s(symmetric);
  const Matrix c([](int, int) { return NAN; });
  cublasDgemv(blas, transposed, n, n, &one, a, ld, s, 1, &zero, c, 1);
  EXPECT(c.is(product(transpose(general), symmetric), 1));
  cublasDsymv(blas, lower, n, &one, s, ld, a, 1, &zero, c, 1);
  EXPECT(c.is(product(symmetric, general), 1));
  cublasDgemm(blas, plain, transposed, n, 5, n, &one, s, ld, a, ld, &zero, c, ld);
  EXPECT(c.is(product(symmetric, transpose(general)), 5));
  cublasDsymm(blas, CUBLAS_SIDE_RIGHT, lower, n, n, &one, s, ld, a, ld, &zero, c, ld);
  EXPECT(c.is(product(general, symmetric)));
  cublasDsyrk(blas, lower, transposed, n, n, &one, a, ld, &zero, c, ld);
  EXPECT(c.is(product(transpose(general), general), n, true));
  cublasDgeam(blas, plain, transposed, n, n, &one, a, ld, &one, a, ld, c, ld);
  EXPECT(c.is(symmetric));
  cublasDger(blas, n, n, &two, a, 1, a, ld, c, ld);
  EXPECT(c.is([](int i, int j) { return symmetric(i, j) + 2 * general(i, 0) * general(0, j); }));

  const Matrix sides(product([](int i, int j) { return i >= j ? general(i, j) : 0; }, symmetric));
  cublasDtrsv(blas, lower, plain, CUBLAS_DIAG_NON_UNIT, n, a, ld, sides, 1);
  cublasDtrsm(blas, CUBLAS_SIDE_LEFT, lower, plain, CUBLAS_DIAG_NON_UNIT, n, n - 1, &one, a, ld,
              sides.data() + ld, ld);
  EXPECT(sides.is(symmetric));

  const Matrix<float> floats(general);
  const Matrix<float> batch(identity);
  const float factors[] = {1, 0};
  cublasSgemmStridedBatched(blas, plain, plain, n, 4, n, factors, floats, ld, 0, floats, ld, 4 * ld,
                            factors + 1, batch, ld, 4 * ld, 3);
  EXPECT(batch.is(product(general, general)));

  EXPECT(cublasDgemm(blas, plain, plain, n, n, n, &one, a, n - 1, s, ld, &zero, c, ld) ==
         CUBLAS_STATUS_INVALID_VALUE);
  EXPECT(cublasDscal(nullptr, n, &one, c, 1) == CUBLAS_STATUS_NOT_INITIALIZED);
}

void cholesky() {
  const Array<int> info(1);
  const Matrix factor(symmetric);
  const Matrix sides(product(symmetric, general));
  int size = 0;
  int inverse_size = 0;
  cusolverDnDpotrf_bufferSize(solver, lower, n, factor, ld, &size);
  cusolverDnDpotri_bufferSize(solver, lower, n, factor, ld, &inverse_size);
  const Array<double> work(size + inverse_size + 1);
  cusolverDnDpotrf(solver, lower, n, factor, ld, work, size, info);
  cusolverDnDpotrs(solver, lower, n, n, factor, ld, sides, ld, info);
  EXPECT(sides.is(general) && info.read()[0] == 0);
  const Matrix inverse(identity);
  cusolverDnDpotrs(solver, lower, n, n, factor, ld, inverse, ld, info);
  cusolverDnDpotri(solver, lower, n, factor, ld, work, inverse_size, info);
  EXPECT(factor.is([&](int i, int j) { return inverse[j * ld + i]; }, n, true));
  const Matrix indefinite([](int i, int j) { return identity(i, j) * (2.5 - i); });
  cusolverDnDpotrf(solver, lower, n, indefinite, ld, work, size, info);
  EXPECT(info.read()[0] == 4);
  EXPECT(cusolverDnDpotrs(solver, lower, n, 1, factor, n - 1, sides, ld, info) ==
         CUSOLVER_STATUS_INVALID_VALUE);
}

void cholesky_with_64_bits() {
  const Array<int> info(1);
  const Matrix<float> factor(symmetric);
  const Matrix<float> sides(product(symmetric, identity));
  cusolverDnParams_t params = nullptr;
  cusolverDnCreateParams(&params);
  std::size_t on_device = 0;
  std::size_t on_host = 0;
  constexpr auto upper = CUBLAS_FILL_MODE_UPPER;
  cusolverDnXpotrf_bufferSize(solver, params, upper, n, CUDA_R_32F, factor, ld, CUDA_R_32F,
                              &on_device, &on_host);
  const Array<char> work(on_device + 1);
  std::vector<char> host_work(on_host);
  cusolverDnXpotrf(solver, params, upper, n, CUDA_R_32F, factor, ld, CUDA_R_32F, work, on_device,
                   host_work.data(), on_host, info);
  cusolverDnXpotrs(solver, params, upper, n, n, CUDA_R_32F, factor, ld, CUDA_R_32F, sides, ld,
                   info);
  EXPECT(sides.is(identity));
  cusolverDnDestroyParams(params);
}

void lu(int* pivots) {
  const Array<int> info(1);
  const Matrix factors(general);
  const Matrix sides(product(general, symmetric));
  int size = 0;
  cusolverDnDgetrf_bufferSize(solver, n, n, factors, ld, &size);
  const Array<double> work(size);
  cusolverDnDgetrf(solver, n, n, factors, ld, work, pivots, info);
  cusolverDnDgetrs(solver, plain, n, n, factors, ld, pivots, sides, ld, info);
  EXPECT(sides.is(symmetric));
}

void qr() {
  const Array<int> info(1);
  const Array<double> tau(n);
  const Matrix factors(general);
  const Matrix sides(product(general, symmetric));
  int size = 0;
  int other_size = 0;
  cusolverDnDgeqrf_bufferSize(solver, n, n, factors, ld, &size);
  cusolverDnDormqr_bufferSize(solver, CUBLAS_SIDE_LEFT, transposed, n, n, n, factors, ld, tau,
                              sides, ld, &other_size);
  size = std::max(size, other_size);
  const Array<double> work(size);
  cusolverDnDgeqrf(solver, n, n, factors, ld, tau, work, size, info);
  cusolverDnDormqr(solver, CUBLAS_SIDE_LEFT, transposed, n, n, n, factors, ld, tau, sides, ld, work,
                   size, info);
  cublasDtrsm(blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_UPPER, plain, CUBLAS_DIAG_NON_UNIT, n, n,
              &one, factors, ld, sides, ld);
  EXPECT(sides.is(symmetric));
}

namespace vector_too_short {
void run() {
  cublasDscal(blas, 5, &two, Array<double>(8), 2);  // memory-error
}
}  // namespace vector_too_short

namespace array_on_the_host {
void run() {
  double x[4] = {};
  cublasDscal(blas, 4, &two, x, 1);  // memory-error
}
}  // namespace array_on_the_host

namespace scalar_on_the_device {
void run() {
  cublasDscal(blas, 4, Array<double>(1), Array<double>(4), 1);  // memory-error
}
}  // namespace scalar_on_the_device

namespace unwritten_output_is_kept {
void run() {
  const Array<double> x(4);
  double* y = nullptr;
  cudaMalloc(&y, 2 * sizeof(double));
  cublasDgemv(blas, plain, 2, 2, &one, x, 2, x, 1, &one, y, 1);  // memory-error
}
}  // namespace unwritten_output_is_kept

namespace workspace_in_bytes {
void run() {
  const Matrix factor(symmetric);
  int size = 0;
  cusolverDnDpotrf_bufferSize(solver, lower, n, factor, ld, &size);
  double* work = nullptr;
  cudaMalloc(&work, size);
  cusolverDnDpotrf(solver, lower, n, factor, ld, work, size, Array<int>(1));  // memory-error
}
}  // namespace workspace_in_bytes

namespace result_from_another_stream {
void run() {
  const Array<double> x(4);
  finish();
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cublasSetStream(blas, stream);
  cublasDscal(blas, 4, &two, x, 1);  // race
  x.read();
  finish();
}
}  // namespace result_from_another_stream

#define CASE(name) {#name, name::run}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> cases = {
      CASE(vector_too_short),         CASE(array_on_the_host),  CASE(scalar_on_the_device),
      CASE(unwritten_output_is_kept), CASE(workspace_in_bytes), CASE(result_from_another_stream)};
  cublasCreate(&blas);
  cusolverDnCreate(&solver);
  if (argc > 1) {
    cases.at(argv[1])();
  } else {
    vectors();
    matrices();
    cholesky();
    cholesky_with_64_bits();
    lu(Array<int>(n));
    lu(nullptr);
    qr();
  }
  cublasDestroy(blas);
  cusolverDnDestroy(solver);
  return exit_code();
}
