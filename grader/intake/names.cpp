#include "intake/names.hpp"

#include <algorithm>
#include <cctype>

#include "assignment/unicode.hpp"
#include "support/digest.hpp"

namespace forkjoin {
namespace {

// Without its extension; nothing unless it is C++ or CUDA. Notepad adds ".txt", and Explorer hides
// it.
std::optional<std::string> source_stem(std::string_view file_name) {
  static const Pattern source(
      R"((.*?)(?:\.(?:cpp|cc|cxx|c\+\+|cu))+((?: ?\(\d+\)|-\d+)?)(?:\.txt)?)");
  const auto parts = source.groups(file_name);
  return parts ? std::optional((*parts)[1] + (*parts)[2]) : std::nullopt;
}

// "PositiveSum - Copy (2)" gives positive, sum, copy, 2.
Strings words_in_name(const std::string& stem) {
  static const Pattern word(R"((?-i)\p{Lu}+(?!\p{Ll})|\p{L}[\p{Ll}\p{Lo}\p{M}]*|[0-9]+)");
  Strings words = word.find_all(stem);
  std::ranges::transform(words, words.begin(), lower_case);
  return words;
}

// The words that remain once a run of them has spelled `wanted`.
std::optional<Strings> words_beside(const Strings& words, const std::string& wanted) {
  for (auto first = words.begin(); first != words.end(); ++first) {
    std::string spelled;
    for (auto last = first; last != words.end() && spelled.size() < wanted.size();) {
      spelled += *last++;
      if (spelled == wanted) {
        return Strings(words.begin(), first) + Strings(last, words.end());
      }
    }
  }
  return std::nullopt;
}

NameFit fit_stem(std::string stem, const std::vector<Exercise>& course) {
  // Canvas numbers a student's uploads of one name from 1 to 7, and then adds a UUID.
  static const Pattern with_uuid(R"((.*)-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})");
  if (const auto parts = with_uuid.groups(stem)) {
    stem = (*parts)[1] + "-8";
  }
  const Strings words = words_in_name(stem);
  NameFit best;
  for (const Exercise& exercise : course) {
    const auto others = words_beside(words, replace_all(lower_case(exercise.id), "-", ""));
    if (!others || (best.exercise != nullptr && best.exercise->id.size() >= exercise.id.size())) {
      continue;
    }
    best = {.exercise = &exercise};
    for (const std::string& word : *others) {
      const auto number = word.size() <= 2 ? leading_number<int>(word) : std::nullopt;
      best.is_renamed |= word != "copy" && !number;
      best.copy = std::max(best.copy, number.value_or(0));
    }
  }
  return best;
}

std::string last_part(const std::string& path) {
  return path.substr(path.rfind('/') + 1);
}

// What comes with a clone of the course or of a handout, but for the stubs.
bool is_course_file(const std::string& path) {
  static const Pattern ours(
      R"((.*/)?(chapters/\d\d-.*|solutions/\d\d-[^/]+/[^/]+/.*|grader/[^/]+/.*|)"
      R"(exercises/\d\d-[^/]+/[^/]+/(test|bench)\.cpp))");
  return ours.matches(path);
}

}  // namespace

NameFit fit_name(const std::string& path, const std::vector<Exercise>& course) {
  const auto stem = source_stem(last_part(path));
  return stem ? fit_stem(*stem, course) : NameFit();
}

const Exercise* exercise_named_in(const std::string& path, const std::vector<Exercise>& course) {
  return fit_stem(last_part(path), course).exercise;
}

bool is_source_name(std::string_view file_name) {
  return source_stem(file_name).has_value();
}

bool may_be_answer(const std::string& path, const std::vector<Exercise>& course) {
  const std::string name = last_part(path);
  const std::string extension = lower_case(fs::path(name).extension().string());
  const bool is_named_text =
      extension == ".txt" && fit_stem(fs::path(name).stem(), course).exercise != nullptr;
  return (is_source_name(name) || extension == ".c" || is_named_text) && !is_course_file(path);
}

bool may_hold_answer(const std::string& path, const std::vector<Exercise>& course) {
  static const Pattern text_entry(R"((online)?text\.html)");
  static const Pattern other_use(
      R"(makefile|readme|licen[cs]e|dockerfile|forkjoin|#.*|.*~|)"
      R"(.*\.(pdf|docx?|odt|md|tex|png|jpe?g|svg|csv|xlsx|json|ya?ml|log|out|exe|[od]|bak))");
  const std::string name = last_part(path);
  if (other_use.matches(name) || is_course_file(path) || contains("/" + path, "/exercises/")) {
    return false;
  }
  return text_entry.matches(name) || path.find_first_of("./") == std::string::npos ||
         exercise_named_in(path, course) != nullptr;
}

bool is_part_of_work(const std::string& name, bool may_be_version,
                     const std::vector<Exercise>& course) {
  static const Pattern part(R"(build|work|src|source|code|exercises?|solutions?)");
  static const Pattern version(
      R"(old|new|final|backup|copy|draft|docs?|tests?|include|)"
      R"((v|version|part|q|question|task|problem|ex|exerci[sc]e|ejercicio|aufgabe|try|attempt))"
      R"(([-_ ]?\d+|[-_ ][a-z]))");
  const NameFit fit = fit_name(name + ".cpp", course);
  return part.matches(name) || std::ranges::count(course, name, &Exercise::chapter) > 0 ||
         (may_be_version && version.matches(name)) || (fit.exercise != nullptr && !fit.is_renamed);
}

bool is_hidden(std::string_view name) {
  return (name.starts_with('.') && name != "." && name != "..") || name == "__MACOSX";
}

bool is_clutter(std::string_view name) {
  return is_hidden(name) || name == "build" || name == "CMakeFiles" ||
         name.starts_with("cmake-build-") || name == "node_modules" || name == "venv";
}

bool is_in_course(const std::string& path, const std::string& top, const Exercise& exercise) {
  return contains("/" + path, "/" + top + "/" + exercise.chapter + "/" + exercise.id + "/");
}

std::string safe_file_name(const std::string& id, Hash hash) {
  std::string name = id.substr(0, 80);
  std::ranges::replace_if(
      name,
      [](unsigned char letter) {
        return std::isalnum(letter) == 0 && letter != '-' && letter != '.' && letter != '_';
      },
      '_');
  if (name == id && !id.empty() && std::isalnum(static_cast<unsigned char>(id[0])) != 0) {
    return name;
  }
  name.erase(0, name.find_first_not_of("._-"));
  return name + (name.empty() ? "" : "-") + digest(id, hash).substr(0, 8);
}

}  // namespace forkjoin
