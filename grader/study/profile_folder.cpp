#include "study/profile_folder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sandbox/process.hpp"
#include "study/workspace.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

constexpr const char* profile_lock_name = ".forkjoin-profile.lock";
constexpr const char* profile_list_name = ".forkjoin-profile";

}  // namespace

fs::path usual_profile_folder(const fs::path& workspace, const Exercise& exercise,
                              bool is_solution) {
  return copy_path(workspace, exercise).parent_path() / "build" /
         (is_solution ? "profile-solution" : "profile");
}

ProfileFolder::ProfileFolder(const fs::path& folder)
    : folder_(fs::absolute(folder).lexically_normal()) {
  std::error_code error;
  if (!fs::exists(folder_ / profile_lock_name, error)) {
    fs::create_directories(folder_, error);
    if (error) {
      throw UsageError(fmt::format("cannot make the folder '{}' ({}); give --out another",
                                   display_path(folder_), error.message()));
    }
    if (!fs::is_empty(folder_) && !fs::exists(folder_ / profile_lock_name)) {
      throw UsageError(fmt::format("'{}' has other files in it; give --out a new or empty folder",
                                   display_path(folder_)));
    }
  }
  lock_ = lock_file(folder_ / profile_lock_name, throw_if_interrupted);
  if (!fs::exists(folder_ / ".gitignore")) {
    write_file(folder_ / ".gitignore",
               "/.gitignore\n/.forkjoin-profile*\n/profile.html\n/trace.json\n/bin/\n");
  }
  const Strings written = lines_of(try_read_file(folder_ / profile_list_name).value_or(""));
  for (const std::string& name : files_that_may_be_ours()) {
    if (std::ranges::count(written, name) > 0) {
      fs::remove(folder_ / name);
    } else {
      users_files_.push_back(name);
    }
  }
  for (const fs::path& file : {page(), trace()}) {
    if (fs::exists(fs::symlink_status(file))) {
      throw UsageError(
          fmt::format("'{}' is not from `profile`; move it, or give --out another "
                      "folder",
                      display_path(file)));
    }
  }
  // In case this process is killed.
  write_file(folder_ / profile_list_name,
             join({page().filename(), trace().filename()}, "\n") + "\n");
  fs::create_directories(programs());
}

ProfileFolder::~ProfileFolder() {
  try {
    std::string list;
    for (const std::string& name : files_that_may_be_ours()) {
      list += std::ranges::count(users_files_, name) == 0 ? name + "\n" : "";
    }
    write_file(folder_ / profile_list_name, list);
    std::error_code not_empty;
    fs::remove(programs(), not_empty);
  } catch (const std::exception&) {
    return;  // The files stay, and the next run replaces them.
  }
}

Strings ProfileFolder::files_that_may_be_ours() const {
  std::error_code missing;
  Paths files = {page(), trace()};
  if (!fs::is_symlink(programs(), missing)) {
    files.insert(files.end(), fs::recursive_directory_iterator(programs(), missing), {});
  }
  Strings names;
  for (const fs::path& file : files) {
    const fs::file_status status = fs::symlink_status(file, missing);
    if (fs::exists(status) && !fs::is_directory(status)) {
      names.push_back(file.lexically_relative(folder_));
    }
  }
  return names;
}

}  // namespace forkjoin
