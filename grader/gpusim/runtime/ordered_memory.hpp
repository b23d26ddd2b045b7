// Stream-ordered memory: it exists from one place in a stream or a graph to another.
#pragma once

#include "gpusim/runtime/regions.hpp"
#include "gpusim/runtime/tasks.hpp"

namespace gpusim {

// Pools last as long as the program.
Pool& new_pool(int device_number);
bool is_pool(const Pool* handle);
Pool& default_pool(int device_number);
Pool*& current_pool(int device_number);
Pool& graph_pool(int device_number);

// An address with no memory yet. Null if the device's memory is used up.
Region* reserve_in(Pool& pool, std::size_t bytes);
Task allocation_task(Region& region);
Task deallocation_task(Address memory);

// From the current pool of the stream's device, unless one is given.
cudaError_t allocate_in_stream(void** memory, std::size_t bytes, Pool* pool, cudaStream_t handle);

// Ends the run unless it is a live allocation of that kind.
Region& allocation_to_free(Address memory, bool as_pinned);

Finding use_before_allocation(const std::string& memory, Place use, const Site* allocated);

}  // namespace gpusim
