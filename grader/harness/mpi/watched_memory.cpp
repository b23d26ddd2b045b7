// Every load and store of a checked answer calls one of the hooks at the end of this file, which go
// on to AddressSanitizer. Unlike its poisoning, they are exact to a byte and tell a load from a
// store. Most accesses are to memory that nothing watches, so a hook first asks a counting filter,
// which has a counter for each cache line, modulo its size. Only after a hit does it take the lock
// and search the ordered blocks.
#include "harness/mpi/watched_memory.hpp"

#include <sched.h>

#include <cstring>
#include <optional>

#include "harness/mpi/rank.hpp"

namespace forkjoin::mpi {
namespace {

constexpr std::uintptr_t line_bytes = 64;
constexpr std::size_t filter_lines = 1 << 16;
constexpr std::size_t most_recorded_blocks = 1 << 16;

struct WatchedMemory {
  struct Kind {
    MemoryWatch::Index index;
    std::size_t longest = 0;
  };
  std::array<Kind, 3> kinds;
  std::map<std::pair<void*, Use>, LocalAccesses> window_accesses;

  Kind& operator[](Watch kind) { return kinds.at(static_cast<std::size_t>(kind)); }
};

// The threads of a hybrid answer run while one of them calls MPI.
std::atomic<bool> watches_locked;
std::atomic<std::size_t> watched_blocks;
std::array<std::array<std::atomic<std::uint32_t>, filter_lines>, 2> line_filters;

class LockedWatches {
 public:
  LockedWatches() {
    while (watches_locked.exchange(true, std::memory_order_acquire)) {
      sched_yield();
    }
  }
  LockedWatches(const LockedWatches&) = delete;
  LockedWatches& operator=(const LockedWatches&) = delete;
  ~LockedWatches() { watches_locked.store(false, std::memory_order_release); }

  WatchedMemory& operator*() const {
    static auto* const memory = new WatchedMemory;
    return *memory;
  }
};

std::atomic<std::uint32_t>& filter_counter(Use use, std::uintptr_t line) {
  return line_filters[static_cast<std::size_t>(use)][line % filter_lines];
}

// Needs the lock, so no other thread changes a counter meanwhile.
void update_filters(const Block& block, Watch kind, int change) {
  const std::uintptr_t first = block.begin / line_bytes;
  const std::uintptr_t last = std::min((block.end - 1) / line_bytes, first + filter_lines - 1);
  for (const Use use : {Use::read, Use::write}) {
    for (std::uintptr_t line = first;
         line <= last && (use == Use::write || kind != Watch::send_buffer); ++line) {
      std::atomic<std::uint32_t>& counter = filter_counter(use, line);
      counter.store(counter.load(std::memory_order_relaxed) + change, std::memory_order_relaxed);
    }
  }
  watched_blocks += change;
}

std::optional<Call> find_watcher(const WatchedMemory::Kind& kind, const Block& block) {
  for (auto entry = kind.index.lower_bound(block.end); entry != kind.index.begin();) {
    --entry;
    if (entry->second.end > block.begin) {
      return entry->second.call;
    }
    if (entry->first + kind.longest <= block.begin) {
      break;
    }
  }
  return std::nullopt;
}

void record_window_access(WatchedMemory& memory, const Call& call, const Block& block, Use use) {
  const auto entry = memory.window_accesses.try_emplace({call.site, use}, LocalAccesses{call, use});
  Blocks& blocks = entry.first->second.blocks;
  if (!blocks.empty() && block.begin <= blocks.back().end && blocks.back().begin <= block.end) {
    blocks.back() = {std::min(block.begin, blocks.back().begin),
                     std::max(block.end, blocks.back().end)};
  } else if (blocks.size() < most_recorded_blocks) {
    blocks.push_back(block);
  }
}

[[noreturn]] void report_early_use(const Call& watcher, Watch kind, const Call& user, Use use) {
  const bool is_received = kind == Watch::receive_buffer;
  const std::string begins = std::string(watcher.name) + " begins to use it here";
  if (user.name != nullptr) {
    stop({.verdict = "memory-error",
          .message = is_received && use == Use::write
                         ? "two receives that are in flight together share memory"
                         : "a send and a receive that are in flight together share memory",
          .advice = "MPI may carry them out in either order, or both at once, whatever the order "
                    "of your waits. Give each receive memory of its own, or complete the first "
                    "transfer before you begin the second.",
          .places = {{watcher, begins}, {user, std::string(user.name) + " uses it too"}}});
  }
  stop({.verdict = "memory-error",
        .message = is_received ? "a receive buffer is used before its transfer is completed"
                               : "a send buffer is changed before its transfer is completed",
        .advice = std::string("MPI may ") + (is_received ? "write" : "read") +
                  " the buffer at any moment until the wait or, for a one-sided call, until the "
                  "fence, flush or unlock. Move this access after that, or use another buffer.",
        .places = {{innermost_own_call(), use == Use::write ? "writes here" : "reads here"},
                   {watcher, begins}}});
}

void check_access(const Call& user, const Block& block, Use use) {
  std::optional<Call> watcher;
  Watch kind = Watch::receive_buffer;
  {
    const LockedWatches locked;
    WatchedMemory& memory = *locked;
    watcher = find_watcher(memory[kind], block);
    if (!watcher && use == Use::write) {
      kind = Watch::send_buffer;
      watcher = find_watcher(memory[kind], block);
    }
    if (find_watcher(memory[Watch::window], block)) {
      record_window_access(memory, user, block, use);
    }
  }
  if (watcher) {
    report_early_use(*watcher, kind, user, use);
  }
}

[[gnu::always_inline]] inline void on_access(const void* address, std::size_t size, Use use,
                                             void* site) {
  if (watched_blocks.load(std::memory_order_relaxed) == 0 || size == 0) {
    return;
  }
  const Block block = block_at(address, size);
  const std::uintptr_t line = block.begin / line_bytes;
  const bool may_be_watched = line != (block.end - 1) / line_bytes ||
                              filter_counter(use, line).load(std::memory_order_relaxed) != 0;
  // MPI itself calls the answer's reduction operators, on the buffers of the reduction.
  if (may_be_watched && !this_thread_is_inside_mpi()) {
    check_access({.site = site}, block, use);
  }
}

}  // namespace

MemoryWatch::MemoryWatch(Blocks blocks, Watch kind) : blocks_(std::move(blocks)), kind_(kind) {
  const LockedWatches locked;
  WatchedMemory::Kind& own = (*locked)[kind];
  for (const Block& block : blocks_) {
    entries_.push_back(own.index.emplace(block.begin, Watched{block.end, self().call}));
    own.longest = std::max(own.longest, block.size());
    update_filters(block, kind, 1);
  }
}

MemoryWatch::~MemoryWatch() {
  const LockedWatches locked;
  WatchedMemory::Kind& own = (*locked)[kind_];
  for (const Index::iterator& entry : entries_) {
    update_filters({entry->first, entry->second.end}, kind_, -1);
    own.index.erase(entry);
  }
  own.longest = own.index.empty() ? 0 : own.longest;
}

void check_use_by_call(const Block& block, Use use) {
  if (watched_blocks != 0) {
    check_access(self().call, block, use);
  }
}

std::vector<LocalAccesses> take_window_accesses() {
  const LockedWatches locked;
  std::vector<LocalAccesses> taken;
  for (auto& [key, accesses] : (*locked).window_accesses) {
    taken.push_back(std::move(accesses));
  }
  (*locked).window_accesses.clear();
  return taken;
}

}  // namespace forkjoin::mpi

using forkjoin::mpi::on_access;
using forkjoin::mpi::Use;

#define ACCESS_HOOK(name, use, size)                            \
  [[gnu::weak]] void __asan_##name(void* address);              \
  void __forkjoin_mpi_##name(void* address) {                   \
    on_access(address, size, use, __builtin_return_address(0)); \
    __asan_##name(address);                                     \
  }
#define ACCESS_HOOKS(size) \
  ACCESS_HOOK(load##size, Use::read, size) ACCESS_HOOK(store##size, Use::write, size)

extern "C" {

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

[[gnu::weak]] void __asan_loadN(void* address, long size);
[[gnu::weak]] void __asan_storeN(void* address, long size);

void __forkjoin_mpi_loadN(void* address, long size) {
  on_access(address, size, Use::read, __builtin_return_address(0));
  __asan_loadN(address, size);
}

void __forkjoin_mpi_storeN(void* address, long size) {
  on_access(address, size, Use::write, __builtin_return_address(0));
  __asan_storeN(address, size);
}

void* __forkjoin_mpi_memcpy(void* to, const void* from, std::size_t size) {
  on_access(from, size, Use::read, __builtin_return_address(0));
  on_access(to, size, Use::write, __builtin_return_address(0));
  return std::memcpy(to, from, size);
}

void* __forkjoin_mpi_memmove(void* to, const void* from, std::size_t size) {
  on_access(from, size, Use::read, __builtin_return_address(0));
  on_access(to, size, Use::write, __builtin_return_address(0));
  return std::memmove(to, from, size);
}

void* __forkjoin_mpi_memset(void* to, int value, std::size_t size) {
  on_access(to, size, Use::write, __builtin_return_address(0));
  return std::memset(to, value, size);
}

}  // extern "C"
