// A butterfly whose partners exchange their values in pieces of 64.
#include "butterfly_allreduce.hpp"

#include <bit>
#include <vector>

namespace {

void add_to(std::span<std::int64_t> values, std::span<const std::int64_t> more) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] += more[i];
  }
}

}  // namespace

void allreduce_sum(std::span<std::int64_t> values, MPI_Comm comm) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  const int count = static_cast<int>(values.size());
  std::vector<std::int64_t> received(values.size());

  // The butterfly needs a power of two. Each rank beyond that is the guest of one inside it.
  const int inside = static_cast<int>(std::bit_floor(static_cast<unsigned>(size)));
  if (rank >= inside) {
    const int host = rank - inside;
    MPI_Send(values.data(), count, MPI_INT64_T, host, 0, comm);
    MPI_Recv(values.data(), count, MPI_INT64_T, host, 0, comm, MPI_STATUS_IGNORE);
    return;
  }

  const int guest = rank + inside;
  if (guest < size) {
    MPI_Recv(received.data(), count, MPI_INT64_T, guest, 0, comm, MPI_STATUS_IGNORE);
    add_to(values, received);
  }
  for (int bit = 1; bit < inside; bit *= 2) {
    const int partner = rank ^ bit;
    for (int first = 0; first < count; first += 64) {
      const int piece = count - first < 64 ? count - first : 64;
      MPI_Sendrecv(&values[first], piece, MPI_INT64_T, partner, 0, &received[first], piece,
                   MPI_INT64_T, partner, 0, comm, MPI_STATUS_IGNORE);
    }
    add_to(values, received);
  }
  if (guest < size) {
    MPI_Send(values.data(), count, MPI_INT64_T, guest, 0, comm);
  }
}
