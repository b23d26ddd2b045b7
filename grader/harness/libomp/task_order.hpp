// Tells ThreadSanitizer how OpenMP orders tasks, and nothing more.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace forkjoin::harness {

// Each of the members of type SyncPoint is only an address to acquire and release.
using SyncPoint = char;

// The tasks of one parallel region.
struct RegionTasks {
  std::uint64_t serial_number = 0;
  std::uint64_t outer_phase = 0;  // Of the task that started the region.
  // By the parity of the number of barriers so far: some threads may have left a barrier, and run
  // new tasks, before the last one does.
  SyncPoint finished[2] = {};
};

struct Taskgroup {
  Taskgroup* outer = nullptr;
  SyncPoint finished = 0;
};

// Addresses in `depend` clauses.
struct Dependences {
  std::span<void* const> written;
  std::span<void* const> read;
};

// An implicit or explicit task. It is deleted when it and its children have finished.
class TaskNode {
 public:
  // The task that this thread runs.
  static TaskNode& current();

  // Makes an implicit task the current one, until finish().
  static TaskNode& start_implicit(RegionTasks& region);

  // What this task has done so far happens before the child.
  TaskNode& make_child(const Dependences& dependences);

  // On the fiber that runs the task.
  void start();
  void finish();

  // To be called once the runtime has waited.
  void follow_children();
  void follow(const Dependences& dependences);
  void follow_barrier();

  void begin_taskgroup();
  void end_taskgroup();

  // 0 outside a parallel region.
  std::uint64_t region_number() const { return region_ != nullptr ? region_->serial_number : 0; }

  // Names the outermost parallel region and the last of its barriers. It is 0 outside a region.
  std::uint64_t phase() const;

 private:
  // The children that name one address.
  struct Users {
    SyncPoint writers = 0;
    SyncPoint readers = 0;
  };
  struct Use {
    Users* users;
    bool writes;
  };

  std::vector<Use> uses_of(const Dependences& dependences);
  static void follow_earlier_users(const std::vector<Use>& uses);
  void drop_reference();

  TaskNode* parent_ = nullptr;
  TaskNode* suspended_ = nullptr;  // What the thread ran before this task.
  RegionTasks* region_ = nullptr;
  Taskgroup* group_ = nullptr;
  unsigned barriers_ = 0;
  std::atomic<int> references_ = 1;
  std::vector<Use> uses_;
  std::map<void*, Users> users_;
  SyncPoint created_ = 0;
  SyncPoint children_ = 0;
};

}  // namespace forkjoin::harness
