// The ranks share a few cores, so the clock on the wall says little about them. The trace has the
// CPU time between one MPI call and the next, and what each call sent and waited for. The grader
// works out the waits from those.
//
// With MPI_ANY_SOURCE or MPI_Waitany, what a rank does next depends on who was first, and that must
// not be whoever got a core. So each rank also keeps a rough clock of the model's time, and stamps
// its messages. Before a choice, it lets all the others run until they wait, and then takes the
// earliest stamp, as in a conservative discrete-event simulation.
#include "harness/mpi/trace.hpp"

#include <ctime>
#include <utility>

#include "harness/channel.hpp"
#include "harness/mpi/rank.hpp"
#include "harness/mpi/waiting.hpp"
#include "harness/mpi/work_samples.hpp"
#include "harness/tasks.hpp"
#include "support/network_model.hpp"

extern "C" [[gnu::weak]] void omp_set_max_active_levels(int levels);

namespace forkjoin::mpi {
namespace {

constexpr std::size_t most_traced_steps = 6000;
constexpr double most_seconds_of_choosing = 1.5;

// Less work than this after a poll that failed is the loop that polls.
constexpr double shortest_work_between_polls = 5e-6;

struct Tracer {
  char pass = 0;
  bool is_on = false;
  std::vector<std::string> steps;
  bool has_named_call = false;  // The one that is in progress.
  bool follows_failed_poll = false;
  bool is_cut = false;
  bool has_chosen = false;
  bool is_unordered = false;
  double work = 0;  // Since the last call that had a step.
  double model_time = 0;
  double clock_overhead = 0;
  double seconds_of_choosing = 0;
  std::size_t tasks_at_start = 0;
  TracedSend latest_send{};
};

Tracer& tracer() {
  static auto* const one = new Tracer;
  return *one;
}

thread_local double work_resumed_at = -1;

double cpu_time_of_thread() {
  return harness::read_seconds(CLOCK_THREAD_CPUTIME_ID);
}

double measure_clock_overhead() {
  double least = 1;
  for (int trial = 0; trial < 16; ++trial) {
    const double start = cpu_time_of_thread();
    least = std::min(least, cpu_time_of_thread() - start);
  }
  return least;
}

std::string step_text(char kind, std::initializer_list<std::int64_t> numbers) {
  std::string text(1, kind);
  for (const std::int64_t number : numbers) {
    text += " " + std::to_string(number);
  }
  return text;
}

std::int64_t take_nanoseconds_of_work() {
  return static_cast<std::int64_t>(1e9 * std::exchange(tracer().work, 0));
}

// A call with no step, such as MPI_Comm_rank, is left out, and the work on its two sides is joined.
void add_step(char kind, std::initializer_list<std::int64_t> numbers) {
  Tracer& own = tracer();
  own.is_cut |= own.is_on && own.steps.size() >= most_traced_steps;
  if (!own.is_on || own.is_cut) {
    return;
  }
  if (!std::exchange(own.has_named_call, true)) {
    const auto site = reinterpret_cast<std::intptr_t>(self().call.site) - 1;
    own.steps.push_back(step_text('c', {take_nanoseconds_of_work(), site}) + " " +
                        (self().call.name != nullptr ? self().call.name : "MPI"));
  }
  own.steps.push_back(step_text(kind, numbers));
}

std::int64_t collective_id(std::uint64_t group, std::uint64_t number) {
  return static_cast<std::int64_t>(((group * 0x9E3779B97F4A7C15) + number) % (1ULL << 52));
}

void advance_model_time(double time) {
  tracer().model_time = std::max(tracer().model_time, time);
}

}  // namespace

std::string_view trace_plan() {
  const char* plan = harness::setting("FORKJOIN_TRACE");
  return plan == nullptr ? "" : plan;
}

void set_trace_pass(char pass) {
  tracer().pass = pass;
}

void begin_trace() {
  Tracer& own = tracer();
  if (own.pass == 0) {
    return;
  }
  own = {.pass = own.pass, .is_on = true, .clock_overhead = measure_clock_overhead()};
  own.steps.reserve(most_traced_steps);
  if (omp_set_max_active_levels != nullptr) {
    omp_set_max_active_levels(own.pass == 'p' ? 1 : 0);
  }
  if (own.pass == 'p') {
    own.tasks_at_start = harness::program_tasks().size();
  } else if (own.pass == 's') {
    begin_sampling();
  }
  resume_work();
}

void end_trace() {
  Tracer& own = tracer();
  if (!own.is_on) {
    return;
  }
  pause_work();
  own.is_on = false;
  const std::size_t tasks = own.pass == 'p' ? harness::program_tasks().size() : 0;
  const auto threads = static_cast<std::int64_t>(1 + tasks - std::min(tasks, own.tasks_at_start));
  std::vector<std::string> record = {"rank-trace", std::string(1, std::exchange(own.pass, 0))};
  std::ranges::move(own.steps, std::back_inserter(record));
  std::ranges::move(end_sampling(), std::back_inserter(record));
  record.push_back(
      step_text('e', {own.is_cut ? 0 : take_nanoseconds_of_work(), threads, own.is_cut ? 1 : 0,
                      own.has_chosen ? 1 : 0, own.is_unordered ? 1 : 0}));
  harness::send(record);
}

void pause_work() {
  Tracer& own = tracer();
  if (!own.is_on || work_resumed_at < 0) {
    return;
  }
  const double seconds =
      cpu_time_of_thread() - std::exchange(work_resumed_at, -1) - own.clock_overhead;
  pause_sampling();
  if (seconds > (std::exchange(own.follows_failed_poll, false) ? shortest_work_between_polls : 0)) {
    own.work += seconds;
    own.model_time += seconds;
  }
}

void resume_work() {
  if (tracer().is_on) {
    tracer().has_named_call = false;
    resume_sampling();
    work_resumed_at = cpu_time_of_thread();
  }
}

TracedSend latest_traced_send() {
  return tracer().latest_send;
}

void trace_send(int to, std::int64_t bytes) {
  Tracer& own = tracer();
  if (own.is_on) {
    own.model_time += NetworkModel().seconds_for(static_cast<double>(bytes));
    own.latest_send = {own.latest_send.number + 1, own.model_time};
    add_step('s', {to, bytes});
  }
}

void trace_end_of_send(const TracedSend& send) {
  add_step('w', {self().number, send.number});
}

void trace_receive(const Message& message) {
  advance_model_time(message.traced.arrival);
  add_step('r', {message.from, message.traced.number});
}

void trace_probe(const Message& message) {
  advance_model_time(message.traced.arrival);
  add_step('p', {message.from, message.traced.number});
}

void trace_failed_poll() {
  tracer().follows_failed_poll = true;
  tracer().is_unordered = true;
}

double trace_join(const Group& group, const CollectiveArguments& share,
                  const CollectiveCost& cost) {
  if (!tracer().is_on) {
    return 0;
  }
  std::int64_t given = 0;
  std::int64_t taken = 0;
  std::int64_t largest = 0;
  for (int rank = 0; rank < group.size(); ++rank) {
    if (rank != group.rank) {
      given += share.gives.at(rank).bytes;
      taken += share.takes.at(rank).bytes;
      largest = std::max({largest, share.gives.at(rank).bytes, share.takes.at(rank).bytes});
    }
  }
  // A broadcast, a reduction or a scan moves one buffer in each round. The others move each part
  // once.
  const std::string_view name = share.call.name;
  const bool moves_one_buffer =
      name.ends_with("cast") || name.ends_with("educe") || name.ends_with("can");
  const std::int64_t through_port =
      moves_one_buffer ? cost.rounds * largest : std::max(given, taken);
  const bool has_root = share.root >= 0 && share.root < group.size();
  add_step('j', {has_root ? group.members.at(share.root) : most_ranks,
                 collective_id(group.id, group.collective_calls), group.size(), cost.rounds,
                 cost.rounds == 0 ? 0 : through_port, taken, cost.messages, cost.bytes});
  return tracer().model_time;
}

void trace_leave(const CollectiveCall& meeting) {
  if (tracer().is_on) {
    advance_model_time(
        std::ranges::max_element(meeting.shares, {}, &CollectiveArguments::time)->time);
    add_step('l', {self().number, collective_id(meeting.group, meeting.number)});
  }
}

bool chooses_earliest() {
  return tracer().is_on && tracer().seconds_of_choosing < most_seconds_of_choosing;
}

void await_earlier_messages() {
  constexpr long turns = 5;  // A short message needs up to three.
  Tracer& own = tracer();
  const double start = harness::seconds_now();
  let_senders_catch_up(turns, most_seconds_of_choosing - own.seconds_of_choosing);
  own.seconds_of_choosing += harness::seconds_now() - start;
  own.has_chosen = true;
  own.is_unordered |= !chooses_earliest();
}

}  // namespace forkjoin::mpi
