// One call exchanges all four edges. A Cartesian communicator lists its neighbours in the order
// above, below, left and right.
#include <array>

#include "halo_exchange.hpp"

void exchange_halos(std::span<double> tile, const Layout& layout, MPI_Comm comm) {
  const int rows = layout.rows;
  const int columns = layout.columns;
  const int width = columns + 2;
  const std::array<int, 2> lengths = {layout.tiles_down, layout.tiles_across};
  const std::array<int, 2> periodic = {0, 0};
  MPI_Comm grid = MPI_COMM_NULL;
  MPI_Cart_create(comm, 2, lengths.data(), periodic.data(), 0, &grid);

  MPI_Datatype row_type = MPI_DATATYPE_NULL;
  MPI_Datatype column_type = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(columns, MPI_DOUBLE, &row_type);
  MPI_Type_vector(rows, 1, width, MPI_DOUBLE, &column_type);
  MPI_Type_commit(&row_type);
  MPI_Type_commit(&column_type);

  const auto at = [&](int row, int column) -> MPI_Aint {
    return (row * width + column) * sizeof(double);
  };
  const std::array<int, 4> counts = {1, 1, 1, 1};
  const std::array types = {row_type, row_type, column_type, column_type};
  const std::array edges = {at(1, 1), at(rows, 1), at(1, 1), at(1, columns)};
  const std::array halos = {at(0, 1), at(rows + 1, 1), at(1, 0), at(1, columns + 1)};
  MPI_Neighbor_alltoallw(tile.data(), counts.data(), edges.data(), types.data(), tile.data(),
                         counts.data(), halos.data(), types.data(), grid);

  MPI_Type_free(&row_type);
  MPI_Type_free(&column_type);
  MPI_Comm_free(&grid);
}
