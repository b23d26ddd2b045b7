#include "study/saves.hpp"

#include "course/source_code.hpp"
#include "sandbox/command.hpp"
#include "study/answer_files.hpp"

namespace forkjoin {
namespace {

// The content counts, since some mounts keep times in whole seconds, or cache them.
std::string file_signature(const fs::path& file) {
  std::error_code gone;
  const std::uintmax_t size = fs::file_size(file, gone);
  if (gone) {
    return "";
  }
  const std::string content = size <= megabyte ? try_read_file(file).value_or("") : "";
  return std::to_string(fs::last_write_time(file, gone).time_since_epoch().count()) + " " + content;
}

std::string answer_signature(const fs::path& main_file) {
  std::string signature = file_signature(main_file);
  for (const fs::path& file : code_files_below(main_file.parent_path())) {
    signature += file == main_file ? "" : file.string() + file_signature(file);
  }
  return signature;
}

}  // namespace

SaveWatcher::SaveWatcher(fs::path file) : file_(std::move(file)), seen_(answer_signature(file_)) {}

Save SaveWatcher::poll() {
  const std::string before = std::exchange(seen_, answer_signature(file_));
  const bool was_changing = std::exchange(is_changing_, seen_ != before);
  if (is_changing_) {
    return Save::in_progress;
  }
  return was_changing ? Save::finished : Save::none;
}

}  // namespace forkjoin
