#include "study/answer_files.hpp"

#include <algorithm>
#include <functional>

#include "course/answer.hpp"

namespace forkjoin {

Strings answer_file_names(const Exercise& exercise, const fs::path& main_file) {
  try {
    return read_answer(exercise, main_file).names();
  } catch (const AnswerRefused&) {
    return exercise.files();
  } catch (const std::system_error&) {
    return exercise.files();
  }
}

const Exercise* exercise_of_path(const std::vector<Exercise>& exercises, const fs::path& path) {
  const fs::path full = fs::weakly_canonical(fs::absolute(path));
  const bool is_folder = fs::is_directory(full);
  const fs::path folder = is_folder ? full : full.parent_path();
  const auto is_main = [&](const Exercise& one) { return path.filename() == one.file_name; };
  const auto is_in_its_folder = [&](const Exercise& one) { return folder.filename() == one.id; };
  // From the strongest evidence to the weakest.
  const std::vector<std::function<bool(const Exercise&)>> signs = {
      [&](const Exercise& one) { return is_main(one) && is_in_its_folder(one); }, is_main,
      [&](const Exercise& one) { return !is_folder && path.stem() == one.stub().stem(); },
      is_in_its_folder,
      [&](const Exercise& one) {
        const fs::path main_file = main_file_for(one, path);
        return main_file != path && fs::exists(main_file);
      }};
  for (const auto& sign : signs) {
    if (const auto count = std::ranges::count_if(exercises, sign); count > 0) {
      return count == 1 ? &*std::ranges::find_if(exercises, sign) : nullptr;
    }
  }
  return nullptr;
}

fs::path main_file_for(const Exercise& exercise, const fs::path& path) {
  if (fs::is_directory(path)) {
    return path / exercise.file_name;
  }
  fs::path name = path.filename();
  for (fs::path folder = fs::absolute(path).lexically_normal().parent_path(); folder.has_filename();
       folder = folder.parent_path()) {
    fs::path main_file = folder / exercise.file_name;
    if (name != exercise.file_name &&
        std::ranges::count(answer_file_names(exercise, main_file), name.string()) > 0) {
      return main_file;
    }
    name = folder.filename() / name;
  }
  return path;
}

}  // namespace forkjoin
