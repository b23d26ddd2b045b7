// Is told what the host asks of the device, while a benchmark is sampled for the speed estimate.
#pragma once

#include "gpusim/runtime/regions.hpp"
#include "gpusim/runtime/streams.hpp"

namespace gpusim {

class Recorder {
 public:
  virtual ~Recorder() = default;

  // `after` has the latest work in each stream that is waited for.
  virtual void on_work(const Work& work, const std::vector<const Work*>& after) = 0;
  virtual void on_wait(const std::vector<const Work*>& after) = 0;

  // Of the latest work. A region is null for ordinary memory, and a fill has one for both ends.
  virtual void on_copy(const Region* from, const Region* to, std::size_t bytes, bool is_fill) = 0;

  virtual void on_release(const Region& region, bool is_to_pool) = 0;
  virtual void on_stream_destroyed() = 0;
  virtual void on_host_access(Address address, std::size_t bytes) = 0;
};

}  // namespace gpusim
