#include "study/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/command_name.hpp"
#include "sandbox/process.hpp"
#include "study/answer_files.hpp"
#include "study/progress.hpp"
#include "support/digest.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

bool is_taken(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

// Beside each copy: the digest of the stub that it was made from.
fs::path origin_record(const fs::path& folder, const Exercise& exercise, const std::string& name) {
  return folder / (name == exercise.file_name ? ".stub-digest" : ".stub-digest-" + name);
}

std::string stub_text(const Exercise& exercise, const std::string& name) {
  return decode_text(read_file(exercise.folder() / name));
}

void record_origin(const Exercise& exercise, const fs::path& copy) {
  write_file(origin_record(copy.parent_path(), exercise, copy.filename()),
             digest(stub_text(exercise, copy.filename())));
}

// Without edits that were made in place, where a handout's spare copy or git knows it so.
std::string original_stub(const Exercise& exercise, const std::string& name) {
  std::string stub = read_file(exercise.pristine_stub().parent_path() / name);
  const fs::path git = find_program("git");
  if (exercise.is_practice() || git.empty() || !fs::exists(exercise.root / ".git")) {
    return stub;
  }
  const Outcome committed =
      run({.arguments = {git, "cat-file", "blob", "HEAD:./" + name}, .folder = exercise.folder()});
  const bool is_edited =
      committed.succeeded() && decode_text(committed.output) != decode_text(stub);
  return is_edited ? committed.output : stub;
}

// FILE.N.bak, with N above that of every earlier one. Needs the workspace's lock.
fs::path next_backup_of(const fs::path& file) {
  const std::string prefix = file.filename().string() + ".";
  unsigned long long last = 0;
  for (const fs::path& entry : entries_of(file.parent_path())) {
    if (const std::string name = entry.filename(); name.starts_with(prefix)) {
      last = std::max<unsigned long long>(
          last, leading_number<unsigned>(after(name, prefix)).value_or(0));
    }
  }
  fs::path backup;
  do {
    backup = fmt::format("{}.{}.bak", file.string(), ++last);
  } while (is_taken(backup));
  return backup;
}

bool is_untouched(const Exercise& exercise, const fs::path& copy) {
  return try_read_file(exercise.folder() / copy.filename()) == try_read_file(copy);
}

bool stub_has_changed(const Exercise& exercise, const fs::path& copy) {
  const fs::path stub = exercise.folder() / copy.filename();
  if (!fs::exists(stub) || !fs::exists(copy) || is_untouched(exercise, copy)) {
    return false;
  }
  const auto origin = try_read_file(origin_record(copy.parent_path(), exercise, copy.filename()));
  return origin ? !is_digest_of(trim(*origin), stub_text(exercise, copy.filename()))
                : fs::last_write_time(stub) > fs::last_write_time(copy);
}

// Such as sum.c beside `copy`, which is sum.cpp. Empty if there is none.
fs::path other_shape_beside(const Exercise& exercise, const fs::path& copy) {
  const Strings known = answer_file_names(exercise, copy) + exercise.given_files();
  for (const fs::path& file : entries_of(copy.parent_path())) {
    if (file.stem() == copy.stem() && is_code(file) &&
        std::ranges::count(known, file.filename().string()) == 0) {
      return file;
    }
  }
  return {};
}

Strings notes_on_copies(const Exercise& exercise, const Paths& copies) {
  Strings notes;
  Strings changed;
  for (const fs::path& copy : copies) {
    if (stub_has_changed(exercise, copy)) {
      changed.push_back(display_path(exercise.folder() / copy.filename()));
    } else if (!fs::exists(copy)) {
      notes.push_back(fmt::format("`{} start {}` copies the stub of {}.", command_name(),
                                  exercise.id, copy.filename().string()));
    }
  }
  if (!changed.empty()) {
    notes.push_back(fmt::format(
        "{} {} edited later than you copied it, by you or by an update. Your copy is what is "
        "graded. After an update, `{} reset {}` takes the new stub, and keeps yours as a backup.",
        listed_in_words(changed), changed.size() == 1 ? "was" : "were each", command_name(),
        exercise.id));
  }
  if (is_untouched(exercise, copies[0])) {
    if (const fs::path other = other_shape_beside(exercise, copies[0]); !other.empty()) {
      notes.push_back(fmt::format("{} is not graded: this exercise takes {}. {} is still the stub.",
                                  display_path(other), describe_shape(exercise),
                                  exercise.file_name));
    }
  }
  return notes;
}

// The main file in the folder of an exercise that is known only by its id. Empty if there is none.
fs::path copy_in(const fs::path& folder, const std::string& other_name) {
  const std::string stem = file_stem_of(folder.filename());
  for (const std::string& name :
       {other_name, stem + ".cpp", stem + ".cu", stem + ".c", stem + ".hpp"}) {
    if (std::error_code unreadable; fs::is_regular_file(folder / name, unreadable)) {
      return folder / name;
    }
  }
  return {};
}

// An exercise's files may be named after its id. This moves a student's folder to a new id, renames
// such files and corrects the lines that include them.
class FolderMove {
 public:
  FolderMove(const Exercise& exercise, fs::path old_folder, fs::path folder)
      : exercise_(exercise), old_folder_(std::move(old_folder)), folder_(std::move(folder)) {
    for (const std::string& name : exercise.files() + exercise.given_files()) {
      new_names_[former_name(name)] = name;
    }
  }

  std::string former_name(const std::string& name) const {
    const std::string stem = file_stem_of(exercise_.id);
    return name.starts_with(stem) ? file_stem_of(old_folder_.filename()) + name.substr(stem.size())
                                  : name;
  }

  // The main file comes last, since the move is tried again for as long as it has no new copy.
  void move(const fs::path& old_main) const {
    for (const fs::path& file : code_files_below(old_folder_)) {
      const std::string name = file.lexically_relative(old_folder_);
      if (file != old_main) {
        move_code(file, folder_ / (new_names_.contains(name) ? new_names_.at(name) : name));
      }
    }
    move_code(old_main, folder_ / exercise_.file_name);
    for (const std::string& name : exercise_.files()) {
      // The stub differs now by its header's name, which is no news to the student.
      record_origin(exercise_, folder_ / name);
      fs::remove(origin_record(old_folder_, exercise_, former_name(name)));
    }
    fs::remove(old_folder_ / ".stub-digest");
    fs::remove(old_folder_ / "compile_commands.json");
    move_rest(old_folder_, folder_);
  }

 private:
  // The new copy is written first, so that the work is whole wherever this is cut short.
  void move_code(const fs::path& from, const fs::path& to) const {
    const std::string original = decode_text(read_file(from));
    std::string text = original;
    for (const auto& [old_name, name] : new_names_) {
      text = replace_all(text, '"' + old_name + '"', '"' + name + '"');
    }
    if (is_taken(to)) {
      return;
    }
    fs::create_directories(to.parent_path());
    if (text == original) {
      fs::rename(from, to);
    } else {
      write_durably(to, text);
      fs::rename(from, next_backup_of(to));
    }
  }

  static void move_rest(const fs::path& from, const fs::path& to) {
    fs::create_directories(to);
    for (const fs::path& entry : entries_of(from)) {
      if (const fs::path target = to / entry.filename(); !is_taken(target)) {
        fs::rename(entry, target);
      } else if (fs::is_directory(fs::symlink_status(entry)) && fs::is_directory(target)) {
        move_rest(entry, target);
      }
    }
    std::error_code not_empty;
    fs::remove(from, not_empty);
  }

  const Exercise& exercise_;
  fs::path old_folder_;
  fs::path folder_;
  std::map<std::string, std::string> new_names_;
};

}  // namespace

fs::path copy_path(const fs::path& workspace, const Exercise& exercise) {
  return workspace / exercise.id / exercise.file_name;
}

Paths copy_paths(const fs::path& workspace, const Exercise& exercise) {
  Paths copies;
  for (const std::string& name : exercise.files()) {
    copies.push_back(workspace / exercise.id / name);
  }
  return copies;
}

Paths start_exercise(const fs::path& workspace, const Exercise& exercise) {
  const Strings listed = exercise.files();
  const bool is_new = !is_taken(copy_path(workspace, exercise));
  Paths copied;
  // As they stand, so that edits and headers that were made in place come along.
  for (const std::string& name : is_new ? answer_file_names(exercise, exercise.stub()) : listed) {
    if (const fs::path copy = workspace / exercise.id / name; !is_taken(copy)) {
      write_file(copy, read_file(exercise.folder() / name));
      if (std::ranges::count(listed, name) > 0) {
        record_origin(exercise, copy);
      }
      copied.push_back(copy);
    }
  }
  return copied;
}

Paths reset_exercise(const fs::path& workspace, const Exercise& exercise) {
  std::map<fs::path, std::string> stubs;
  for (const fs::path& copy : copy_paths(workspace, exercise)) {
    stubs[copy] = original_stub(exercise, copy.filename());
  }
  Paths backups;
  {
    const Descriptor lock = lock_workspace(workspace);
    for (const auto& [copy, stub] : stubs) {
      if (fs::exists(copy) && read_file(copy) != stub) {
        backups.push_back(next_backup_of(copy));
        write_durably(backups.back(), read_file(copy));
      }
    }
    for (const auto& [copy, stub] : stubs) {
      write_file(copy, stub);
      record_origin(exercise, copy);
    }
    // Such as queue.cpp beside the stub queue.hpp.
    for (const std::string& name : answer_file_names(exercise, copy_path(workspace, exercise))) {
      const fs::path own = workspace / exercise.id / name;
      if (!stubs.contains(own) && !fs::exists(exercise.folder() / name)) {
        backups.push_back(next_backup_of(own));
        fs::rename(own, backups.back());
      }
    }
  }
  forget_result(workspace, exercise.id);
  return backups;
}

StudentFile student_file(const fs::path& workspace, const Exercise& exercise) {
  const Paths copies = copy_paths(workspace, exercise);
  if (std::ranges::none_of(copies, [](const fs::path& copy) { return fs::exists(copy); }) &&
      other_shape_beside(exercise, copies[0]).empty()) {
    return {.file = exercise.stub()};
  }
  return {.file = copies[0], .note = join(notes_on_copies(exercise, copies), " ")};
}

Strings follow_renames(const fs::path& workspace, const std::vector<Exercise>& exercises) {
  rename_records(workspace, exercises);
  Strings notes;
  for (const Exercise& exercise : exercises) {
    const Strings& formerly = exercise.manifest.formerly;
    const fs::path copy = copy_path(workspace, exercise);
    for (auto id = formerly.rbegin(); id != formerly.rend(); ++id) {
      const FolderMove move(exercise, workspace / *id, copy.parent_path());
      const fs::path old_copy = copy_in(workspace / *id, move.former_name(exercise.file_name));
      if (old_copy.empty() || present_name(exercises, *id) != exercise.id) {
        continue;
      }
      const Descriptor lock = lock_workspace(workspace);
      if (!is_taken(copy)) {
        move.move(old_copy);
        notes.push_back(fmt::format("{} is now called {}. Your work has moved to {}.", *id,
                                    exercise.id, display_path(copy)));
      }
    }
  }
  return notes;
}

Paths stray_copies(const fs::path& workspace, const std::vector<Exercise>& exercises) {
  Paths copies;
  for (const fs::path& folder : entries_of(workspace)) {
    if (std::ranges::count(exercises, folder.filename().string(), &Exercise::id) > 0) {
      continue;
    }
    std::error_code unreadable;
    if (const fs::path copy = copy_in(folder, ""); !copy.empty()) {
      copies.push_back(copy);
    } else if (fs::exists(folder / ".stub-digest", unreadable) &&
               !code_files_below(folder).empty()) {
      copies.push_back(folder);
    }
  }
  return copies;
}

}  // namespace forkjoin
