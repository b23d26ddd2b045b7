// expect: memory-error
// Rank 0 has several receives in flight into the one variable `done`.
#include <vector>

#include "mpi_matvec.hpp"

void matvec(std::span<const double> rows, std::span<const double> x, std::span<double> y,
            MPI_Comm comm) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  const int own = static_cast<int>(x.size());
  std::vector<int> counts(size);
  std::vector<int> starts(size + 1);
  MPI_Allgather(&own, 1, MPI_INT, counts.data(), 1, MPI_INT, comm);
  for (int other = 0; other < size; ++other) {
    starts[other + 1] = starts[other] + counts[other];
  }
  const int n = starts[size];
  std::vector<double> whole(n);
  MPI_Allgatherv(x.data(), own, MPI_DOUBLE, whole.data(), counts.data(), starts.data(), MPI_DOUBLE,
                 comm);
  for (int i = 0; i < own; ++i) {
    y[i] = 0;
    for (int j = 0; j < n; ++j) {
      y[i] += rows[i * n + j] * whole[j];
    }
  }

  int done = 1;
  if (rank > 0) {
    MPI_Send(&done, 1, MPI_INT, 0, 0, comm);
    return;
  }
  std::vector<MPI_Request> requests(size - 1);
  for (int other = 1; other < size; ++other) {
    MPI_Irecv(&done, 1, MPI_INT, other, 0, comm, &requests[other - 1]);
  }
  MPI_Waitall(size - 1, requests.data(), MPI_STATUSES_IGNORE);
}
