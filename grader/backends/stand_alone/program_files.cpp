#include "backends/stand_alone/program_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "course/answer.hpp"
#include "sandbox/command.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

// A program can write only to a copy. Beyond this size, it gets links.
constexpr std::uintmax_t most_bytes_copied = 64 * megabyte;

// Each is an argument of the warden, and the kernel limits those.
constexpr std::size_t most_entries_of_a_folder = 2000;

constexpr std::uintmax_t largest_header = 16 * megabyte;

// Empty if there is no such file.
fs::path real_path(const fs::path& path) {
  std::error_code missing;
  return fs::canonical(path, missing);
}

bool holds_much_else(const fs::path& folder) {
  const auto is_or_holds = [&](const fs::path& other) { return is_inside(other, folder); };
  const bool is_shared =
      (fs::status(folder).permissions() & fs::perms::sticky_bit) != fs::perms::none;
  return is_shared || is_or_holds(real_path(environment_variable("HOME"))) ||
         is_or_holds("/home") || folder.parent_path() == "/home" || folder == "/root";
}

bool is_hidden(const fs::path& path) {
  return std::ranges::any_of(path,
                             [](const fs::path& part) { return part.string().starts_with('.'); });
}

bool is_small_header(const fs::path& file) {
  std::error_code unreadable;
  return is_header(file) && fs::file_size(file, unreadable) <= largest_header;
}

// Returns an empty path if the content is there already.
fs::path save_beside(const fs::path& target, const fs::path& written) {
  for (int number = 0;; ++number) {
    fs::path name = target;
    if (number > 0) {
      name.replace_extension(fmt::format("{}{}", number, target.extension().string()));
    }
    if (!fs::exists(fs::symlink_status(name))) {
      fs::create_directories(name.parent_path());
      fs::copy_file(written, name);
      fs::permissions(name, fs::status(name).permissions() & static_cast<fs::perms>(0644));
      return name;
    }
    if (fs::is_regular_file(name) && fs::file_size(name) == fs::file_size(written) &&
        try_read_file(name) == read_file(written)) {
      return {};
    }
  }
}

}  // namespace

Paths shown_entries(const Paths& folders) {
  Paths shown;
  for (const fs::path& given : folders) {
    const fs::path folder = real_path(given);
    const bool files_only = folder.empty() || holds_much_else(folder);
    const std::size_t most = shown.size() + most_entries_of_a_folder;
    for (const fs::path& entry : entries_of(folder)) {
      const fs::path target = real_path(entry);
      if (shown.size() < most && is_inside(target, folder) &&
          !is_hidden(target.lexically_relative(folder)) &&
          (fs::is_regular_file(target) || fs::is_directory(target)) &&
          (!files_only || (fs::is_regular_file(target) && target.parent_path() == folder))) {
        shown.push_back(entry);
      }
    }
  }
  return shown;
}

Paths included_headers(const fs::path& file) {
  Paths found = {real_path(file)};
  const fs::path project = found[0].parent_path().parent_path().parent_path();
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const std::string& name :
         quoted_includes(decode_text(try_read_file(found[i]).value_or("")))) {
      const fs::path header = real_path(found[i].parent_path() / name);
      if (!name.starts_with('/') && is_small_header(header) && is_inside(header, project) &&
          std::ranges::count(found, header) == 0) {
        found.push_back(header);
      }
    }
  }
  return found;
}

Paths paths_in_arguments(const Strings& arguments) {
  Paths paths;
  for (const std::string& argument : arguments) {
    for (const fs::path& given : Paths{argument, after(argument, "=")}) {
      const fs::path target = real_path(given);
      if (fs::is_directory(target)) {
        std::ranges::copy(shown_entries({target}), std::back_inserter(paths));
      } else if (!target.empty()) {
        paths.push_back(fs::absolute(given).lexically_normal());
      }
    }
  }
  return paths;
}

FolderStandIn::FolderStandIn(fs::path real, const Paths& shown)
    : real_(std::move(real)), copy_time_(fs::file_time_type::clock::now() - std::chrono::hours(1)) {
  fs::create_directories(folder());
  Paths sorted = shown;
  std::ranges::sort(sorted);
  fs::path last_link;
  std::uintmax_t copied = 0;
  for (const fs::path& path : sorted) {
    const fs::path place = place_of(path);
    // A file that cannot be shown is one that the program does not find.
    std::error_code failure;
    if (is_inside(path, last_link) || fs::exists(place, failure)) {
      continue;
    }
    fs::create_directories(place.parent_path(), failure);
    const std::uintmax_t size = fs::file_size(path, failure);
    if (!failure && path.parent_path() == real_ && copied + size <= most_bytes_copied) {
      copied += size;
      fs::copy_file(path, place, failure);
      fs::last_write_time(place, copy_time_, failure);
    } else {
      fs::create_symlink(path, place, failure);
      last_link = path;
    }
  }
}

Paths FolderStandIn::save_written_files() const {
  Paths saved;
  // The program may have put a link in the place of any folder. The iterator follows none.
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(scratch(), fs::directory_options::skip_permission_denied)) {
    const fs::path name = entry.path().lexically_relative(folder());
    const fs::path target = real_ / name;
    if (fs::is_regular_file(entry.symlink_status()) && entry.last_write_time() > copy_time_ &&
        !is_hidden(name) && fs::weakly_canonical(target.parent_path()) == target.parent_path()) {
      saved.push_back(save_beside(target, entry.path()));
    }
  }
  std::erase(saved, fs::path());
  std::ranges::sort(saved);
  return saved;
}

}  // namespace forkjoin
