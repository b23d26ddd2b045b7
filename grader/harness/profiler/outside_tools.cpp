// Makes Callgrind and `perf stat` count the calls, and not the set-up around them.
#include <fcntl.h>
#include <unistd.h>

#include <string_view>

#include "harness/profiler/recorder.hpp"

namespace forkjoin::profiler {
namespace {

// Valgrind takes these instructions for a request, and a processor ignores them. Its header is not
// used, since Valgrind may be installed after this is built.
void switch_callgrind([[maybe_unused]] bool on) {
#if defined(__x86_64__)
  constexpr std::uint64_t start_instrumentation = 0x43540004;
  constexpr std::uint64_t stop_instrumentation = 0x43540005;
  const std::array<std::uint64_t, 6> request = {on ? start_instrumentation : stop_instrumentation};
  std::uint64_t reply = 0;
  asm volatile(
      "rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi; xchgq %%rbx, %%rbx"
      : "+d"(reply)
      : "a"(request.data())
      : "cc", "memory");
#endif
}

void switch_counters(bool on) {
  static const int control = open(counters_control_name, O_WRONLY | O_NONBLOCK);
  static const int replies = open(counters_reply_name, O_RDWR);
  const std::string_view command = on ? "enable\n" : "disable\n";
  std::array<char, 16> reply{};
  if (write(control, command.data(), command.size()) > 0) {
    [[maybe_unused]] const ssize_t length = read(replies, reply.data(), reply.size());
  }
}

}  // namespace

void switch_tool(bool on) {
  if (recorder.settings.mode == ProfilerMode::simulate) {
    switch_callgrind(on);
  } else if (recorder.settings.mode == ProfilerMode::count) {
    switch_counters(on);
  }
}

}  // namespace forkjoin::profiler
