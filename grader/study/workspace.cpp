#include "study/workspace.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/command_name.hpp"
#include "sandbox/process.hpp"
#include "study/progress.hpp"
#include "support/digest.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

// Beside each copy: the digest of the stub that it was made from.
constexpr const char* origin_name = ".stub-digest";

bool is_taken(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

std::string stub_digest(const Exercise& exercise) {
  return digest(decode_text(read_file(exercise.stub())));
}

void copy_stub(const Exercise& exercise, const std::string& stub, const fs::path& copy) {
  write_file(copy, stub);
  write_file(copy.parent_path() / origin_name, stub_digest(exercise));
}

// Without edits that were made in place, where a handout's spare copy or git knows it so.
std::string original_stub(const Exercise& exercise) {
  std::string stub = read_file(exercise.pristine_stub());
  const fs::path git = find_program("git");
  if (exercise.is_practice() || git.empty() || !fs::exists(exercise.root / ".git")) {
    return stub;
  }
  const Outcome committed =
      run({.arguments = {git, "cat-file", "blob", "HEAD:./" + exercise.file_name},
           .folder = exercise.folder()});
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

bool stub_has_changed(const Exercise& exercise, const fs::path& copy) {
  if (!fs::exists(exercise.stub()) || try_read_file(exercise.stub()) == try_read_file(copy)) {
    return false;
  }
  const auto origin = try_read_file(copy.parent_path() / origin_name);
  return origin ? !is_digest_of(trim(*origin), decode_text(read_file(exercise.stub())))
                : fs::last_write_time(exercise.stub()) > fs::last_write_time(copy);
}

// Empty if the folder holds no file that is named after it.
fs::path copy_in(const fs::path& folder) {
  for (const char* extension : {".cpp", ".cu"}) {
    fs::path file = folder / (file_stem_of(folder.filename()) + extension);
    if (std::error_code unreadable; fs::is_regular_file(file, unreadable)) {
      return file;
    }
  }
  return {};
}

// The new copy is written first, so that the work is whole wherever this is cut short.
void move_copy(const fs::path& old_copy, const Exercise& exercise, const fs::path& copy) {
  const fs::path old_folder = old_copy.parent_path();
  write_durably(
      copy, replace_all(decode_text(read_file(old_copy)), '"' + old_copy.stem().string() + ".hpp\"",
                        '"' + exercise.header().filename().string() + '"'));
  fs::rename(old_copy, next_backup_of(copy));
  // The stub differs now by its header's name, which is no news to the student.
  write_file(copy.parent_path() / origin_name, stub_digest(exercise));
  fs::remove(old_folder / origin_name);
  fs::remove(old_folder / "compile_commands.json");
  for (const fs::path& entry : entries_of(old_folder)) {
    if (const fs::path target = copy.parent_path() / entry.filename(); !is_taken(target)) {
      fs::rename(entry, target);
    }
  }
  std::error_code not_empty;
  fs::remove(old_folder, not_empty);
}

}  // namespace

fs::path copy_path(const fs::path& workspace, const Exercise& exercise) {
  return workspace / exercise.id / exercise.file_name;
}

bool start_exercise(const fs::path& workspace, const Exercise& exercise) {
  const fs::path copy = copy_path(workspace, exercise);
  if (is_taken(copy)) {
    return false;
  }
  // As it stands, so that edits made in place come along.
  copy_stub(exercise, read_file(exercise.stub()), copy);
  return true;
}

std::optional<fs::path> reset_exercise(const fs::path& workspace, const Exercise& exercise) {
  const fs::path copy = copy_path(workspace, exercise);
  const std::string stub = original_stub(exercise);
  std::optional<fs::path> backup;
  {
    const Descriptor lock = lock_workspace(workspace);
    if (fs::exists(copy) && read_file(copy) != stub) {
      backup = next_backup_of(copy);
      write_durably(*backup, read_file(copy));
    }
    copy_stub(exercise, stub, copy);
  }
  forget_result(workspace, exercise.id);
  return backup;
}

StudentFile student_file(const fs::path& workspace, const Exercise& exercise) {
  const fs::path copy = copy_path(workspace, exercise);
  if (!fs::exists(copy)) {
    return {.file = exercise.stub()};
  }
  if (!stub_has_changed(exercise, copy)) {
    return {.file = copy};
  }
  return {.file = copy,
          .note = fmt::format(
              "{} was edited later than you copied it, by you or by an update. Your copy is what "
              "is graded. After an update, `{} reset {}` takes the new stub, and keeps yours as a "
              "backup.",
              display_path(exercise.stub()), command_name(), exercise.id)};
}

Strings follow_renames(const fs::path& workspace, const std::vector<Exercise>& exercises) {
  rename_records(workspace, exercises);
  Strings notes;
  for (const Exercise& exercise : exercises) {
    const Strings& formerly = exercise.manifest.formerly;
    const fs::path copy = copy_path(workspace, exercise);
    for (auto id = formerly.rbegin(); id != formerly.rend(); ++id) {
      const fs::path old_copy = copy_in(workspace / *id);
      if (old_copy.empty() || present_name(exercises, *id) != exercise.id) {
        continue;
      }
      const Descriptor lock = lock_workspace(workspace);
      if (!is_taken(copy)) {
        move_copy(old_copy, exercise, copy);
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
    if (std::ranges::count(exercises, folder.filename().string(), &Exercise::id) == 0 &&
        !copy_in(folder).empty()) {
      copies.push_back(copy_in(folder));
    }
  }
  return copies;
}

}  // namespace forkjoin
