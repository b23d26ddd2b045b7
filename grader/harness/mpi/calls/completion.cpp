// Stands in for the calls that start, test, wait for and free requests.
#include <algorithm>
#include <cmath>
#include <span>

#include "harness/mpi/operations.hpp"
#include "harness/mpi/rank.hpp"
#include "harness/mpi/trace.hpp"
#include "harness/mpi/waiting.hpp"

using namespace forkjoin::mpi;

namespace {

using Handles = std::span<MPI_Request>;

bool is_active(MPI_Request handle) {
  return operation_of(handle) != nullptr;
}

bool is_ready(MPI_Request handle) {
  return is_active(handle) && operation_of(handle)->is_done();
}

MPI_Status* status_at(MPI_Status* statuses, int index) {
  return statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : statuses + index;
}

bool finish_all(Handles handles, MPI_Status* statuses) {
  if (!std::ranges::all_of(handles, [](auto one) { return !is_active(one) || is_ready(one); })) {
    return false;
  }
  for (int index = 0; MPI_Request & handle : handles) {
    finish_request(&handle, status_at(statuses, index++));
  }
  return true;
}

// For a profile. At least one must be ready.
int index_of_earliest(Handles handles) {
  await_earlier_messages();
  const auto arrival = [](MPI_Request handle) {
    return is_ready(handle) ? operation_of(handle)->traced_arrival() : HUGE_VAL;
  };
  return static_cast<int>(std::ranges::min_element(handles, {}, arrival) - handles.begin());
}

// Up to `most` of those that are ready. Their number is MPI_UNDEFINED if none is active. The
// standard leaves their order open, so the second run starts from the last.
bool finish_some(Handles handles, int most, int* finished, int* indices, MPI_Status* statuses) {
  *finished = std::ranges::any_of(handles, is_active) ? 0 : MPI_UNDEFINED;
  if (chooses_earliest() && std::ranges::count_if(handles, is_active) > 1) {
    if (std::ranges::any_of(handles, is_ready)) {
      indices[(*finished)++] = index_of_earliest(handles);
      finish_request(&handles[indices[0]], status_at(statuses, 0));
    }
    return *finished != 0;
  }
  const int count = static_cast<int>(handles.size());
  for (int step = 0; step < count && *finished < most; ++step) {
    const int index = is_second_run() ? count - 1 - step : step;
    if (is_ready(handles[index])) {
      finish_request(&handles[index], status_at(statuses, *finished));
      indices[(*finished)++] = index;
    }
  }
  return *finished != 0;
}

bool finish_any(Handles handles, int* index, MPI_Status* status) {
  int finished = 0;
  *index = MPI_UNDEFINED;
  return finish_some(handles, 1, &finished, index, status);
}

int wait_for(Handles handles, const std::function<bool()>& finish) {
  wait_until(finish, [&] {
    // One may have become ready since `finish` looked, and then this reason is never shown.
    const auto stuck = std::ranges::find_if(
        handles, [](auto handle) { return is_active(handle) && !is_ready(handle); });
    return stuck == handles.end() ? WaitReason() : operation_of(*stuck)->wait_reason();
  });
  return MPI_SUCCESS;
}

int test_for(int* flag, const std::function<bool()>& finish) {
  if (flag == nullptr) {
    refuse_call("crash", "is given a null pointer for its flag", "Pass the address of an int.");
  }
  *flag = poll_once(finish) ? 1 : 0;
  return MPI_SUCCESS;
}

}  // namespace

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  FOLLOW_CALL();
  status = import_status(status);
  return wait_for({request, 1}, [&] { return finish_all({request, 1}, status); });
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  FOLLOW_CALL();
  statuses = count > 0 ? import_status(statuses) : statuses;
  const Handles handles(requests, count);
  return wait_for(handles, [&] { return finish_all(handles, statuses); });
}

int MPI_Waitany(int count, MPI_Request* requests, int* index, MPI_Status* status) {
  FOLLOW_CALL();
  status = import_status(status);
  const Handles handles(requests, count);
  return wait_for(handles, [&] { return finish_any(handles, index, status); });
}

int MPI_Waitsome(int count, MPI_Request* requests, int* finished, int* indices,
                 MPI_Status* statuses) {
  FOLLOW_CALL();
  statuses = count > 0 ? import_status(statuses) : statuses;
  const Handles handles(requests, count);
  return wait_for(handles,
                  [&] { return finish_some(handles, count, finished, indices, statuses); });
}

int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  FOLLOW_CALL();
  status = import_status(status);
  return test_for(flag, [&] { return finish_all({request, 1}, status); });
}

int MPI_Testall(int count, MPI_Request* requests, int* flag, MPI_Status* statuses) {
  FOLLOW_CALL();
  statuses = count > 0 ? import_status(statuses) : statuses;
  return test_for(flag, [&] { return finish_all(Handles(requests, count), statuses); });
}

int MPI_Testany(int count, MPI_Request* requests, int* index, int* flag, MPI_Status* status) {
  FOLLOW_CALL();
  status = import_status(status);
  return test_for(flag, [&] { return finish_any(Handles(requests, count), index, status); });
}

int MPI_Testsome(int count, MPI_Request* requests, int* finished, int* indices,
                 MPI_Status* statuses) {
  FOLLOW_CALL();
  statuses = count > 0 ? import_status(statuses) : statuses;
  poll_once(
      [&] { return finish_some(Handles(requests, count), count, finished, indices, statuses); });
  return MPI_SUCCESS;
}

int MPI_Start(MPI_Request* request) {
  FOLLOW_CALL();
  start_request(*request);
  return MPI_SUCCESS;
}

int MPI_Startall(int count, MPI_Request* requests) {
  FOLLOW_CALL();
  std::ranges::for_each(Handles(requests, count), start_request);
  return MPI_SUCCESS;
}

int MPI_Request_get_status(MPI_Request request, int* flag, MPI_Status* status) {
  FOLLOW_CALL();
  status = import_status(status);
  test_for(flag, [&] { return !is_active(request) || is_ready(request); });
  if (*flag != 0) {
    finish_operation_of(request, status);
  }
  return MPI_SUCCESS;
}

int MPI_Cancel(MPI_Request* request) {
  FOLLOW_CALL();
  if (Operation* operation = operation_of(*request)) {
    operation->cancel();
  }
  return MPI_SUCCESS;
}

int MPI_Request_free(MPI_Request* request) {
  FOLLOW_CALL();
  free_request(request);
  return MPI_SUCCESS;
}
