#include "course/course.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "support/error.hpp"
#include "support/tokens.hpp"

namespace forkjoin {
namespace {

// Unless the manifest lists the files, there is one, which is named after the exercise.
std::string find_main_file(const fs::path& folder, const Manifest& manifest) {
  if (!manifest.files.empty()) {
    return manifest.files[0];
  }
  const std::string stem = file_stem_of(folder.filename());
  for (const Language language : {Language::cuda, Language::cpp, Language::c}) {
    if (fs::exists(folder / (stem + extension_of(language)))) {
      return stem + extension_of(language);
    }
  }
  return stem + extension_of(Language::cpp);
}

Exercise load_exercise(const fs::path& root, const fs::path& folder, const Strings& known_models) {
  const fs::path file = folder / "exercise.yaml";
  if (!fs::is_regular_file(file)) {
    throw UsageError(fmt::format("{} is missing; `forkjoin author new` makes a whole exercise",
                                 display_path(file)));
  }
  const Manifest manifest = parse_manifest(read_file(file), display_path(file), known_models);
  Exercise exercise{.id = folder.filename(),
                    .chapter = folder.parent_path().filename(),
                    .manifest = manifest,
                    .root = root,
                    .file_name = find_main_file(folder, manifest)};
  if (manifest.program && exercise.language() == Language::cuda) {
    throw UsageError(display_path(file) +
                     ": 'program' is for C and C++, with the models serial, threads, openmp, mpi "
                     "and hybrid; for CUDA, have the tests call a function");
  }
  return exercise;
}

bool names_chapter(const std::string& name, const std::string& chapter) {
  const bool is_number = name.find_first_not_of("0123456789") == std::string::npos;
  return name == chapter || name == after(chapter, "-") ||
         (is_number && !name.empty() && leading_number<int>(name) == leading_number<int>(chapter));
}

[[noreturn]] void reject_name(const std::vector<Exercise>& exercises, const std::string& name) {
  if (fs::is_regular_file(name)) {
    const auto meant =
        std::ranges::find(exercises, fs::path(name).filename().string(), &Exercise::file_name);
    throw UsageError(fmt::format(
        "'{0}' is a file, not an exercise; to grade it, run `forkjoin check {1} --file {0}`", name,
        meant == exercises.end() ? "ID" : meant->id));
  }
  Strings choices;
  for (const Exercise& exercise : exercises) {
    choices.push_back(exercise.id);
    choices.push_back(exercise.chapter);
  }
  throw UsageError(fmt::format("no exercise, or chapter with exercises, is called '{}'; {}", name,
                               suggestion(name, choices, "`forkjoin list` shows them all")));
}

}  // namespace

Strings Exercise::files() const {
  return manifest.files.empty() ? Strings{file_name} : manifest.files;
}

Strings Exercise::given_files() const {
  const std::string interface = header().filename();
  const bool is_listed = std::ranges::count(files() + manifest.given, interface) > 0;
  return fs::exists(header()) && !is_listed ? Strings{interface} + manifest.given : manifest.given;
}

Language Exercise::language() const {
  return language_of(file_name).value_or(Language::cpp);
}

fs::path Exercise::header() const {
  return folder() / (file_stem_of(id) + (language() == Language::c ? ".h" : ".hpp"));
}

std::string describe_shape(const Exercise& exercise) {
  const std::string language = name_of(exercise.language());
  const std::string files = listed_in_words(exercise.files());
  if (exercise.manifest.program) {
    return fmt::format("a whole {} program, in {}", language, files);
  }
  return fmt::format("{}, in {}", exercise.takes_header() ? "a C++ header" : language, files);
}

std::string file_stem_of(const std::string& id) {
  return replace_all(id, "-", "_");
}

std::vector<Exercise> load_exercises(const fs::path& root, const Strings& known_models) {
  std::vector<Exercise> exercises;
  std::set<std::string> ids;
  for (const fs::path& chapter : entries_of(root / "exercises")) {
    for (const fs::path& folder : entries_of(chapter)) {
      if (entries_of(folder).empty()) {
        continue;
      }
      if (!ids.insert(folder.filename()).second) {
        throw UsageError(fmt::format("{}: another chapter has an exercise of this name; rename one",
                                     display_path(folder)));
      }
      exercises.push_back(load_exercise(root, folder, known_models));
    }
  }
  if (exercises.empty()) {
    throw UsageError(fmt::format("{} holds no exercises; point FORKJOIN_COURSE at a course",
                                 (root / "exercises").string()));
  }
  std::ranges::sort(exercises, {}, [](const Exercise& exercise) {
    return std::tie(exercise.chapter, exercise.manifest.order, exercise.id);
  });
  return exercises;
}

std::string present_name(const std::vector<Exercise>& exercises, const std::string& name) {
  const auto renamed = std::ranges::find_if(exercises, [&](const Exercise& exercise) {
    return std::ranges::count(exercise.manifest.formerly, name) > 0;
  });
  const bool is_in_use = std::ranges::count(exercises, name, &Exercise::id) > 0;
  return is_in_use || renamed == exercises.end() ? name : renamed->id;
}

std::vector<Exercise> select_exercises(const std::vector<Exercise>& exercises,
                                       const Strings& names) {
  std::vector<Exercise> selected;
  for (const std::string& given : names) {
    const std::string name =
        present_name(exercises, fs::is_directory(given) ? fs::canonical(given).filename().string()
                                                        : replace_all(given, "_", "-"));
    const bool is_id = std::ranges::count(exercises, name, &Exercise::id) > 0;
    bool known = false;
    for (const Exercise& exercise : exercises) {
      const bool matches = is_id ? name == exercise.id : names_chapter(name, exercise.chapter);
      known = known || matches;
      if (matches && std::ranges::count(selected, exercise.id, &Exercise::id) == 0) {
        selected.push_back(exercise);
      }
    }
    if (!known) {
      reject_name(exercises, given);
    }
  }
  return selected;
}

bool has_suite(const fs::path& tests, const std::string& suite) {
  const std::vector<Token> tokens = tokenize(read_file(tests));
  return !std::ranges::search(tokens, Strings{"(", suite, ","}, {}, &Token::text).empty();
}

}  // namespace forkjoin
