#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
  int rank = 0;
  int size = 0;
  int value = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): as students write it.
  if (rank == 0 && scanf("%d", &value) != 1) {
    puts("no input");
    MPI_Abort(MPI_COMM_WORLD, 3);
  }
  MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (rank + 1 < size) {
    MPI_Recv(&value, 1, MPI_INT, rank + 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  printf("%d: %d\n", rank, value);
  fflush(stdout);
  value *= 2;
  if (rank > 0) {
    MPI_Send(&value, 1, MPI_INT, rank - 1, 0, MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
