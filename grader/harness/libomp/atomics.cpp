// The answer's atomic operations are renamed to these, which tell fences.cpp of them.
#include <cstdint>

#include "harness/keep_caller.hpp"
#include "harness/libomp/fences.hpp"
#include "harness/libomp/regions.hpp"
#include "harness/libomp/sanitizer.hpp"

namespace forkjoin::harness {
namespace {

enum class Effect : std::uint8_t { read, write, update };

// Encloses one operation.
class AtomicOperation {
 public:
  AtomicOperation(void* caller, Effect effect, void* address, std::size_t bytes)
      : caller_(caller), read_(effect != Effect::write ? address : nullptr) {
    if (effect == Effect::update && is_ending_simd_loop()) {
      __tsan_write_range(address, bytes);
    }
    if (effect != Effect::read && before_atomic_write != nullptr) {
      before_atomic_write(address);
    }
  }
  AtomicOperation(const AtomicOperation&) = delete;
  AtomicOperation& operator=(const AtomicOperation&) = delete;
  ~AtomicOperation() {
    if (read_ != nullptr && after_atomic_read != nullptr) {
      after_atomic_read(read_);
    }
  }

 private:
  KeepCaller caller_;
  void* read_;
};

}  // namespace

#define STAND_IN(bits, name, effect, Result, parameters, arguments)                       \
  Result __tsan_atomic##bits##_##name parameters;                                         \
  Result __forkjoin_atomic##bits##_##name parameters {                                    \
    const AtomicOperation operation(__builtin_return_address(0), Effect::effect, address, \
                                    (bits) / 8);                                          \
    return __tsan_atomic##bits##_##name arguments;                                        \
  }

#define UPDATE(bits, name)                         \
  STAND_IN(bits, name, update, std::int##bits##_t, \
           (void* address, std::int##bits##_t value, int order), (address, value, order))

#define COMPARE_EXCHANGE(bits, name)                                                            \
  STAND_IN(bits, name, update, int,                                                             \
           (void* address, void* expected, std::int##bits##_t value, int order, int if_failed), \
           (address, expected, value, order, if_failed))

#define ATOMICS(bits)                                                                          \
  STAND_IN(bits, load, read, std::int##bits##_t, (void* address, int order), (address, order)) \
  STAND_IN(bits, store, write, void, (void* address, std::int##bits##_t value, int order),     \
           (address, value, order))                                                            \
  UPDATE(bits, exchange)                                                                       \
  UPDATE(bits, fetch_add)                                                                      \
  UPDATE(bits, fetch_sub)                                                                      \
  UPDATE(bits, fetch_and)                                                                      \
  UPDATE(bits, fetch_or)                                                                       \
  UPDATE(bits, fetch_xor)                                                                      \
  UPDATE(bits, fetch_nand)                                                                     \
  COMPARE_EXCHANGE(bits, compare_exchange_strong)                                              \
  COMPARE_EXCHANGE(bits, compare_exchange_weak)

extern "C" {

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

}  // extern "C"

}  // namespace forkjoin::harness
