// Sends, receives and collective calls that have begun, and the requests that stand for them.
#pragma once

#include <mpi.h>

#include <functional>
#include <memory>

#include "harness/mpi/shared_state.hpp"

namespace forkjoin::mpi {

class Operation {
 public:
  Operation() = default;
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  virtual ~Operation() = default;

  // Whether finish() would return at once.
  virtual bool is_done();
  virtual void finish(MPI_Status* status);
  virtual WaitReason wait_reason() const = 0;

  // It may fail, and then the operation ends as usual.
  virtual void cancel() {}

  // For MPI_Request_free: nobody will wait for it. Returns whether the standard allows that.
  virtual bool detach() { return false; }

  MPI_Request request = MPI_REQUEST_NULL;  // MPI's own.
};

using Start = std::function<std::unique_ptr<Operation>()>;

// Waits for it. Returns MPI_SUCCESS, since every error ends the run.
int complete(Operation& operation, MPI_Status* status = MPI_STATUS_IGNORE);

// These give the student's code a request. The second is a persistent one, which has not begun.
int make_request(std::unique_ptr<Operation> operation, MPI_Request* handle);
int make_request(Start start, MPI_Request* handle);

// Null for MPI_REQUEST_NULL, and for a persistent request that is not active.
Operation* operation_of(MPI_Request handle);

void start_request(MPI_Request handle);
void finish_request(MPI_Request* handle, MPI_Status* status);
// The same, but the request stays active until it is waited for.
void finish_operation_of(MPI_Request handle, MPI_Status* status);
void free_request(MPI_Request* handle);

// Ends the run if this rank has one that is still active.
void require_no_active_request();

}  // namespace forkjoin::mpi
