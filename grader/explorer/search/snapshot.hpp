// A copy of all that an execution can change in the process's memory.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace forkjoin::explorer {

// Make and restore it in the search's own context, on the search's side.
class Snapshot {
 public:
  Snapshot();

  void restore() const;
  std::size_t bytes() const { return contents_.size(); }

 private:
  std::vector<std::span<std::byte>> regions_;
  std::vector<std::byte> contents_;
};

}  // namespace forkjoin::explorer
