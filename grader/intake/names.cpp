#include "intake/names.hpp"

#include <algorithm>
#include <cctype>

#include "assignment/unicode.hpp"
#include "support/digest.hpp"

namespace forkjoin {
namespace {

struct CodeName {
  std::string stem;       // With the marks of a copy, wherever they stood.
  std::string extension;  // In lower case.
  bool is_header = false;
};

// Nothing unless it is a source file or a header. Notepad adds ".txt", and Explorer hides it.
std::optional<CodeName> parse_code_name(std::string_view file_name) {
  static const Pattern code(
      R"((.*?)(?:\.(?:cpp|cc|cxx|c\+\+|cu|c|hpp|h))*(\.(?!txt)[a-z+]+)((?: ?\(\d+\)|-\d+)?)(?:\.txt)?)");
  const auto parts = code.groups(file_name);
  if (!parts) {
    return std::nullopt;
  }
  const fs::path example = "a" + (*parts)[2];
  const CodeName name{(*parts)[1] + (*parts)[3], lower_case((*parts)[2]), is_header(example)};
  return name.is_header || language_of(example) ? std::optional(name) : std::nullopt;
}

// Canvas numbers a student's uploads of one name from 1 to 7, and then adds a UUID.
std::string with_uuid_as_number(const std::string& stem) {
  static const Pattern with_uuid(R"((.*)-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})");
  const auto parts = with_uuid.groups(stem);
  return parts ? (*parts)[1] + "-8" : stem;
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

NameFit fit_stem(const std::string& stem, const std::vector<Exercise>& course) {
  const Strings words = words_in_name(with_uuid_as_number(stem));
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

bool is_assigned(const Exercise& exercise, const Assignment& assignment) {
  return std::ranges::count(assignment.ids(), exercise.id) > 0;
}

// For a main file that is not named after its exercise, such as main.c. The folder says which
// exercise it is for. Otherwise just one of those that are assigned must have that name.
NameFit fit_main_name(const std::string& path, const Assignment& assignment) {
  std::vector<NameFit> fits;
  for (const Exercise& exercise : assignment.course) {
    if (exercise.manifest.files.empty() || exercise.stub().stem() == file_stem_of(exercise.id)) {
      continue;
    }
    const fs::path name = exercise.file_name;
    std::optional<int> copy = copy_number(path, name);
    if (const auto language = language_in_name(path); language && !copy) {
      copy = copy_number(path, name.stem().string() + extension_of(*language));
    }
    if (!copy) {
      continue;
    }
    const Exercise* const owner = exercise_of_folder(path, assignment.course);
    if (owner == nullptr ? is_assigned(exercise, assignment) : owner == &exercise) {
      fits.push_back({.exercise = &exercise, .copy = *copy, .is_generic = true});
    }
  }
  return fits.size() == 1 ? fits[0] : NameFit();
}

}  // namespace

NameFit fit_name(const std::string& path, const Assignment& assignment) {
  const std::optional<CodeName> name = parse_code_name(last_part(path));
  const auto takes_header = [](const Exercise& one) {
    return !one.manifest.files.empty() && one.takes_header();
  };
  if (!name || (name->is_header && std::ranges::none_of(assignment.course, takes_header))) {
    return {};
  }
  if (const NameFit fit = fit_main_name(path, assignment); fit.exercise != nullptr) {
    return fit;
  }
  const NameFit fit = fit_stem(name->stem, assignment.course);
  if (fit.exercise == nullptr || (name->is_header && !fit.exercise->takes_header())) {
    return {};
  }
  // Such as queue_node.cpp in the exercise queue, or barrier.cpp as the second file of another.
  const bool is_part = std::ranges::any_of(assignment.exercises, [&](const Assigned& assigned) {
    const Exercise& one = assigned.exercise;
    if (!is_known_part(path, one)) {
      return false;
    }
    const Exercise* const owner = exercise_of_folder(path, assignment.course);
    return one.id == fit.exercise->id || fit.is_renamed ||
           !is_assigned(*fit.exercise, assignment) || (owner != nullptr && owner->id == one.id);
  });
  return is_part ? NameFit() : fit;
}

bool has_words_of(const std::string& name, const std::string& wanted) {
  const auto words_of_text = [](const std::string& text) {
    Strings words = words_in_name(text);
    std::ranges::transform(words, words.begin(), to_ascii);
    return words;
  };
  return words_beside(words_of_text(name), join(words_of_text(wanted), "")).has_value();
}

bool is_code_name(const std::string& name) {
  return parse_code_name(name).has_value();
}

bool is_course_file(const std::string& path) {
  static const Pattern ours(
      R"((.*/)?(chapters/\d\d-.*|solutions/\d\d-[^/]+/[^/]+/.*|grader/[^/]+/.*|)"
      R"(exercises/\d\d-[^/]+/[^/]+/(test|bench)\.cpp))");
  return ours.matches(path);
}

std::optional<Language> language_in_name(const std::string& path) {
  const std::optional<CodeName> name = parse_code_name(last_part(path));
  return name ? language_of("a" + name->extension) : std::nullopt;
}

bool is_other_shape(const std::string& path, const Exercise& exercise) {
  const std::optional<CodeName> name = parse_code_name(last_part(path));
  return name && (name->is_header != exercise.takes_header() ||
                  (language_in_name(path) == Language::c) != (exercise.language() == Language::c));
}

std::optional<int> copy_number(const std::string& path, const std::string& name) {
  static const Pattern marks(R"((?: - copy| copy)?(?: ?\((\d{1,2})\)|[- ](\d{1,2}))*)");
  const std::optional<CodeName> found = parse_code_name(last_part(path));
  const std::optional<CodeName> wanted = parse_code_name(name);
  if (!found || !wanted || found->extension != wanted->extension) {
    return std::nullopt;
  }
  const std::string stem = fold_case(with_uuid_as_number(found->stem));
  const std::string start = fold_case(wanted->stem);
  const auto parts =
      stem.starts_with(start) ? marks.groups(stem.substr(start.size())) : std::nullopt;
  if (!parts) {
    return std::nullopt;
  }
  return std::max(leading_number<int>((*parts)[1]).value_or(0),
                  leading_number<int>((*parts)[2]).value_or(0));
}

bool is_known_part(const std::string& path, const Exercise& exercise) {
  return std::ranges::any_of(exercise.manifest.files + exercise.manifest.given,
                             [&](const std::string& name) {
                               return name != exercise.file_name && copy_number(path, name);
                             });
}

const Exercise* exercise_of_folder(const std::string& path, const std::vector<Exercise>& course) {
  for (fs::path folder = fs::path(path).parent_path(); folder.has_filename();
       folder = folder.parent_path()) {
    if (const Exercise* const exercise = fit_stem(folder.filename(), course).exercise) {
      return exercise;
    }
  }
  return nullptr;
}

const Exercise* exercise_named_in(const std::string& path, const std::vector<Exercise>& course) {
  return fit_stem(last_part(path), course).exercise;
}

bool may_be_answer(const std::string& path, const Assignment& assignment) {
  if (is_course_file(path)) {
    return false;
  }
  const std::string name = last_part(path);
  const std::optional<CodeName> code = parse_code_name(name);
  if (code && (!code->is_header || fit_name(path, assignment).exercise != nullptr)) {
    return true;
  }
  return lower_case(name).ends_with(".txt") &&
         fit_stem(fs::path(name).stem(), assignment.course).exercise != nullptr;
}

bool may_be_companion(const std::string& path, const Assignment& assignment) {
  if (is_course_file(path) || !parse_code_name(last_part(path))) {
    return false;
  }
  // A copy of the course has a header and a stub for every exercise.
  static const Pattern in_exercise(R"((?:.*/)?(?:exercises/[^/]+|work)/([^/]+)/.*)");
  const auto parts = in_exercise.groups(path);
  const auto exercise =
      std::ranges::find(assignment.course, parts ? (*parts)[1] : "", &Exercise::id);
  return exercise == assignment.course.end() || is_assigned(*exercise, assignment);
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
  const NameFit fit = fit_stem(name, course);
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
