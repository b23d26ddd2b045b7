#include "sandbox/warden/tree.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "support/text.hpp"

namespace forkjoin {
namespace {

// The fields of a `stat` file from the third on: the second is a name that may hold anything.
Strings status_fields(const fs::path& folder) {
  const std::string text = try_read_file(folder / "stat").value_or("");
  return words_of(text.substr(text.rfind(')') + 1));
}

double field(const Strings& fields, std::size_t number) {
  return number - 3 < fields.size() ? leading_number<double>(fields[number - 3]).value_or(0) : 0;
}

void add_children(const fs::path& task, std::vector<pid_t>& processes) {
  for (const std::string& child : words_of(try_read_file(task / "children").value_or(""))) {
    processes.push_back(std::stoi(child));
  }
}

Paths tasks_of(const fs::path& process) {
  try {
    return entries_of(process / "task");
  } catch (const fs::filesystem_error&) {
    return {};  // It ended while it was being listed.
  }
}

}  // namespace

TreeUsage measure_tree() {
  const auto ticks_per_second = static_cast<double>(sysconf(_SC_CLK_TCK));
  TreeUsage usage;
  add_children("/proc/self/task/" + std::to_string(getpid()), usage.processes);
  const Strings own = status_fields("/proc/self");
  double ticks = field(own, 16) + field(own, 17);  // Of the children that the warden has reaped.
  for (std::size_t i = 0; i < usage.processes.size(); ++i) {
    const fs::path process = "/proc/" + std::to_string(usage.processes[i]);
    const Strings fields = status_fields(process);
    ticks += field(fields, 14) + field(fields, 15) + field(fields, 16) + field(fields, 17);
    double pages = field(fields, 24);
    for (const fs::path& task : tasks_of(process)) {
      ++usage.tasks;
      // The first thread shows no memory once it has ended.
      if (!usage.wants_a_core || pages == 0) {
        const Strings state = status_fields(task);
        usage.wants_a_core |= !state.empty() && (state[0] == "R" || state[0] == "D");
        pages = std::max(pages, field(state, 24));
      }
      add_children(task, usage.processes);
    }
    usage.memory_bytes += static_cast<std::uint64_t>(pages) * getpagesize();
  }
  usage.cpu_seconds = ticks / ticks_per_second;
  return usage;
}

void end_tree(pid_t group) {
  kill(-group, SIGKILL);
  for (pid_t reaped = 0; reaped >= 0; reaped = waitpid(-1, nullptr, WNOHANG)) {
    if (reaped == 0) {
      const std::vector<pid_t> processes = measure_tree().processes;
      for (const pid_t process : processes) {
        kill(process, SIGKILL);
      }
      usleep(100);
    }
  }
}

std::uint64_t bytes_on_disk(const fs::path& folder) {
  constexpr std::uint64_t block = 4096;
  std::uint64_t total = 0;
  std::error_code failure;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                         failure);
  for (; !failure && entry != fs::recursive_directory_iterator(); entry.increment(failure)) {
    std::error_code no_size;
    const std::uint64_t size = entry->is_symlink(no_size) ? 0 : entry->file_size(no_size);
    total += no_size ? block : std::max(size, block);
  }
  return total;
}

}  // namespace forkjoin
