// The relay: makes the ranks of an MPI job look like one program, with one output and one ending.
// It runs inside the sandbox. mpirun cannot do this itself: it may not signal the other ranks when
// one fails. No result passes through the relay: each rank has a result channel of its own.
//
//   forkjoin-relay RANKS MPIRUN...     where mpirun is to start `forkjoin-relay --rank PROGRAM...`
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>

#include "harness/relay/files.hpp"
#include "support/files.hpp"
#include "support/record.hpp"
#include "support/text.hpp"

namespace forkjoin::relay {
namespace {

constexpr int side_channel = 3;
constexpr std::size_t most_bytes_held = 1 << 20;
constexpr const char* launcher_log = "mpirun.log";

volatile std::sig_atomic_t out_of_time = 0;

// The output of a whole program is compared, so it is passed on as it is. Its ranks share one pipe,
// which keeps their lines in the order in which they were printed.
bool has_one_output() {
  return !environment_variable("FORKJOIN_INPUT").empty();
}

std::string pipe_name(const std::string& rank, int descriptor) {
  return "rank-" + rank + "." + std::to_string(descriptor);
}

void write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    require(written >= 0 || errno == EINTR, "pass on a rank's output");
    text.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

void redirect(int descriptor, const std::string& file) {
  const int opened = open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
  require(opened >= 0 && dup2(opened, descriptor) >= 0, "open " + file);
  if (opened != descriptor) {
    close(opened);
  }
}

pid_t start(char** arguments, const std::function<void()>& prepare) {
  const pid_t child = fork();
  require(child >= 0, "fork");
  if (child == 0) {
    prepare();
    execv(arguments[0], arguments);
    std::perror(arguments[0]);
    _exit(127);
  }
  return child;
}

// Stays until the warden ends it, so that mpirun sees no rank end.
[[noreturn]] void run_rank(char** program) {
  const std::string rank = environment_variable("OMPI_COMM_WORLD_RANK");
  const pid_t child = start(program, [&] {
    redirect(STDOUT_FILENO, pipe_name(has_one_output() ? "0" : rank, STDOUT_FILENO));
    redirect(STDERR_FILENO, pipe_name(rank, STDERR_FILENO));
  });
  Ending ending{.rank = std::stoi(rank)};
  require(waitpid(child, &ending.status, 0) == child, "wait for a rank");
  const Descriptor pipe(open(endings, O_WRONLY));
  require(write(pipe.get(), &ending, sizeof ending) > 0, "report a rank's end");
  while (true) {
    pause();
  }
}

// Opened for writing too, so that it never reads as closed.
Descriptor make_pipe(const std::string& name) {
  require(mkfifo(name.c_str(), 0600) == 0, "make the pipe " + name);
  return Descriptor(open(name.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
}

struct Stream {
  int rank;
  int descriptor;
  Descriptor pipe;
  std::string held;
};

class Relay {
 public:
  explicit Relay(int ranks) {
    for (int rank = 0; rank < ranks; ++rank) {
      for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; ++descriptor) {
        streams_.push_back(
            {rank, descriptor, make_pipe(pipe_name(std::to_string(rank), descriptor))});
      }
    }
  }

  // Until the first rank ends. Returns nothing if mpirun ends first.
  std::optional<Ending> run(pid_t launcher) {
    std::vector<pollfd> waits = {{.fd = endings_.get(), .events = POLLIN, .revents = 0}};
    for (const Stream& stream : streams_) {
      waits.push_back({.fd = stream.pipe.get(), .events = POLLIN, .revents = 0});
    }
    while (true) {
      poll(waits.data(), waits.size(), 50);
      Ending ending;
      const bool has_ended = read(endings_.get(), &ending, sizeof ending) == sizeof ending;
      for (std::size_t i = 0; i < streams_.size(); ++i) {
        if (has_ended || waits[i + 1].revents != 0) {
          pass_on(streams_[i]);
        }
      }
      if (has_ended) {
        return ending;
      }
      if (waitpid(launcher, nullptr, WNOHANG) == launcher) {
        return std::nullopt;
      }
      if (out_of_time != 0) {
        out_of_time = 0;
        write_file(time_is_up, "");
      }
    }
  }

  // The errors of the rank that ended the run come first and as they are, since they may be a
  // sanitizer's report.
  void close(const std::optional<Ending>& ending) {
    for (Stream& stream : streams_) {
      if (ending && stream.rank == ending->rank && stream.descriptor == STDERR_FILENO &&
          !stream.held.empty() && (ending->status != 0 || contains(stream.held, stack_heading))) {
        write_all(STDERR_FILENO, std::exchange(stream.held, "") + "\n");
      }
    }
    for (Stream& stream : streams_) {
      if (!stream.held.empty()) {
        stream.held += stream.held.ends_with('\n') ? "" : "\n";
        write_lines(stream);
      }
    }
    if (ending) {
      write_all(side_channel, encode_record({"rank-ended", std::to_string(ending->rank)}));
    }
    write_all(
        side_channel,
        encode_record({"launcher-log", try_read_file(launcher_log).value_or("").substr(0, 4000)}));
  }

 private:
  static void pass_on(Stream& stream) {
    std::array<char, 65536> buffer;  // All that a pipe holds.
    const ssize_t count = read(stream.pipe.get(), buffer.data(), buffer.size());
    stream.held.append(buffer.data(), std::max<ssize_t>(count, 0));
    if (stream.descriptor == STDOUT_FILENO && has_one_output()) {
      write_all(STDOUT_FILENO, std::exchange(stream.held, ""));
      return;
    }
    const bool is_flood = stream.held.size() > most_bytes_held;
    if (is_flood) {
      stream.held += '\n';
    }
    if (stream.descriptor != STDERR_FILENO || is_flood) {
      write_lines(stream);
    }
  }

  static void write_lines(Stream& stream) {
    const std::string rank = std::to_string(stream.rank);
    const std::size_t whole = stream.held.rfind('\n') + 1;
    std::string text;
    for (const std::string& line : lines_of(stream.held.substr(0, whole))) {
      text += "[rank " + rank + "] " + line + "\n";
    }
    stream.held.erase(0, whole);
    write_all(stream.descriptor, text);
  }

  Descriptor endings_ = make_pipe(endings);
  std::vector<Stream> streams_;
};

int run_job(int ranks, char** launcher) {
  std::signal(SIGXCPU, [](int /*signal*/) { out_of_time = 1; });
  Relay relay(ranks);
  const std::optional<Ending> ending = relay.run(start(launcher, [] {
    redirect(STDOUT_FILENO, launcher_log);
    redirect(STDERR_FILENO, launcher_log);
    close(side_channel);
  }));
  relay.close(ending);
  if (ending && WIFSIGNALED(ending->status)) {
    std::signal(WTERMSIG(ending->status), SIG_DFL);
    std::raise(WTERMSIG(ending->status));
  }
  return ending ? WEXITSTATUS(ending->status) : 1;
}

}  // namespace
}  // namespace forkjoin::relay

int main(int argc, char** argv) {
  try {
    if (argc < 3) {
      throw std::runtime_error("the relay is for the grader's own use");
    }
    if (std::string_view(argv[1]) == "--rank") {
      forkjoin::relay::run_rank(argv + 2);
    }
    return forkjoin::relay::run_job(std::stoi(argv[1]), argv + 2);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
