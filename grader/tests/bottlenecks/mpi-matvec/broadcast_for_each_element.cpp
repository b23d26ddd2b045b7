// Each element of x has a broadcast of its own.
#include "mpi_matvec.hpp"

#include <numeric>
#include <vector>

void matvec(std::span<const double> rows, std::span<const double> x, std::span<double> y,
            MPI_Comm comm) {
  int size = 0;
  MPI_Comm_size(comm, &size);
  const int count = static_cast<int>(x.size());

  std::vector<int> counts(size);
  MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, comm);
  std::vector<int> starts(size);
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);

  std::vector<double> whole_x(starts.back() + counts.back());
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  for (int owner = 0; owner < size; ++owner) {
    for (int i = 0; i < counts[owner]; ++i) {
      double& element = whole_x[starts[owner] + i];
      element = owner == rank ? x[i] : 0;
      MPI_Bcast(&element, 1, MPI_DOUBLE, owner, comm);
    }
  }

  const std::size_t n = whole_x.size();
  for (std::size_t i = 0; i < y.size(); ++i) {
    double sum = 0;
    for (std::size_t j = 0; j < n; ++j) {
      sum += rows[i * n + j] * whole_x[j];
    }
    y[i] = sum;
  }
}
