#include "harness/allocations.hpp"

#include "forkjoin/test.hpp"
#include "harness/channel.hpp"

// Under compute-sanitizer the tests are linked without it, and their budgets are not run.
extern "C" [[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(
    void (*)(const volatile void*, std::size_t), void (*)(const volatile void*));

std::size_t forkjoin::bytes_allocated_by(const std::function<void()>& call) {
  static const int installed = __sanitizer_install_malloc_and_free_hooks(
      [](const volatile void* /*memory*/, std::size_t size) {
        harness::bytes_allocated += harness::is_simulating() ? 0 : size;
      },
      [](const volatile void* /*memory*/) {});
  if (installed == 0) {
    harness::die("grader-error", "the sanitizer does not report allocations");
  }
  const std::size_t before = harness::bytes_allocated;
  call();
  return harness::bytes_allocated - before;
}
