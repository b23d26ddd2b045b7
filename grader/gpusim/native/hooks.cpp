// The calls that g++ puts into code for ThreadSanitizer and for coverage. They come here instead.
#include "gpusim/native/hooks.hpp"

#include "gpusim/native/lanes.hpp"
#include "gpusim/runtime/accesses.hpp"
#include "gpusim/runtime/device.hpp"

extern "C" {
extern const char __executable_start[];
extern const char __data_start[];

void __asan_get_shadow_mapping(std::size_t* scale, std::size_t* offset);
void* __asan_region_is_poisoned(void* start, std::size_t bytes);
void __asan_report_error(void* pc, void* frame, void* stack, void* address, int is_write,
                         std::size_t bytes);
}

namespace gpusim {

constinit thread_local bool is_unobserved = false;

namespace {

// The built-in indices; and literals and constants, which nvcc would have copied to the device.
bool is_read_only(Address address) {
  const auto is_in = [=](const uint3& index) {
    return address - address_of(&index) < sizeof index;
  };
  return address < address_of(__data_start)
             ? address >= address_of(__executable_start)
             : is_in(gpusim_thread_index) || is_in(gpusim_block_index) ||
                   is_in(gpusim_block_size) || is_in(gpusim_grid_size);
}

// AddressSanitizer's shadow has a zero for each aligned 8 bytes that may all be used.
bool is_plainly_addressable(Address address) {
  static const auto [scale, offset] = [] {
    std::pair<std::size_t, std::size_t> mapping;
    __asan_get_shadow_mapping(&mapping.first, &mapping.second);
    return mapping;
  }();
  return *as_pointer((address >> scale) + offset) == 0;
}

// The host's own heap is left to AddressSanitizer.
[[gnu::noinline]] void observe_host(Address address, std::size_t bytes, Use use, Address pc) {
  if (is_unobserved) {
    return;
  }
  if (use == Use::relaxed_write) {
    note_host_signal();
  }
  const Device& state = device();
  if (state.recorder != nullptr) {
    state.recorder->on_host_access(address, bytes);
    return;
  }
  if (state.regions.may_be_on_device(address) || state.unawaited_writes.may_have_any() ||
      running_host_function != nullptr) {
    check_host_access(address, bytes, use);
  }
  if (bytes <= 8 && is_plainly_addressable(address) &&
      is_plainly_addressable(address + bytes - 1)) {
    return;
  }
  if (void* bad = __asan_region_is_poisoned(as_pointer(address), bytes)) {
    void* frame = __builtin_frame_address(0);
    __asan_report_error(as_pointer(pc), frame, frame, bad, is_read(use) ? 0 : 1, bytes);
  }
}

[[gnu::noinline]] void observe_device(Lane& lane, Address address, std::size_t bytes, Use use,
                                      unsigned widest, Address pc) {
  if (bytes == 0 || (is_read(use) && is_read_only(address))) {
    return;
  }
  lane.at.pc = pc;
  if (use == Use::relaxed_read) {
    note_poll(lane, address);
  }
  // A load such as __ldcg looks like any other here, so none is asked for a fence.
  lane.pending = {address,
                  {.use = use,
                   .bytes = bytes,
                   .widest = static_cast<std::uint8_t>(widest),
                   .is_volatile = is_relaxed(use),
                   .bypasses_cache = true}};
  stop_for(Stop::access, lane, pc);
}

// g++ reports a range where the size is odd, or where the type's alignment is less than its size.
unsigned widest_in_range(std::size_t bytes) {
  return bytes <= 16 && std::has_single_bit(bytes) ? std::clamp<unsigned>(bytes / 2, 1, 4) : 16;
}

}  // namespace

void observe(Address address, std::size_t bytes, Use use, unsigned widest, Address pc) {
  Lane* lane = running;
  if (lane == nullptr) {
    observe_host(address, bytes, use, pc);
  } else if (!lane->stack.holds(address)) {
    observe_device(*lane, address, bytes, use, widest, pc);
  }
}

}  // namespace gpusim

using gpusim::Address;
using gpusim::Lane;
using gpusim::Use;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names.
#define GPUSIM_ACCESS(name, bytes, use)                      \
  void __tsan_##name##bytes(Address address) {               \
    gpusim::observe(address, bytes, use, 16, GPUSIM_CALLER); \
  }

#define GPUSIM_ACCESSES(bytes)                           \
  GPUSIM_ACCESS(read, bytes, Use::read)                  \
  GPUSIM_ACCESS(write, bytes, Use::write)                \
  GPUSIM_ACCESS(volatile_read, bytes, Use::relaxed_read) \
  GPUSIM_ACCESS(volatile_write, bytes, Use::relaxed_write)

// The host's code uses these, in std::atomic and std::shared_ptr for instance.
#define GPUSIM_FETCH(bits, T, name, builtin)                 \
  T __tsan_atomic##bits##_##name(T* address, T value, int) { \
    gpusim::note_host_signal();                              \
    return builtin(address, value, __ATOMIC_SEQ_CST);        \
  }

#define GPUSIM_SWAP_IF_EQUAL(bits, T, strength)                                                   \
  bool __tsan_atomic##bits##_compare_exchange_##strength(T* address, T* old, T value, int, int) { \
    gpusim::note_host_signal();                                                                   \
    return __atomic_compare_exchange_n(address, old, value, false, __ATOMIC_SEQ_CST,              \
                                       __ATOMIC_SEQ_CST);                                         \
  }

#define GPUSIM_HOST_ATOMICS(bits, T)                           \
  T __tsan_atomic##bits##_load(const T* address, int) {        \
    return __atomic_load_n(address, __ATOMIC_SEQ_CST);         \
  }                                                            \
  void __tsan_atomic##bits##_store(T* address, T value, int) { \
    gpusim::note_host_signal();                                \
    __atomic_store_n(address, value, __ATOMIC_SEQ_CST);        \
  }                                                            \
  GPUSIM_FETCH(bits, T, exchange, __atomic_exchange_n)         \
  GPUSIM_FETCH(bits, T, fetch_add, __atomic_fetch_add)         \
  GPUSIM_FETCH(bits, T, fetch_sub, __atomic_fetch_sub)         \
  GPUSIM_FETCH(bits, T, fetch_and, __atomic_fetch_and)         \
  GPUSIM_FETCH(bits, T, fetch_or, __atomic_fetch_or)           \
  GPUSIM_FETCH(bits, T, fetch_xor, __atomic_fetch_xor)         \
  GPUSIM_SWAP_IF_EQUAL(bits, T, strong)                        \
  GPUSIM_SWAP_IF_EQUAL(bits, T, weak)
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

GPUSIM_ACCESSES(1)
GPUSIM_ACCESSES(2)
GPUSIM_ACCESSES(4)
GPUSIM_ACCESSES(8)
GPUSIM_ACCESSES(16)
GPUSIM_HOST_ATOMICS(8, std::uint8_t)
GPUSIM_HOST_ATOMICS(16, std::uint16_t)
GPUSIM_HOST_ATOMICS(32, std::uint32_t)
GPUSIM_HOST_ATOMICS(64, std::uint64_t)

void __tsan_init() {}

void __tsan_atomic_thread_fence(int /*order*/) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __tsan_atomic_signal_fence(int /*order*/) {}

void __tsan_read_range(Address address, std::size_t bytes) {
  gpusim::observe(address, bytes, Use::read, gpusim::widest_in_range(bytes), GPUSIM_CALLER);
}

void __tsan_write_range(Address address, std::size_t bytes) {
  gpusim::observe(address, bytes, Use::write, gpusim::widest_in_range(bytes), GPUSIM_CALLER);
}

void __tsan_vptr_update(Address address, Address /*table*/) {
  gpusim::observe(address, sizeof(Address), Use::write, 16, GPUSIM_CALLER);
}

void __tsan_func_entry(Address caller) {
  if (Lane* lane = gpusim::running) {
    lane->at = {gpusim::device().sites.at({lane->at.caller, caller}), 0};
    lane->ending_call = 0;
    if (lane->stack.is_too_deep(gpusim::address_of(__builtin_frame_address(0)))) {
      lane->at.pc = GPUSIM_CALLER;
      gpusim::fatal(gpusim::stack_overflow());
    }
  }
}

void __tsan_func_exit() {
  if (Lane* lane = gpusim::running) {
    lane->at = {lane->at.caller->caller, lane->at.caller->pc};
    lane->ending_call = gpusim::address_of(__builtin_frame_address(0));
  }
}

// Called in each basic block, also in a last one after __tsan_func_exit. A backward jump ends an
// iteration. It is renamed like the library's functions, since a test program may have its own.
void gpusim___sanitizer_cov_trace_pc() {
  Lane* lane = gpusim::running;
  if (lane == nullptr || lane->ending_call == gpusim::address_of(__builtin_frame_address(0))) {
    return;
  }
  const Address pc = GPUSIM_CALLER;
  if (pc <= lane->at.pc) {
    gpusim::end_iteration(*lane, pc);
  } else {
    lane->at.pc = pc;
  }
}

}  // extern "C"
