#include "harness/mpi/annotations.hpp"

#include <algorithm>
#include <string_view>

#include "forkjoin/mpi.hpp"
#include "harness/mpi/rank.hpp"
#include "support/mpi_constants.hpp"

extern "C" {
MPI_Status __forkjoin_mpi_no_status;
}

namespace forkjoin::mpi {
namespace {

bool answer_is_annotated = false;

// The calls whose arguments are being evaluated, which may themselves call MPI. Nothing here has a
// destructor, since a program may call MPI while it exits.
struct OpenAnnotations {
  std::array<const char*, 8> names;
  std::size_t depth;
  std::array<std::pair<const void*, const void*>, 8> buffer_types;  // The latest.
  std::size_t buffers;
};
thread_local OpenAnnotations open_annotations;

bool caller_is_annotated() {
  return self().annotation.name != nullptr;
}

}  // namespace

Annotation take_annotation(const char* name) {
  OpenAnnotations& open = open_annotations;
  if (open.depth == 0 ||
      std::string_view(name) != open.names.at((open.depth - 1) % open.names.size())) {
    return {};
  }
  --open.depth;
  const std::size_t buffers = std::min(std::exchange(open.buffers, 0), open.buffer_types.size());
  return {name, {open.buffer_types.begin(), open.buffer_types.begin() + buffers}};
}

const void* declared_type_of(const void* buffer) {
  for (const auto& [address, type] : self().annotation.buffer_types) {
    if (address == buffer) {
      return type;
    }
  }
  return nullptr;
}

int import_rank(int rank) {
  if (caller_is_annotated() && (rank == MPI_ANY_SOURCE || rank == MPI_PROC_NULL)) {
    refuse_call("crash", "names rank " + std::to_string(rank) + ", and ranks start at 0",
                std::string("In C++, (rank - 1) % size is -1 on rank 0: add size first. Open MPI "
                            "may take this number for ") +
                    (rank == MPI_ANY_SOURCE ? "MPI_ANY_SOURCE" : "MPI_PROC_NULL") +
                    ", but other libraries do not. If you mean that constant, write its name.");
  }
  if (rank == checked_constants::any_source) {
    return MPI_ANY_SOURCE;
  }
  return rank == checked_constants::null_rank ? MPI_PROC_NULL : rank;
}

int import_tag(int tag) {
  if (caller_is_annotated() && tag == MPI_ANY_TAG) {
    refuse_call("crash", "names tag " + std::to_string(tag) + ", and a tag cannot be negative",
                "To receive a message with any tag, write MPI_ANY_TAG. Its value differs between "
                "libraries.");
  }
  if (std::abs(std::int64_t{tag} - checked_constants::tag_limit_key) < 1000) {
    refuse_call("crash", "is given a tag that is computed from MPI_TAG_UB",
                "MPI_TAG_UB is not the largest tag. It is the key with which MPI_Comm_get_attr "
                "returns that tag. Every library accepts tags from 0 to 32767.");
  }
  return tag == checked_constants::any_tag ? MPI_ANY_TAG : tag;
}

MPI_Status* import_status(MPI_Status* status) {
  if (caller_is_annotated() && status == nullptr) {
    refuse_call("crash", "is given a null pointer for its status",
                "Write MPI_STATUS_IGNORE, or MPI_STATUSES_IGNORE for an array. They are null "
                "pointers in Open MPI, but not in other libraries.");
  }
  return status == &__forkjoin_mpi_no_status ? MPI_STATUS_IGNORE : status;
}

int export_rank(int rank) {
  if (!caller_is_annotated() || (rank != MPI_ANY_SOURCE && rank != MPI_PROC_NULL)) {
    return rank;
  }
  return rank == MPI_ANY_SOURCE ? checked_constants::any_source : checked_constants::null_rank;
}

void export_status(MPI_Status* status) {
  if (status != MPI_STATUS_IGNORE && caller_is_annotated()) {
    status->MPI_SOURCE = export_rank(status->MPI_SOURCE);
    status->MPI_TAG = status->MPI_TAG == MPI_ANY_TAG ? checked_constants::any_tag : status->MPI_TAG;
  }
}

int null_rank() {
  return answer_is_annotated ? checked_constants::null_rank : MPI_PROC_NULL;
}

}  // namespace forkjoin::mpi

extern "C" {

using AnyFunction = void (*)();

void __forkjoin_mpi_answer() {
  forkjoin::mpi::answer_is_annotated = true;
}

AnyFunction __forkjoin_mpi_call(const char* name, AnyFunction function) {
  auto& open = forkjoin::mpi::open_annotations;
  open.names.at(open.depth++ % open.names.size()) = name;
  return function;
}

void* __forkjoin_mpi_buffer(const volatile void* buffer, const void* type) {
  auto& open = forkjoin::mpi::open_annotations;
  void* address = const_cast<void*>(buffer);
  open.buffer_types.at(open.buffers++ % open.buffer_types.size()) = {address, type};
  return address;
}

}  // extern "C"
