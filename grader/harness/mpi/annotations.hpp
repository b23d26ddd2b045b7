// What the checked build of an answer says about a call, beyond its arguments. The header that adds
// this is made in backends/mpi/checked_header.cpp. Other builds, and the tests, say nothing.
#pragma once

#include <mpi.h>

#include <utility>
#include <vector>

namespace forkjoin::mpi {

struct Annotation {
  const char* name = nullptr;  // Of the function. Null if the caller said nothing.
  // Each buffer, and the address of a static variable that has the type of that pointer.
  std::vector<std::pair<const void*, const void*>> buffer_types;
};

// Of the call that this thread has just made.
Annotation take_annotation(const char* name);

// The others are for the call in progress. This is null if the type is not known.
const void* declared_type_of(const void* buffer);

// These turn the caller's constants into Open MPI's. They end the run if an argument has a meaning
// only because it happens to equal one of Open MPI's.
int import_rank(int rank);
int import_tag(int tag);
MPI_Status* import_status(MPI_Status* status);

// And these turn Open MPI's into the caller's.
int export_rank(int rank);
void export_status(MPI_Status* status);

}  // namespace forkjoin::mpi
