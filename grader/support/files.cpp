#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include "support/text.hpp"

namespace forkjoin {
namespace {

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) {
      return false;
    }
    content.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

struct Replacement {
  std::string draft;  // The name, beside the file, that the content has until it is complete.
  mode_t mode = 0666;
  bool is_flushed = false;
};

void replace_file(const fs::path& file, std::string_view content, const Replacement& how) {
  const fs::path draft = fs::absolute(file).parent_path() / how.draft;
  fs::create_directories(draft.parent_path());
  const Descriptor output(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, how.mode));
  // Some shared folders cannot be flushed at all.
  const bool is_written =
      output.is_open() && write_all(output.get(), content) &&
      (!how.is_flushed || fsync(output.get()) == 0 || errno == EINVAL || errno == ENOTSUP);
  if (!is_written || rename(draft.c_str(), file.c_str()) != 0) {
    const int cause = errno;
    unlink(draft.c_str());
    throw std::system_error(cause, std::generic_category(), "cannot write " + file.string());
  }
}

// A graded program may have made folders that their owner cannot enter.
void make_accessible(const fs::path& folder) {
  std::error_code ignored;
  fs::permissions(folder, fs::perms::owner_all, ignored);
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.symlink_status(ignored).type() == fs::file_type::directory) {
      make_accessible(entry.path());
    }
  }
}

// The variable that names the folder for temporary files, if one does, and that folder.
std::pair<std::string, std::string> temporary_files_setting() {
  for (const char* variable : {"TMPDIR", "TMP", "TEMP", "TEMPDIR"}) {
    if (std::string folder = environment_variable(variable); !folder.empty()) {
      return {variable, folder};
    }
  }
  return {"", "/tmp"};
}

}  // namespace

void require(bool succeeded, const std::string& action) {
  if (!succeeded) {
    throw std::system_error(errno, std::generic_category(), "cannot " + action);
  }
}

std::optional<std::string> try_read_file(const fs::path& file) {
  const Descriptor input(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!input.is_open()) {
    return std::nullopt;
  }
  std::string content;
  std::array<char, 16384> buffer;
  while (true) {
    const ssize_t count = read(input.get(), buffer.data(), buffer.size());
    if (count == 0) {
      return content;
    }
    if (count < 0 && errno != EINTR) {
      return std::nullopt;
    }
    content.append(buffer.data(), std::max<ssize_t>(count, 0));
  }
}

std::string read_file(const fs::path& file) {
  std::optional<std::string> content = try_read_file(file);
  require(content.has_value(), "read " + file.string());
  return std::move(content).value_or("");
}

void write_file(const fs::path& file, std::string_view content) {
  replace_file(file, content, {.draft = "." + random_name()});
}

void write_program(const fs::path& file, std::string_view content) {
  replace_file(file, content, {.draft = "." + random_name(), .mode = 0777});
}

void write_durably(const fs::path& file, std::string_view content) {
  // Always the same name, so that the next writer removes what a killed one left.
  const std::string draft = "." + file.filename().string() + ".new";
  fs::remove(file.parent_path() / draft);
  replace_file(file, content, {.draft = draft, .is_flushed = true});
}

Paths entries_of(const fs::path& folder) {
  Paths entries;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder, missing)) {
    if (!entry.path().filename().string().starts_with('.')) {
      entries.push_back(entry.path());
    }
  }
  std::ranges::sort(entries);
  return entries;
}

bool is_inside(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

bool is_plain_relative_path(const fs::path& path) {
  return !path.empty() && path.is_relative() &&
         std::ranges::none_of(path, [](const std::string& part) {
           return part.empty() || part.find_first_of(".-@") == 0 ||
                  std::ranges::any_of(part, [](unsigned char letter) { return letter < ' '; });
         });
}

std::string display_path(const fs::path& path) {
  const fs::path here = fs::current_path();
  return is_inside(path, here) ? path.lexically_relative(here) : path;
}

fs::path program_folder() {
  return fs::read_symlink("/proc/self/exe").parent_path();
}

fs::path find_program(const std::string& name) {
  for (const std::string& folder : split(environment_variable("PATH"), ':')) {
    fs::path program = fs::path(folder) / name;
    if (program.is_absolute() && access(program.c_str(), X_OK) == 0) {
      return program;
    }
  }
  return {};
}

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string random_name() {
  std::uint64_t bits = 0;
  require(getentropy(&bits, sizeof bits) == 0, "get random bytes");
  return fmt::format("{:016x}", bits);
}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  const Descriptor previous(std::exchange(number_, std::exchange(other.number_, -1)));
  return *this;
}

Descriptor::~Descriptor() {
  if (is_open()) {
    close(number_);
  }
}

Descriptor lock_file(const fs::path& file, const std::function<void()>& while_waiting) {
  // NFS locks only a file that is open for writing. Another user's can only be read.
  constexpr int flags = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  Descriptor lock(open(file.c_str(), flags | O_RDWR | O_CREAT | O_EXCL, 0644));
  if (lock.is_open()) {
    fchmod(lock.get(), 0644);
  } else if (errno == EEXIST) {
    lock = Descriptor(open(file.c_str(), flags | O_RDWR));
    lock = lock.is_open() ? std::move(lock) : Descriptor(open(file.c_str(), flags | O_RDONLY));
  }
  require(lock.is_open(), "open " + file.string());
  while (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == ENOSYS || errno == ENOLCK) {
      break;  // Some clusters' file systems have no locks. Files are replaced whole all the same.
    }
    require(errno == EWOULDBLOCK || errno == EINTR, "lock " + file.string());
    if (while_waiting) {
      while_waiting();
    }
    usleep(20'000);
  }
  return lock;
}

TemporaryFolder::TemporaryFolder() {
  const auto [variable, parent] = temporary_files_setting();
  std::error_code failure;
  std::string name = fs::canonical(parent, failure) / "forkjoin-XXXXXX";
  if (failure || mkdtemp(name.data()) == nullptr) {
    throw std::runtime_error(fmt::format(
        "cannot make a temporary folder in {}{}: {}; set TMPDIR to a folder that you can write to",
        parent, variable.empty() ? "" : ", which " + variable + " names",
        failure ? failure.message() : std::strerror(errno)));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code failure;
  fs::remove_all(path_, failure);
  if (failure) {
    make_accessible(path_);
    fs::remove_all(path_, failure);
  }
}

}  // namespace forkjoin
