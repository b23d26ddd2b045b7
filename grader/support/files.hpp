// Reading, writing and locking files; owners for descriptors and temporary folders.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace forkjoin {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

// Throws std::system_error for the current errno unless `succeeded`.
void require(bool succeeded, const std::string& action);

std::optional<std::string> try_read_file(const fs::path& file);
std::string read_file(const fs::path& file);

// Creates the folders on the way. A reader sees the old content or the new, never a part.
void write_file(const fs::path& file, std::string_view content);

// The same, for a file that can be run.
void write_program(const fs::path& file, std::string_view content);

// The same, for files that cannot be made again: the content is on the disk before it gets the
// name. So not even a power cut, or a network folder that reports a full disk late, leaves a part.
// Needs a lock that keeps other writers of `file` away.
void write_durably(const fs::path& file, std::string_view content);

// The entries of a folder by name, without hidden ones; none if there is no such folder.
Paths entries_of(const fs::path& folder);

bool is_inside(const fs::path& path, const fs::path& folder);

// Whether it stays below the folder that it starts from, and no part of it is hidden or could be
// taken for an option.
bool is_plain_relative_path(const fs::path& path);

// Relative to the current folder if it is below it.
std::string display_path(const fs::path& path);

// The folder of the running program, where the build also puts the programs that it starts.
fs::path program_folder();

// The first of that name on the PATH; empty if there is none.
fs::path find_program(const std::string& name);

// An environment variable; empty if it is not set.
std::string environment_variable(const char* name);

// 16 hexadecimal digits that cannot be guessed.
std::string random_name();

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int get() const { return number_; }
  bool is_open() const { return number_ >= 0; }

 private:
  int number_;
};

// Waits for the lock on `file`, which every user may take, and holds it while the descriptor lives.
// `while_waiting` is called every few milliseconds, and may throw.
Descriptor lock_file(const fs::path& file, const std::function<void()>& while_waiting = {});

// A new private folder, removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace forkjoin
