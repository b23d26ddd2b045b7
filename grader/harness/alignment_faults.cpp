// On x86-64 a misaligned vector move is a general-protection fault, which Linux reports as a
// segmentation fault with no address. It looks like the use of a null pointer, except for its code
// and its instruction. The handler looks at those, puts back the handler that it replaced, and
// returns. The instruction then faults again, so a sanitizer still prints the stack.
#include "harness/alignment_faults.hpp"

#include <csignal>
#include <string>

#include "harness/channel.hpp"
#include "support/alignment.hpp"

extern "C" [[gnu::weak]] void __tsan_init();

namespace forkjoin::harness {

#ifdef __x86_64__
namespace {

struct sigaction replaced_action = {};

void look_at_fault(int signal, siginfo_t* details, void* context) {
  const greg_t pc = static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
  const auto* code =
      reinterpret_cast<const std::uint8_t*>(pc);  // NOLINT(performance-no-int-to-ptr)
  if (const int bytes = details->si_code == SI_KERNEL ? alignment_needed_by(code) : 0; bytes > 0) {
    send({"fault", "crash",
          "a misaligned access: a vector load or store needs an address that is a multiple of " +
              std::to_string(bytes),
          alignment_advice, "misaligned"});
  }
  sigaction(signal, &replaced_action, nullptr);
  if (details->si_code <= 0) {  // No instruction caused it, so none would again.
    raise(signal);
  }
}

}  // namespace
#endif

void report_alignment_faults() {
#ifdef __x86_64__
  // ThreadSanitizer does not give out its handler. The tests' other runs find the same fault.
  if (__tsan_init == nullptr) {
    struct sigaction action = {};
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    action.sa_sigaction = look_at_fault;
    sigaction(SIGSEGV, &action, &replaced_action);
  }
#endif
}

}  // namespace forkjoin::harness
