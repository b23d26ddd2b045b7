// Sends, receives and collective calls that have begun, and the requests that stand for them.
#pragma once

#include <mpi.h>

#include <functional>
#include <memory>

#include "harness/mpi/blocks.hpp"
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

  // In a trace, when the message of a receive that is done arrived.
  virtual double traced_arrival() const { return 0; }

  // It may fail, and then the operation ends as usual.
  virtual void cancel() {}

  // For MPI_Request_free: nobody will wait for it. Returns whether the standard allows that.
  virtual bool detach() { return false; }

  // The rest are for a detached one. This ends it if the rank can know by now that it is complete.
  virtual bool end_if_known_complete() { return true; }
  // What MPI may use until then.
  virtual Blocks held_memory() const { return {}; }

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

// After each call, since the rank may have heard from their partners.
void end_confirmed_requests();

// At the end of the answer's call or of its program. Ends the run if this rank has a request that
// is still active, or has not kept the buffer of one that it freed.
void require_no_active_request();

// Once all ranks have got that far, and so have sent all that they will.
void end_freed_requests();

// Before the answer runs again. Ends the run if a freed request was left with the caller's memory.
void require_buffers_outlive_caller();

}  // namespace forkjoin::mpi
