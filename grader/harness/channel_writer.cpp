#include "harness/channel_writer.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstring>

#include "harness/tasks.hpp"
#include "support/record.hpp"

namespace forkjoin::harness {
namespace {

// Kept free for the record that says that the channel is full.
constexpr std::size_t reserve = 256;

ChannelKey key;
char* memory = nullptr;
std::size_t capacity = 0;
pid_t owner = 0;
std::atomic<std::size_t> used = sizeof key;

void write_at(std::size_t offset, const std::string& record) {
  const std::string line = tag_of(key, offset, record) + record;
  line.copy(memory + offset, line.size());
}

}  // namespace

void take_channel(const std::string& prefix, int rank, int ranks) {
  const std::string name = prefix + std::to_string(rank);
  const int file = open(name.c_str(), O_RDWR | O_CLOEXEC);
  const off_t size = file < 0 ? 0 : lseek(file, 0, SEEK_END);
  void* const mapped =
      size <= 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapped == MAP_FAILED) {
    std::perror(name.c_str());
    _exit(1);
  }
  close(file);
  memory = static_cast<char*>(mapped);
  capacity = size - reserve;
  owner = getpid();
  std::memcpy(&key, memory, sizeof key);
  write_record({"boot"});
  std::memset(memory, 0, sizeof key);
  unlink(name.c_str());
  for (int other = 0; other < ranks; ++other) {
    while (access((prefix + std::to_string(other)).c_str(), F_OK) == 0) {
      sleep_briefly(1000);
    }
  }
}

void write_record(const std::vector<std::string>& fields) {
  if (getpid() != owner) {
    return;
  }
  const std::string record = encode_record(fields);
  const std::size_t offset = used.fetch_add(tag_length + record.size());
  if (offset + tag_length + record.size() <= capacity) {
    write_at(offset, record);
  } else if (offset <= capacity) {
    write_at(offset, encode_record({"fault", "resource-limit",
                                    "the run has more to report than the grader reads"}));
    syscall(SYS_exit_group, 1);
  }
}

}  // namespace forkjoin::harness
