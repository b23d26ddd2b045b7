// Stands in for MPI's one-sided calls. Each access counts as a message.
#include <map>

#include "harness/mpi/collectives.hpp"
#include "harness/mpi/messages.hpp"
#include "harness/mpi/rank.hpp"

using namespace forkjoin::mpi;

namespace {

std::map<MPI_Win, SharedGroup>& open_windows() {
  static std::map<MPI_Win, SharedGroup> windows;
  return windows;
}

SharedGroup group_of_window(MPI_Win window) {
  if (!open_windows().contains(window)) {
    refuse_call("crash", "is given a window that is not open", "See MPI_Win_create.");
  }
  return open_windows().at(window);
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI dictates the type.
void report_window_error(MPI_Win* /*window*/, int* error, ...) {
  PMPI_Comm_call_errhandler(self().alone, *error);
}

int open_window(MPI_Comm comm, const MPI_Win* window, const std::function<void()>& make) {
  run_collective(without_data(comm));
  make();
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  PMPI_Win_create_errhandler(report_window_error, &handler);
  PMPI_Win_set_errhandler(*window, handler);
  PMPI_Errhandler_free(&handler);
  open_windows()[*window] = std::make_shared<Group>(derived_group(*group_of(comm)));
  return MPI_SUCCESS;
}

void count_access(MPI_Win window, int target, int count, MPI_Datatype type) {
  const SharedGroup group = group_of_window(window);
  if (target >= 0 && target < group->size()) {
    count_message(group->members.at(target), bytes_of(count, type));
  }
}

}  // namespace

int MPI_Win_create(void* memory, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm,
                   MPI_Win* window) {
  FOLLOW_CALL();
  return open_window(comm, window,
                     [&] { PMPI_Win_create(memory, size, unit, info, comm, window); });
}

int MPI_Win_allocate(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void* memory,
                     MPI_Win* window) {
  FOLLOW_CALL();
  return open_window(comm, window,
                     [&] { PMPI_Win_allocate(size, unit, info, comm, memory, window); });
}

int MPI_Win_fence(int promises, MPI_Win window) {
  FOLLOW_CALL();
  run_collective({group_of_window(window)});
  return PMPI_Win_fence(promises, window);
}

int MPI_Win_free(MPI_Win* window) {
  FOLLOW_CALL();
  run_collective({group_of_window(*window)});
  open_windows().erase(*window);
  return PMPI_Win_free(window);
}

int MPI_Put(const void* origin, int count, MPI_Datatype type, int target, MPI_Aint offset,
            int target_count, MPI_Datatype target_type, MPI_Win window) {
  FOLLOW_CALL();
  count_access(window, target, count, type);
  return PMPI_Put(origin, count, type, target, offset, target_count, target_type, window);
}

int MPI_Get(void* origin, int count, MPI_Datatype type, int target, MPI_Aint offset,
            int target_count, MPI_Datatype target_type, MPI_Win window) {
  FOLLOW_CALL();
  count_access(window, target, count, type);
  return PMPI_Get(origin, count, type, target, offset, target_count, target_type, window);
}

int MPI_Accumulate(const void* origin, int count, MPI_Datatype type, int target, MPI_Aint offset,
                   int target_count, MPI_Datatype target_type, MPI_Op operation, MPI_Win window) {
  FOLLOW_CALL();
  count_access(window, target, count, type);
  return PMPI_Accumulate(origin, count, type, target, offset, target_count, target_type, operation,
                         window);
}

int MPI_Fetch_and_op(const void* origin, void* result, MPI_Datatype type, int target,
                     MPI_Aint offset, MPI_Op operation, MPI_Win window) {
  FOLLOW_CALL();
  count_access(window, target, 1, type);
  return PMPI_Fetch_and_op(origin, result, type, target, offset, operation, window);
}
