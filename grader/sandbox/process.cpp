#include "sandbox/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "sandbox/protocol.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

std::atomic<int> interrupting_signal = 0;
std::atomic<int> cancellations = 0;

bool is_interrupted() {
  return interrupting_signal != 0 || cancellations > 0;
}

// One of the warden's descriptors 1 to 4, and what has arrived from it.
struct Stream {
  Descriptor ours;
  Descriptor theirs;
  std::string text;
};
using Streams = std::array<Stream, control_descriptor>;

Stream open_stream(bool two_way) {
  std::array<int, 2> ends{};
  const int result = two_way ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                             : pipe2(ends.data(), O_CLOEXEC);
  require(result == 0, "open a pipe");
  const Descriptor low(ends[1]);
  // A high number, so that installing one stream in the warden cannot overwrite another.
  Stream stream{Descriptor(ends[0]), Descriptor(fcntl(low.get(), F_DUPFD_CLOEXEC, 10)), {}};
  require(stream.theirs.is_open(), "open a pipe");
  return stream;
}

void throw_unless_spawned(int error, const std::string& program) {
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start " + program);
  }
}

pid_t start_warden(const Command& command, Streams& streams) {
  Strings arguments = Strings{program_folder() / "forkjoin-warden"} + to_warden_arguments(command);
  Strings no_environment;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  int target = STDOUT_FILENO;
  for (const Stream& stream : streams) {
    posix_spawn_file_actions_adddup2(&actions, stream.theirs.get(), target++);
  }
  // In a session of its own the warden has no terminal, and survives Ctrl-C to clean up.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  pid_t warden = 0;
  const int error = posix_spawn(&warden, arguments[0].c_str(), &actions, &attributes,
                                c_array(arguments).data(), c_array(no_environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  throw_unless_spawned(error, arguments[0]);
  for (Stream& stream : streams) {
    stream.theirs = Descriptor();
  }
  return warden;
}

// Reads what is ready. Returns false if nothing was.
bool read_streams(Streams& streams, std::uint64_t limit, int patience_milliseconds) {
  std::array<pollfd, std::tuple_size_v<Streams>> waits{};
  for (std::size_t i = 0; i < streams.size(); ++i) {
    waits[i] = {.fd = streams[i].ours.get(), .events = POLLIN, .revents = 0};
  }
  const int ready = poll(waits.data(), waits.size(), patience_milliseconds);
  std::array<char, 65536> buffer;
  for (std::size_t i = 0; i < streams.size(); ++i) {
    if (waits[i].revents == 0) {
      continue;
    }
    const ssize_t count = read(waits[i].fd, buffer.data(), buffer.size());
    if (count <= 0) {
      streams[i].ours = Descriptor();
    } else if (streams[i].text.size() <= limit) {
      streams[i].text.append(buffer.data(), count);
    }
  }
  return ready != 0;
}

int wait_for(pid_t process) {
  int status = 0;
  while (waitpid(process, &status, 0) < 0) {
    require(errno == EINTR, "wait for a process");
  }
  return status;
}

// Every interrupting signal but `left_to_the_child` is passed on, and then ends the grader too.
int run_with_terminal(Strings arguments, int left_to_the_child) {
  std::fflush(nullptr);
  pid_t child = 0;
  throw_unless_spawned(posix_spawnp(&child, arguments[0].c_str(), nullptr, nullptr,
                                    c_array(arguments).data(), environ),
                       arguments[0]);
  const auto forget_signal = [&] {
    int expected = left_to_the_child;
    interrupting_signal.compare_exchange_strong(expected, 0);
  };
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    require(errno == EINTR, "wait for " + arguments[0]);
    forget_signal();
    kill(child, interrupting_signal);
  }
  forget_signal();
  throw_if_interrupted();
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

Outcome run(const Command& command) {
  throw_if_interrupted();
  Streams streams{open_stream(false), open_stream(false), open_stream(false), open_stream(true)};
  auto& [output, errors, channel, control] = streams;
  const pid_t warden = start_warden(command, streams);

  const std::uint64_t limit = command.limits.output_bytes;
  bool flooded = false;
  bool more = true;
  while (control.ours.is_open() || (more && !flooded)) {
    more = read_streams(streams, limit, control.ours.is_open() ? 50 : 0);
    more = more || control.ours.is_open();
    flooded = output.text.size() + errors.text.size() > limit || channel.text.size() > limit;
    if (control.ours.is_open() && (flooded || is_interrupted())) {
      shutdown(control.ours.get(), SHUT_WR);
    }
  }
  wait_for(warden);
  throw_if_interrupted();

  const Strings report = words_of(control.text);
  if (report.size() != 3) {
    throw std::runtime_error("the warden ended without a report: " + errors.text.substr(0, 200));
  }
  return {.ending = flooded ? Ending::too_much_output : static_cast<Ending>(std::stoi(report[0])),
          .code = std::stoi(report[1]),
          .output = std::move(output.text),
          .errors = std::move(errors.text),
          .side_channel = std::move(channel.text),
          .wall_seconds = std::stod(report[2])};
}

int run_attached(Strings arguments) {
  return run_with_terminal(std::move(arguments), 0);
}

int run_interactive(Strings arguments) {
  return run_with_terminal(std::move(arguments), SIGINT);
}

void catch_interrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int signal) { interrupting_signal = signal; };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited = {};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler != SIG_IGN) {  // As under nohup.
      sigaction(signal, &action, nullptr);
    }
  }
}

void throw_if_interrupted() {
  if (is_interrupted()) {
    throw Interrupted();
  }
}

Cancellation::Cancellation() {
  ++cancellations;
}

Cancellation::~Cancellation() {
  --cancellations;
}

void die_of_interrupt() {
  std::fflush(nullptr);
  std::signal(interrupting_signal, SIG_DFL);
  std::raise(interrupting_signal);
  std::_Exit(128 + interrupting_signal);
}

}  // namespace forkjoin
