// An answer starts with the files that the exercise lists. Each file that one of them includes in
// quotes joins it, if it lies in the main file's folder or below and is not one that the exercise
// gives. So does a source file with the same name as one of those headers, which is where the
// header's functions are defined. Nothing else does: a student's folder also holds old versions
// and test drivers, which would not link with the answer.
#include "course/answer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/encoding.hpp"
#include "support/tokens.hpp"

namespace forkjoin {
namespace {

class AnswerGatherer {
 public:
  AnswerGatherer(const Exercise& exercise, const FileReader& read)
      : exercise_(exercise), read_(read), given_(exercise.given_files()) {}

  Answer gather(std::string_view main_file) {
    answer_.language = exercise_.language();
    add(exercise_.file_name, main_file);
    for (const std::string& name : exercise_.files()) {
      if (!take(name)) {
        throw AnswerRefused(Verdict::missing,
                            fmt::format("there is no file {}; an answer to this exercise is {}, "
                                        "in one folder",
                                        name, join(exercise_.files(), " and ")));
      }
    }
    // The list grows on the way.
    for (std::size_t next = 0; next < answer_.files.size(); ++next) {
      follow(SourceFile(answer_.files[next]));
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
        std::ranges::count(given_, name.string()) > 0) {
      return false;
    }
    const std::optional<std::string> bytes = read_(name);
    if (bytes) {
      add(name, *bytes);
    }
    return bytes.has_value();
  }

  void follow(const SourceFile& file) {
    const fs::path folder = fs::path(file.name).parent_path();
    for (const std::string& include : quoted_includes(file.text)) {
      // As the compiler looks for it: beside the file, and then beside the main file.
      for (const fs::path& path : {folder / include, fs::path(include)}) {
        if (take(path.lexically_normal())) {
          included_.insert(path.lexically_normal());
          break;
        }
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

// The student may have written the answer in another language, or as a header.
std::string explain_absence(const Exercise& exercise, const fs::path& file) {
  const std::string message = "there is no file " + display_path(file);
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

Answer gather_answer(const Exercise& exercise, std::string_view main_file, const FileReader& read) {
  return AnswerGatherer(exercise, read).gather(main_file);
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
  Answer answer = gather_answer(exercise, read_source(file), read_beside);
  answer.language = language_of(file).value_or(answer.language);
  for (const fs::path& other : entries_of(folder)) {
    const std::string name = other.filename();
    std::error_code unreadable;
    if (language_of(name) && name != file.filename() && answer.find(name) == nullptr &&
        answer.left_out.size() < most_source_files && fs::is_regular_file(other, unreadable) &&
        fs::file_size(other, unreadable) <= most_source_bytes) {
      answer.left_out.push_back({name, try_read_file(other).value_or("")});
    }
  }
  return answer;
}

Strings quoted_includes(std::string_view source) {
  const std::vector<Token> tokens = tokenize(source, 1, Literals::keep);
  Strings names;
  for (std::size_t i = 2; i < tokens.size(); ++i) {
    if (tokens[i - 2].text == "#" && tokens[i - 1].text == "include" &&
        tokens[i].text.starts_with('"')) {
      names.emplace_back(before(after(tokens[i].text, "\""), "\""));
    }
  }
  return names;
}

}  // namespace forkjoin
