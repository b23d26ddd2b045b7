// It holds the variables of the program and of every library, the heap, and each thread's stack and
// thread-local variables. So to restore it is like a fork(), in about a hundredth of the time.
#include "explorer/search/snapshot.hpp"

#include <link.h>

#include <cstring>

#include "explorer/execution.hpp"

namespace forkjoin::explorer {
namespace {

using Regions = std::vector<std::span<std::byte>>;

int add_variables(dl_phdr_info* module, std::size_t /*size*/, void* regions) {
  const std::span segments(module->dlpi_phdr, module->dlpi_phnum);
  std::uintptr_t read_only_until = 0;
  for (const auto& segment : segments) {
    if (segment.p_type == PT_GNU_RELRO) {
      read_only_until = segment.p_vaddr + segment.p_memsz;
    }
  }
  for (const auto& segment : segments) {
    const std::uintptr_t begin = std::max<std::uintptr_t>(segment.p_vaddr, read_only_until);
    const std::uintptr_t end = segment.p_vaddr + segment.p_memsz;
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0 && begin < end) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
      auto* const start = reinterpret_cast<std::byte*>(module->dlpi_addr + begin);
      static_cast<Regions*>(regions)->emplace_back(start, end - begin);
    }
  }
  return 0;
}

}  // namespace

Snapshot::Snapshot() {
  dl_iterate_phdr(add_variables, &regions_);
  regions_.push_back(arena_of(Side::program).used());
  regions_.push_back(arena_of(Side::execution).used());
  for (const Thread* thread : execution->live) {
    const Slot& slot = *thread->context.slot;
    regions_.emplace_back(thread->context.stack_pointer, slot.stack.data() + slot.stack.size());
    regions_.push_back(slot.thread_variables());
  }
  std::size_t total = 0;
  for (const std::span<std::byte> region : regions_) {
    total += region.size();
  }
  contents_.resize(total);
  std::byte* next = contents_.data();
  for (const std::span<std::byte> region : regions_) {
    std::memcpy(next, region.data(), region.size());
    next += region.size();
  }
}

void Snapshot::restore() const {
  const std::byte* next = contents_.data();
  for (const std::span<std::byte> region : regions_) {
    std::memcpy(region.data(), next, region.size());
    next += region.size();
  }
}

}  // namespace forkjoin::explorer
