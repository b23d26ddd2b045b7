// A sample's stack is read from the inside out, up to the first line of the answer. Shared
// libraries often have no symbols, so a function of theirs is known by the instruction that calls
// it. The outermost function on the way that the table below knows gives the activity: a malloc
// inside pthread_create is part of starting a thread.
#include "profile/cpu/samples.hpp"

#include <algorithm>

#include "profile/source_lines.hpp"

namespace forkjoin::cpu {
namespace {

// A symbol is of the first row that has a part of its name.
struct KnownCalls {
  Activity activity;
  const char* parts;
};

constexpr std::array known_calls = {
    KnownCalls{
        Activity::waiting,
        "barrier cond_ cnd_ condition_variable4wait 4joinEv d_join taskwait taskgroup_end taskloop "
        "GOMP_loop_end GOMP_sections_end GOMP_parallel GOMP_ordered GOMP_doacross "
        "GOMP_single_copy sem_wait sem_timedwait sem_clockwait futex_wait sleep yield "
        "syscall pthread_once"},
    KnownCalls{
        Activity::locking,
        "pthread_mutex pthread_rwlock pthread_spin mtx_ GOMP_critical GOMP_atomic omp_set_lock "
        "omp_unset_lock omp_test_lock _nest_lock"},
    KnownCalls{Activity::starting, "pthread_create thrd_create _M_start_thread GOMP_task"},
    KnownCalls{Activity::scheduling, "GOMP_loop GOMP_sections"},
    KnownCalls{Activity::allocating,
               "malloc calloc realloc memalign aligned_alloc free _Znw _Zna "
               "_Zdl _Zda mmap munmap"},
    KnownCalls{Activity::copying, "memcpy memmove memset"},
};

// Templates of the standard library that wait or lock without a call.
constexpr std::array known_templates = {
    KnownCalls{Activity::waiting, "__atomic_spin __atomic_wait __waiter __thread_relax"},
    KnownCalls{Activity::locking, "test_and_set"},
};

template <typename Table>
std::optional<Activity> look_up(const Table& table, const std::string& name) {
  for (const KnownCalls& row : table) {
    if (std::ranges::any_of(words_of(row.parts),
                            [&](const std::string& part) { return contains(name, part); })) {
      return row.activity;
    }
  }
  return std::nullopt;
}

Activity activity_of_instruction(const Instruction* instruction, const SourcePosition& position) {
  const std::string functions = join(position.functions, " ");
  if (const std::optional<Activity> known = look_up(known_templates, functions)) {
    return *known;
  }
  if (instruction == nullptr) {
    return Activity::own_code;
  }
  if (instruction->is_atomic) {  // exchange() in a loop is a spin lock.
    const bool exchanges = instruction->mnemonic == "xchg" && contains(functions, "exchange");
    return exchanges ? Activity::locking : Activity::atomic;
  }
  if (instruction->operation == Operation::pause) {
    return Activity::waiting;
  }
  return instruction->operation == Operation::block_copy ? Activity::copying : Activity::own_code;
}

// Adds what a call further out says. Only the calls of libraries and of the harness's wrappers
// count.
void add_call(const Instruction* call, bool is_innermost, ThreadSample& sample) {
  const std::string name = call == nullptr ? "" : call->callee;
  if (!is_innermost && !name.starts_with("__wrap_")) {
    return;
  }
  sample.function = name.starts_with("__wrap_") ? name.substr(7) : name;
  sample.activity = look_up(known_calls, sample.function).value_or(Activity::library);
}

ThreadSample classify_stack(const RecordedSample& recorded, const ProgramCode& code) {
  ThreadSample sample{.place = code.culprit(recorded)};
  const SourcePosition* position = &code.position(sample.place);
  // With no line it is in the harness, or in the stub through which a library is called.
  bool is_in_library = position->innermost.line == 0;
  if (!is_in_library) {
    sample.activity = activity_of_instruction(code.instruction(sample.place), *position);
  }
  bool is_given = position->is_given;
  for (const CodePlace caller : recorded.callers) {
    if (position->line.line > 0 || caller == 0) {
      break;
    }
    const CodePlace call = code.previous(caller);
    position = &code.position(call);
    is_given |= position->is_given;
    if (position->innermost.line > 0) {
      add_call(code.instruction(call), is_in_library, sample);
      sample.place = is_in_library ? call : sample.place;
      is_in_library = false;
    }
  }
  sample.line = position->line;
  // A thread that has no frame with a line at all is an idle one of OpenMP, or is starting.
  if (is_given && !sample.is_idle()) {
    sample.activity = sample.line.line > 0 ? Activity::given_code : Activity::driver;
  }
  return sample;
}

std::string describe_other_time(Activity activity) {
  switch (activity) {
    case Activity::driver:
      return "the exercise's own code, outside yours";
    case Activity::allocating:
      return "allocating and freeing memory";
    case Activity::locking:
      return "locks inside a library";
    default:
      return "library code, with no line of yours above it";
  }
}

}  // namespace

std::vector<ThreadSample> classify_samples(const Recording& recording, const ProgramCode& code) {
  std::map<std::pair<CodePlace, decltype(RecordedSample::callers)>, ThreadSample> of_stack;
  std::vector<ThreadSample> samples;
  samples.reserve(recording.samples.size());
  for (const RecordedSample& recorded : recording.samples) {
    const auto [known, is_new] = of_stack.try_emplace({recorded.place, recorded.callers});
    if (is_new) {
      known->second = classify_stack(recorded, code);
    }
    ThreadSample& sample = samples.emplace_back(known->second);
    sample.time = recorded.time;
    sample.call = recorded.call;
    sample.thread = recorded.thread;
    // A call may be shorter than the interval. It is then sampled only now and then.
    sample.seconds =
        std::min<double>(recorded.seconds, seconds_of(recording.calls[recorded.call]) + 1e-4);
    if (!sample.is_idle() && sample.activity != Activity::locking) {
      sample.lost_seconds = std::max(0.0, sample.seconds - recorded.cpu_seconds);
      sample.seconds -= sample.lost_seconds;
    }
  }
  return samples;
}

std::map<Activity, ActivityTotal> total_by_activity(const std::vector<ThreadSample>& samples) {
  std::map<Activity, ActivityTotal> totals;
  std::map<Activity, std::map<SourceLine, double>> lines;
  std::map<Activity, std::map<std::string, double>> functions;
  for (const ThreadSample& sample : samples) {
    totals[sample.activity].seconds += sample.seconds;
    if (sample.line.line > 0) {
      lines[sample.activity][sample.line] += sample.seconds;
    }
    functions[sample.activity][sample.function] += sample.seconds;
  }
  for (auto& [activity, total] : totals) {
    total.line = largest_key(lines[activity]);
    total.function = largest_key(functions[activity]);
  }
  return totals;
}

std::vector<HotLine> hot_lines_of(const std::vector<ThreadSample>& samples, const Answer& answer) {
  constexpr double least_share = 0.002;
  std::map<std::pair<SourceLine, std::string>, double> seconds;
  double total = 0;
  for (const ThreadSample& sample : samples) {
    if (!sample.is_idle()) {
      seconds[{sample.line, sample.line.line > 0 ? "" : describe_other_time(sample.activity)}] +=
          sample.seconds;
      total += sample.seconds;
    }
  }
  std::vector<HotLine> lines;
  for (const auto& [key, time] : seconds) {
    if (time > least_share * total) {
      lines.push_back(
          {key.first, time / total, key.second.empty() ? code_of(key.first, answer) : key.second});
    }
  }
  std::ranges::sort(lines, std::greater(), &HotLine::share);
  return lines;
}

}  // namespace forkjoin::cpu
