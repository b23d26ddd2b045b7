// Operators that remove one call: a barrier, a join, a notification, a wait, an initialisation.
#include "quiz/operators.hpp"

namespace forkjoin {
namespace {

struct RemovableCall {
  std::string_view functions;
  std::string_view members;
  MutationOperator kind;
};

const std::vector<RemovableCall>& removable_calls() {
  static const std::vector<RemovableCall> table = {
      {"__syncthreads __syncwarp",
       "sync",
       {.name = "remove-gpu-barrier",
        .weight = 12,
        .lesson = "13-gpu-memory#barriers",
        .if_wrong = "The barrier orders the memory accesses before it with those after it. Without "
                    "it, a thread can read a value that another has not written yet, or overwrite "
                    "one that another still needs."}},
      {"pthread_barrier_wait",
       "arrive_and_wait",
       {.name = "remove-barrier",
        .weight = 12,
        .lesson = "05-synchronization#barriers",
        .if_wrong = "The barrier keeps each thread in one phase until all have finished it. "
                    "Without it, a thread can start the next phase too early."}},
      {"MPI_Barrier",
       "",
       {.name = "remove-mpi-barrier",
        .weight = 8,
        .lesson = "10-collectives#collective-operations",
        .if_wrong = "No rank leaves a barrier before all have entered it. This code relies on "
                    "that order."}},
      {"pthread_join thrd_join",
       "join",
       {.name = "remove-join",
        .weight = 8,
        .lesson = "04-threads#fork-and-join",
        .if_wrong = "A join waits until the thread has ended, and makes its writes visible. "
                    "Without it, the code continues while the thread may still be running. Also, "
                    "destroying a std::thread that was not joined ends the program."}},
      {"pthread_cond_signal pthread_cond_broadcast cnd_signal cnd_broadcast",
       "notify_one notify_all",
       {.name = "remove-notify",
        .weight = 8,
        .lesson = "05-synchronization#condition-variables",
        .if_wrong = "A sleeping thread does not see that its condition has become true. Without "
                    "the notification, it may sleep for ever."}},
      {"sem_post sem_wait",
       "acquire release count_down",
       {.name = "remove-semaphore-call",
        .weight = 6,
        .lesson = "05-synchronization#semaphores",
        .if_wrong = "Each call that takes from a count must be matched by one that adds to it. "
                    "With one missing, threads wait for ever, or pass when they should wait."}},
      {"atomic_thread_fence __threadfence __threadfence_block",
       "",
       {.name = "remove-fence",
        .weight = 8,
        .lesson = "17-lock-free#fences",
        .if_wrong = "The fence orders the accesses before it with those after it. Without it, "
                    "another thread may see them in a different order."}},
      {"MPI_Wait MPI_Waitall MPI_Waitany MPI_Waitsome",
       "",
       {.name = "remove-mpi-wait",
        .weight = 12,
        .lesson = "09-messages#non-blocking-calls",
        .if_wrong = "A non-blocking call only starts a transfer. Until a wait has completed its "
                    "request, the data may not have arrived, and the buffer must not be reused."}},
      {"MPI_Win_fence MPI_Win_flush MPI_Win_flush_all MPI_Win_sync",
       "",
       {.name = "remove-window-synchronization",
        .weight = 10,
        .lesson = "22-scale#one-sided-communication",
        .if_wrong = "One-sided operations take effect only at a call that synchronizes the window. "
                    "Without this one, they are not ordered with the accesses around them."}},
      {"MPI_Bcast MPI_Type_commit",
       "",
       {.name = "remove-mpi-call",
        .weight = 3,
        .if_wrong = "The code after this call relies on its effect: MPI_Bcast gives the other "
                    "ranks the root's data, and MPI_Type_commit makes a datatype usable."}},
      {"cudaDeviceSynchronize cudaStreamSynchronize cudaEventSynchronize cudaStreamWaitEvent",
       "",
       {.name = "remove-stream-wait",
        .weight = 8,
        .lesson = "14-gpu-libraries#streams",
        .if_wrong = "Launches and asynchronous copies return before their work is done. Without "
                    "the wait, later code can use memory that the GPU is still working on."}},
      {"__pipeline_wait_prior",
       "",
       {.name = "remove-copy-wait",
        .weight = 10,
        .lesson = "20-tensor-cores#asynchronous-copies",
        .if_wrong = "An asynchronous copy is complete only after the wait. Without it, a thread "
                    "can read shared memory before the data has arrived."}},
      {"cudaMemset cudaMemsetAsync memset fill fill_n",
       "",
       {.name = "remove-initialisation",
        .weight = 2,
        .if_wrong = "The memory keeps whatever it held before, and the code that follows relies on "
                    "the initial values."}}};
  return table;
}

// Whether the call is the last statement of a kernel, or the same call follows it.
bool is_idle_barrier(const TokenList& code, const CallTokens& call) {
  const std::size_t next = call.whole.end + 1;
  const std::size_t body = code.function_body(call.name);
  const std::size_t name = code.partner(body - 1) - 1;
  const bool is_kernel = code.is(name - 2, "__global__") || code.is(name - 1, "__global__");
  return call.is_statement &&
         ((is_kernel && next == code.partner(body)) ||
          (code.is(call.whole.begin - 1, "; { }") &&
           code.text({next, next + call.whole.size()}) == code.text(call.whole)));
}

bool uses_only_jthreads(const TokenList& code) {
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code.is(i, "thread") && code.is(i - 1, ":: <") && !code.is(i + 1, "::")) {
      return false;
    }
  }
  return code.has(code.all(), "jthread");
}

MutationOperator kind_for_removal(const TokenList& code, const CallTokens& call,
                                  const MutationOperator& usual) {
  if (usual.name == "remove-gpu-barrier" && is_idle_barrier(code, call)) {
    return harmless_if_passing(usual, "No memory access depends on this barrier for its order.",
                               Check::races);
  }
  if (code.is(call.name, "MPI_Barrier") &&
      !code.has(code.all(),
                "MPI_Win MPI_File MPI_ANY_SOURCE MPI_Iprobe MPI_Rsend fopen ofstream "
                "printf cout")) {
    return harmless_if_passing(usual,
                               "Messages and collective calls already wait for the data that they "
                               "need, so they need no barrier between them.",
                               Check::tests);
  }
  if (code.is(call.name, "join") && uses_only_jthreads(code)) {
    MutationOperator kind = harmless_if_passing(
        usual,
        "A std::jthread joins in its destructor, and nothing uses the thread's results before "
        "that.",
        Check::races);
    kind.likely = Effect::wrong;
    kind.if_wrong =
        "A std::jthread joins only when it is destroyed. Until then, the code continues while the "
        "thread may still be running.";
    return kind;
  }
  return usual;
}

void add_call_removal(MutationSearch& search, const CallTokens& call,
                      const MutationOperator& usual) {
  const TokenList& code = search.code;
  const std::string& name = code[call.name];
  const std::string change = "the call of `" + name + "` is removed";
  const MutationOperator kind = kind_for_removal(code, call, usual);
  if (call.is_statement) {
    search.add(kind, change, {code.remove_statement(call.statement())});
  } else if (name.starts_with("cuda")) {
    search.add(kind, change, {code.replace(call.whole, "cudaSuccess")});
  } else if (name.starts_with("MPI_") || name.starts_with("pthread_") || name.starts_with("sem_")) {
    search.add(kind, change, {code.replace(call.whole, "0")});
  }
}

}  // namespace

void find_removed_calls(MutationSearch& search) {
  for (const RemovableCall& entry : removable_calls()) {
    for (const CallTokens& call : search.calls_of(entry.functions)) {
      if (!call.is_member) {
        add_call_removal(search, call, entry.kind);
      }
    }
    for (const CallTokens& call : search.calls_of(entry.members)) {
      if (call.is_member && call.arguments.empty()) {
        add_call_removal(search, call, entry.kind);
      }
    }
  }
}

}  // namespace forkjoin
