// An answer starts with the files that the exercise lists. Each file that one of them includes in
// quotes joins it, if it lies in the main file's folder or below and is not one that the exercise
// gives. So does a source file with the same name as one of those headers, which is where the
// header's functions are defined. Any other source file joins only if it alone defines something
// that the answer declares, and defines nothing a second time: a student's folder also holds old
// versions and test drivers, which would not link with the answer.
//
// Everything is compiled in one folder, with the given files at its top. So an #include that leads
// out of the folder, or to a copy of a given header, is changed to the header's bare name.
#include "course/answer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "course/definitions.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

bool has_a_name_in(const std::set<std::string>& names, const std::set<std::string>& others) {
  return std::ranges::any_of(names, [&](const std::string& name) { return others.contains(name); });
}

class AnswerGatherer {
 public:
  AnswerGatherer(const Exercise& exercise, const FileReader& read)
      : exercise_(exercise), read_(read), given_(exercise.given_files()) {}

  Answer gather(std::string_view main_file, const SourceLister& list) {
    answer_.language = exercise_.language();
    add(exercise_.file_name, main_file);
    for (const std::string& name : exercise_.files()) {
      if (!take(name) && !take_in_other_language(name)) {
        throw AnswerRefused(Verdict::missing,
                            fmt::format("there is no file {}; an answer to this exercise is {}, "
                                        "in one folder",
                                        name, listed_in_words(exercise_.files())));
      }
    }
    // The list grows on the way.
    for (std::size_t next = 0; next < answer_.files.size(); ++next) {
      follow(next);
      if (next + 1 == answer_.files.size() && list) {
        take_missing_definitions(list);
      }
    }
    for (const std::string& name : answer_.names()) {
      if (!is_header(name) && (name == exercise_.file_name || !included_.contains(name))) {
        answer_.translation_units.push_back(name);
      }
    }
    return std::move(answer_);
  }

 private:
  void add(const std::string& name, std::string_view bytes) {
    bytes_ += bytes.size();
    if (bytes_ > most_source_bytes) {
      throw AnswerRefused(Verdict::compile_error,
                          fmt::format("{} larger than 1 MB; is it really source code?",
                                      answer_.files.empty() ? "the file is" : "the files are"));
    }
    if (answer_.files.size() == most_source_files) {
      throw AnswerRefused(Verdict::compile_error,
                          fmt::format("an answer may have {} files at most", most_source_files));
    }
    answer_.files.push_back({name, decode_text(bytes)});
  }

  // Whether the answer has that file now.
  bool take(const fs::path& name) {
    if (answer_.find(name.string()) != nullptr) {
      return true;
    }
    // The simulator does not check what it takes for its own headers.
    if (!is_plain_relative_path(name) || !is_code(name) || contains(name.string(), "gpusim") ||
        is_given(name)) {
      return false;
    }
    const std::optional<std::string> bytes = read_(name);
    if (!bytes || is_copy_of_given(name, *bytes)) {
      return false;
    }
    add(name, *bytes);
    return true;
  }

  // As worker.cpp for worker.c.
  bool take_in_other_language(const std::string& name) {
    const Language other = exercise_.language() == Language::c ? Language::cpp : Language::c;
    const fs::path alternative = fs::path(name).replace_extension(extension_of(other));
    const std::optional<std::string> bytes = is_header(name) ? std::nullopt : read_(alternative);
    if (bytes) {
      add(name, *bytes);
    }
    return bytes.has_value();
  }

  bool is_given(const fs::path& name) const {
    return std::ranges::count(given_, name.string()) > 0;
  }

  bool is_copy_of_given(const fs::path& name, std::string_view bytes) const {
    return is_given(name.filename()) &&
           has_same_tokens(bytes, read_file(exercise_.folder() / name.filename()));
  }

  void take_missing_definitions(const SourceLister& list) {
    LinkedNames own;
    for (const SourceFile& file : answer_.files) {
      LinkedNames names = linked_names_in(file.text);
      own.declared.merge(names.declared);
      own.defined.merge(names.defined);
    }
    std::erase_if(own.declared,
                  [&](const std::string& name) { return own.defined.contains(name); });
    if (own.declared.empty()) {
      return;
    }
    own.defined.insert("main");
    std::map<std::string, std::set<std::string>> candidates;  // With what each defines.
    for (const SourceFile& file : list()) {
      const std::set<std::string> defined = linked_names_in(decode_text(file.text)).defined;
      if (language_of(file.name) == exercise_.language() && has_a_name_in(defined, own.declared) &&
          !has_a_name_in(defined, own.defined)) {
        candidates[file.name] = defined;
      }
    }
    for (const auto& candidate : candidates) {
      const auto overlaps = [&](const auto& other) {
        return has_a_name_in(other.second, candidate.second);
      };
      if (std::ranges::count_if(candidates, overlaps) == 1) {
        take(candidate.first);
      }
    }
  }

  // Whether the compiler will find a file of the answer. It looks beside the file that includes it,
  // and then beside the main file.
  bool take_included(const fs::path& folder, const fs::path& include) {
    return std::ranges::any_of(Paths{folder / include, include}, [&](const fs::path& path) {
      const bool is_taken = take(path.lexically_normal());
      if (is_taken) {
        included_.insert(path.lexically_normal());
      }
      return is_taken;
    });
  }

  void follow(std::size_t index) {
    const SourceFile file = answer_.files[index];
    const fs::path folder = fs::path(file.name).parent_path();
    for (const std::string& include : quoted_includes(file.text)) {
      const fs::path bare = fs::path(include).filename();
      if (take_included(folder, include) || !is_header(bare) || fs::path(include).is_absolute()) {
        continue;
      }
      const bool leads_out = (folder / include).lexically_normal().string().starts_with("../");
      if (is_given(bare) || (leads_out && take_included({}, bare))) {
        std::string& text = answer_.files[index].text;
        text = replace_all(text, '"' + include + '"', '"' + bare.string() + '"');
      }
    }
    if (is_header(file.name)) {
      for (const std::string& extension : extensions_of(exercise_.language())) {
        if (take(fs::path(file.name).replace_extension(extension))) {
          break;
        }
      }
    }
  }

  const Exercise& exercise_;
  const FileReader& read_;
  Strings given_;
  Answer answer_;
  std::set<std::string> included_;
  std::size_t bytes_ = 0;
};

// One byte past the limit stands for a file that is too large to read.
std::string read_source(const fs::path& file) {
  return fs::file_size(file) > most_source_bytes ? std::string(most_source_bytes + 1, ' ')
                                                 : read_file(file);
}

constexpr int deepest_listed_folder = 2;

// Those up to `depth` folders below the main file, without that file. No link is followed.
std::vector<SourceFile> sources_near(const fs::path& folder, const fs::path& main_name, int depth) {
  std::vector<SourceFile> sources;
  for (const fs::path& file : code_files_below(folder, depth)) {
    const fs::path name = file.lexically_relative(folder);
    std::error_code unreadable;
    if (name != main_name && language_of(name) && !fs::is_symlink(file, unreadable) &&
        sources.size() < most_source_files &&
        fs::file_size(file, unreadable) <= most_source_bytes) {
      sources.push_back({name, try_read_file(file).value_or("")});
    }
  }
  return sources;
}

// The student may have written the answer in another language, or as a header.
std::string explain_absence(const Exercise& exercise, const fs::path& file) {
  std::string message = "there is no file " + display_path(file);
  const Strings known = exercise.files() + exercise.given_files();
  for (const fs::path& other : entries_of(file.parent_path())) {
    if (other.stem() == file.stem() && is_code(other) &&
        std::ranges::count(known, other.filename().string()) == 0) {
      return fmt::format("{}. There is {}, but this exercise takes {}", message,
                         other.filename().string(), describe_shape(exercise));
    }
  }
  return message;
}

}  // namespace

Strings Answer::names() const {
  Strings names;
  std::ranges::transform(files, std::back_inserter(names), &SourceFile::name);
  return names;
}

const SourceFile* Answer::find(std::string_view name) const {
  const auto found = std::ranges::find(files, name, &SourceFile::name);
  return found == files.end() ? nullptr : &*found;
}

bool Answer::has_subfolders() const {
  return std::ranges::any_of(files,
                             [](const SourceFile& file) { return contains(file.name, "/"); });
}

// A student's header may have the name of one of the system's, so a name alone is not enough. The
// main file's name is the exercise's own.
const SourceFile* Answer::find_reported(const fs::path& path) const {
  const std::string normal = path.lexically_normal();
  const auto found = std::ranges::find_if(files, [&](const SourceFile& file) {
    const bool ends_so = normal.ends_with("/" + file.name);
    return normal == file.name ||
           normal.ends_with(fmt::format("/{}/{}", answer_folder_name, file.name)) ||
           (ends_so && (&file == files.data() || contains(normal, "/proc/")));
  });
  return found == files.end() ? nullptr : &*found;
}

Answer single_file_answer(const std::string& name, std::string text) {
  return {.files = {{name, std::move(text)}},
          .translation_units = {name},
          .language = language_of(name).value_or(Language::cpp)};
}

Answer gather_answer(const Exercise& exercise, std::string_view main_file, const FileReader& read,
                     const SourceLister& list) {
  return AnswerGatherer(exercise, read).gather(main_file, list);
}

Answer read_answer(const Exercise& exercise, const fs::path& file) {
  if (!fs::is_regular_file(file)) {
    throw AnswerRefused(Verdict::missing, explain_absence(exercise, file));
  }
  const fs::path folder = fs::canonical(fs::absolute(file).parent_path());
  const auto read_beside = [&](const std::string& name) -> std::optional<std::string> {
    // A symbolic link must not bring in a file from elsewhere, such as a solution.
    std::error_code absent;
    const fs::path real = fs::canonical(folder / name, absent);
    if (absent || !is_inside(real, folder) || !fs::is_regular_file(real) ||
        (name == file.filename() && !is_header(name))) {
      return std::nullopt;
    }
    return read_source(real);
  };
  std::optional<std::vector<SourceFile>> listed;
  Answer answer = gather_answer(exercise, read_source(file), read_beside, [&] {
    return listed ? *listed
                  : listed.emplace(sources_near(folder, file.filename(), deepest_listed_folder));
  });
  answer.language = language_of(file).value_or(answer.language);
  answer.left_out = listed ? *listed : sources_near(folder, file.filename(), 0);
  std::erase_if(answer.left_out,
                [&](const SourceFile& source) { return answer.find(source.name) != nullptr; });
  return answer;
}

}  // namespace forkjoin
