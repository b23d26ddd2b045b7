// The warden: starts one command, confined, holds its process tree to the limits, and ends it.
// It is a program of its own so that it can fork safely and can clean up after a killed grader.
#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>

#include "sandbox/protocol.hpp"
#include "sandbox/warden/confine.hpp"
#include "sandbox/warden/tree.hpp"

namespace forkjoin {
namespace {

constexpr int poll_milliseconds = 25;

// On a machine so busy that a run takes this many times its limit, the warden gives up.
constexpr double starvation_factor = 20;

// After SIGXCPU, the time that a program has to say where it was.
constexpr double last_words_seconds = 2;

constexpr const char* copy_name = "warden";
constexpr const char* confine_option = "--confine";

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void set_limit(int resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(value, limit.rlim_max);
  require(setrlimit(resource, &limit) == 0, "set a resource limit");
}

void set_limits(const Command& command) {
  // Sanitizers reserve terabytes of addresses. This lifts a soft limit as far as the hard one.
  set_limit(RLIMIT_AS, RLIM_INFINITY);
  set_limit(RLIMIT_CORE, 0);
  set_limit(RLIMIT_FSIZE, command.limits.file_bytes);
  set_limit(RLIMIT_NOFILE, 1024);
  // The same stack for everyone. Without a limit the sanitizers cannot lay out their memory.
  set_limit(RLIMIT_STACK, 8 * megabyte);
  // A backstop between two polls. The kernel counts all of the user's tasks, so it starts from the
  // number on the whole machine.
  const std::string load = try_read_file("/proc/loadavg").value_or("");
  const rlim_t present = leading_number<rlim_t>(after(load, "/")).value_or(0);
  set_limit(RLIMIT_NPROC, present + (4 * static_cast<rlim_t>(command.limits.tasks)));
  if (!command.cores.empty()) {
    cpu_set_t mask;
    CPU_ZERO(&mask);
    for (const int core : command.cores) {
      CPU_SET(core, &mask);
    }
    require(sched_setaffinity(0, sizeof mask, &mask) == 0, "pin to cores");
  }
}

void reset_signals() {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (int number = 1; number < NSIG; ++number) {
    std::signal(number, SIG_DFL);
  }
}

// This and the next two return only by throwing.
void confine_and_start(Command command, char** environment) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (command.isolation.landlock) {
    restrict_files(command);
  }
  if (command.isolation.seccomp) {
    restrict_system_calls(command);
  }
  execve(command.arguments.at(0).c_str(), c_array(command.arguments).data(), environment);
  require(false, "start " + command.arguments[0]);
}

// The starter starts a copy of the warden, which confines itself and becomes the program.
void start_through_starter(Command command) {
  Strings arguments = command.starter + Strings{command.folder / copy_name, confine_option} +
                      to_warden_arguments(command);
  execve(arguments[0].c_str(), c_array(arguments).data(), c_array(command.environment).data());
  require(false, "start " + arguments[0]);
}

void exec_command(Command command) {
  setpgid(0, 0);
  reset_signals();
  umask(022);
  set_limits(command);
  if (command.fixed_addresses) {
    personality(ADDR_NO_RANDOMIZE);
  }
  if (!command.starter.empty()) {
    fs::copy_file("/proc/self/exe", command.folder / copy_name);
    fs::permissions(command.folder / copy_name, static_cast<fs::perms>(0755));
  }
  if (command.isolation.namespaces) {
    enter_namespaces();
    if (command.loopback) {
      raise_loopback();
    }
  }
  if (command.isolation.drop_root) {
    drop_root(command.folder);
  }
  fs::current_path(command.folder);
  if (command.isolation != Isolation()) {
    drop_capabilities();
  }
  if (!command.starter.empty()) {
    start_through_starter(command);
  }
  confine_and_start(command, c_array(command.environment).data());
}

struct Child {
  pid_t id = 0;
  bool started = false;
};

Child start(const Command& command) {
  std::array<int, 2> ends{};
  require(pipe2(ends.data(), O_CLOEXEC) == 0, "open a pipe");
  const Descriptor failures(ends[0]);
  Descriptor report_failure(ends[1]);
  const pid_t child = fork();
  require(child >= 0, "fork");
  if (child == 0) {
    try {
      exec_command(command);
    } catch (const std::exception& error) {
      dprintf(STDERR_FILENO, "%s\n", error.what());
      dprintf(report_failure.get(), "!");
    }
    _exit(127);
  }
  report_failure = Descriptor();
  char mark = 0;
  return {.id = child, .started = read(failures.get(), &mark, 1) == 0};
}

// Counts the time that a command computes or sleeps, but not the time that it waits for a core.
class Stopwatch {
 public:
  void update(const TreeUsage& usage) {
    const double time = now();
    const double computed = std::max(0.0, usage.cpu_seconds - cpu_seconds_);
    charged_ += usage.wants_a_core ? std::min(time - updated_, computed) : time - updated_;
    cpu_seconds_ += computed;
    updated_ = time;
  }
  double charged() const { return charged_; }
  double wall() const { return now() - started_; }

 private:
  double started_ = now();
  double updated_ = started_;
  double charged_ = 0;
  double cpu_seconds_ = 0;
};

std::optional<Ending> broken_limit(const Command& command, Stopwatch& stopwatch) {
  const TreeUsage usage = measure_tree();
  stopwatch.update(usage);
  const Limits& limits = command.limits;
  if (usage.tasks > limits.tasks) {
    return Ending::too_many_tasks;
  }
  if (usage.memory_bytes > limits.memory_bytes) {
    return Ending::too_much_memory;
  }
  if (bytes_on_disk(command.folder) >= limits.file_bytes) {
    return Ending::too_much_on_disk;
  }
  if (stopwatch.charged() > limits.seconds) {
    return Ending::out_of_time;
  }
  if (stopwatch.wall() > starvation_factor * limits.seconds) {
    return Ending::starved;
  }
  return std::nullopt;
}

// Leaves the child unreaped, so that its number still names its process group.
std::optional<siginfo_t> wait_briefly(pid_t child, int child_signals, bool& stop) {
  std::array<pollfd, 2> waits{{{.fd = control_descriptor, .events = POLLIN, .revents = 0},
                               {.fd = child_signals, .events = POLLIN, .revents = 0}}};
  poll(waits.data(), waits.size(), poll_milliseconds);
  signalfd_siginfo signal{};
  const bool told_to_stop =
      read(child_signals, &signal, sizeof signal) > 0 && signal.ssi_signo != SIGCHLD;
  stop = waits[0].revents != 0 || told_to_stop;
  siginfo_t ended{};
  waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT);
  return ended.si_pid == child ? std::optional(ended) : std::nullopt;
}

void wait_for_final_output(pid_t child, int child_signals, Stopwatch& stopwatch) {
  const double deadline = stopwatch.charged() + last_words_seconds;
  const double wall_deadline = stopwatch.wall() + (starvation_factor * last_words_seconds);
  for (bool stop = false; !stop && stopwatch.charged() < deadline &&
                          stopwatch.wall() < wall_deadline &&
                          !wait_briefly(child, child_signals, stop);) {
    stopwatch.update(measure_tree());
  }
}

Outcome watch(const Command& command, pid_t child, int child_signals) {
  Stopwatch stopwatch;
  for (bool stop = false; !stop;) {
    if (const auto ended = wait_briefly(child, child_signals, stop)) {
      Outcome outcome{.ending = ended->si_code == CLD_EXITED ? Ending::exited : Ending::signalled,
                      .code = ended->si_status,
                      .wall_seconds = stopwatch.wall()};
      // A program can pass a limit and end between two polls.
      const auto broken = broken_limit(command, stopwatch);
      if (broken == Ending::too_much_on_disk || broken == Ending::too_many_tasks) {
        outcome.ending = *broken;
      }
      return outcome;
    }
    if (const auto broken = broken_limit(command, stopwatch)) {
      if (broken == Ending::out_of_time) {
        kill(child, SIGXCPU);
        wait_for_final_output(child, child_signals, stopwatch);
      }
      return {.ending = *broken, .wall_seconds = stopwatch.wall()};
    }
  }
  return {.ending = Ending::signalled, .code = SIGKILL, .wall_seconds = stopwatch.wall()};
}

void supervise(const Command& command) {
  closefrom(control_descriptor + 1);
  fcntl(control_descriptor, F_SETFD, FD_CLOEXEC);
  fcntl(side_channel_descriptor, F_SETFD, command.side_channel ? 0 : FD_CLOEXEC);
  require(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0, "adopt orphans");
  reset_signals();
  sigset_t watched;
  sigemptyset(&watched);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGPIPE}) {
    sigaddset(&watched, signal);
  }
  sigprocmask(SIG_BLOCK, &watched, nullptr);
  const Descriptor signals(signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK));
  require(signals.is_open(), "watch signals");

  const Child child = start(command);
  // A Landlock rule on /proc/self lasts only while something holds that folder open.
  const Descriptor pinned(open(fmt::format("/proc/{}", child.id).c_str(), O_PATH | O_CLOEXEC));
  const Outcome outcome = child.started ? watch(command, child.id, signals.get()) : Outcome();
  end_tree(child.id);
  dprintf(control_descriptor, "%d %d %.6f\n", static_cast<int>(outcome.ending), outcome.code,
          outcome.wall_seconds);
}

}  // namespace
}  // namespace forkjoin

int main(int argc, char** argv) {
  try {
    const forkjoin::Command command = forkjoin::from_warden_arguments({argv + 1, argv + argc});
    if (argc > 1 && std::string_view(argv[1]) == forkjoin::confine_option) {
      open("/proc/self", O_PATH);  // Left open, for the same reason as in supervise().
      forkjoin::confine_and_start(command, environ);
    }
    forkjoin::supervise(command);
    return 0;
  } catch (const std::exception& error) {
    dprintf(STDERR_FILENO, "%s\n", error.what());
    return 1;
  }
}
