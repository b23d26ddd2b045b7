// A burst runs one thread with the trap flag of x86-64 set, so that a signal follows each of its
// instructions. That shows the timed code itself on the real input, with AVX-512 too: which way its
// branches go, and which addresses it uses.
#include <csignal>
#include <cstring>

#include "harness/profiler/recorder.hpp"

namespace forkjoin::profiler {

#if defined(__x86_64__)
namespace {

constexpr greg_t trap_flag = 0x100;
constexpr std::array<int, 16> register_slots = {
    REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
    REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};

thread_local constinit RecordedBurst* current_burst = nullptr;

// A new thread would inherit the flag, and a trap while signals are blocked ends the process.
bool is_system_call(greg_t address) {
  const unsigned char* code = nullptr;
  std::memcpy(static_cast<void*>(&code), &address, sizeof address);
  return code[0] == 0x0F && code[1] == 0x05;
}

// Returns whether the burst goes on.
bool record_step(ucontext_t& context) {
  greg_t* registers = context.uc_mcontext.gregs;
  RecordedBurst& burst = *current_burst;
  if (!recorder.is_in_call || burst.call != recorder.call || burst.length == burst.steps.size() ||
      is_system_call(registers[REG_RIP])) {
    registers[REG_EFL] &= ~trap_flag;
    current_burst = nullptr;
    return false;
  }
  RecordedStep& step = burst.steps[burst.length];
  step.place = recorder.place_of(registers[REG_RIP]);
  for (std::size_t i = 0; i < register_slots.size(); ++i) {
    step.registers[i] = registers[register_slots[i]];
  }
  ++burst.length;
  registers[REG_EFL] |= trap_flag;
  return true;
}

}  // namespace

bool start_burst(ucontext_t& context, std::uint32_t thread) {
  const std::size_t index = recorder.burst_count++;
  if (index >= most_recorded_bursts) {
    return false;
  }
  current_burst = &recorder.bursts[index];
  current_burst->call = recorder.call;
  current_burst->thread = thread;
  return record_step(context);
}

void prepare_stepping() {
  struct sigaction action = {};
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaddset(&action.sa_mask, SIGPROF);
  action.sa_sigaction = [](int /*signal*/, siginfo_t* /*info*/, void* context) {
    if (current_burst != nullptr && !record_step(*static_cast<ucontext_t*>(context))) {
      schedule_tick();
    }
  };
  sigaction(SIGTRAP, &action, nullptr);
}

#else

bool start_burst(ucontext_t& /*context*/, std::uint32_t /*thread*/) {
  return false;
}

void prepare_stepping() {}

#endif

}  // namespace forkjoin::profiler
