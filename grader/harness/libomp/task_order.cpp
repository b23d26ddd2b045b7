// A task acquires the point of its creation, and the ends of the siblings that it depends on. At
// its own end it releases to its parent, its taskgroup, its region and its dependences. A
// `taskwait`, the end of a taskgroup and a barrier acquire the first three. Archer reports the same
// orderings, but for threads, which adds all that the thread did before; tasks.cpp has those
// ignored.
#include "harness/libomp/task_order.hpp"

#include <utility>

#include "harness/held_locks.hpp"
#include "harness/libomp/sanitizer.hpp"

namespace forkjoin::harness {
namespace {

thread_local TaskNode* running_task = nullptr;

}  // namespace

TaskNode& TaskNode::current() {
  if (running_task == nullptr) {
    running_task = new TaskNode;  // The thread's initial task, which never finishes.
  }
  return *running_task;
}

TaskNode& TaskNode::start_implicit(RegionTasks& region) {
  auto* task = new TaskNode;
  task->region_ = &region;
  task->suspended_ = std::exchange(running_task, task);
  return *task;
}

TaskNode& TaskNode::make_child(const Dependences& dependences) {
  auto* child = new TaskNode;
  ++references_;
  child->parent_ = this;
  child->region_ = region_;
  child->group_ = group_;
  child->barriers_ = barriers_;
  child->uses_ = uses_of(dependences);
  __tsan_release(&child->created_);
  return *child;
}

void TaskNode::start() {
  suspended_ = std::exchange(running_task, this);
  __tsan_acquire(&created_);
  follow_earlier_users(uses_);
}

void TaskNode::finish() {
  running_task = suspended_;
  if (parent_ != nullptr) {
    for (const Use& use : uses_) {
      __tsan_release(use.writes ? &use.users->writers : &use.users->readers);
    }
    if (group_ != nullptr) {
      __tsan_release(&group_->finished);
    }
    if (region_ != nullptr) {
      __tsan_release(&region_->finished[barriers_ % 2]);
    }
    __tsan_release(&parent_->children_);
    parent_->drop_reference();
  }
  drop_reference();
}

void TaskNode::follow_children() {
  __tsan_acquire(&children_);
}

void TaskNode::follow(const Dependences& dependences) {
  follow_earlier_users(uses_of(dependences));
}

void TaskNode::follow_barrier() {
  if (region_ != nullptr) {
    __tsan_acquire(&region_->finished[barriers_++ % 2]);
  }
}

std::uint64_t TaskNode::phase() const {
  if (region_ == nullptr) {
    return 0;
  }
  return region_->outer_phase != 0 ? region_->outer_phase
                                   : (region_->serial_number << 32) + barriers_;
}

std::uint64_t current_phase() {
  return running_task != nullptr ? running_task->phase() : 0;
}

void TaskNode::begin_taskgroup() {
  group_ = new Taskgroup{.outer = group_};
}

void TaskNode::end_taskgroup() {
  __tsan_acquire(&group_->finished);
  delete std::exchange(group_, group_->outer);
}

std::vector<TaskNode::Use> TaskNode::uses_of(const Dependences& dependences) {
  std::vector<Use> uses;
  for (void* address : dependences.written) {
    uses.push_back({.users = &users_[address], .writes = true});
  }
  for (void* address : dependences.read) {
    uses.push_back({.users = &users_[address], .writes = false});
  }
  return uses;
}

// The later users have not started, since they depend on the caller or do not exist yet.
void TaskNode::follow_earlier_users(const std::vector<Use>& uses) {
  for (const Use& use : uses) {
    __tsan_acquire(&use.users->writers);
    if (use.writes) {
      __tsan_acquire(&use.users->readers);
    }
  }
}

void TaskNode::drop_reference() {
  if (--references_ == 0) {
    delete this;
  }
}

}  // namespace forkjoin::harness
