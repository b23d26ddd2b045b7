// gather_answer() asks for files by their names beside the main file, and a download rarely has
// them exactly so. Canvas and Moodle drop folders, platforms and browsers number a name that they
// have seen before, and Windows ignores letter case. So each name is looked for in three places, in
// this order: where it should be; directly beside the main file, if its folder is not there; and in
// any other folder, if that leaves no choice. A student may also send only the files that have
// changed. So the attempts are searched from the latest back, and the first that has the file gives
// it. A commit holds all that there was at the time, and so takes nothing from an earlier one.
#include "intake/answer_assembly.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "assignment/unicode.hpp"
#include "course/answer.hpp"
#include "intake/archive.hpp"
#include "intake/file_choice.hpp"
#include "intake/names.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

using DeliveredFiles = std::vector<const DeliveredFile*>;

std::string folder_of(const fs::path& path) {
  return fold_case(path.parent_path().string());
}

DeliveredFiles all_files_of(const Attempt& attempt) {
  DeliveredFiles files;
  for (const auto* list : {&attempt.files, &attempt.companions}) {
    for (const DeliveredFile& file : *list) {
      files.push_back(&file);
    }
  }
  return files;
}

class Assembler {
 public:
  Assembler(const DeliveredFile& main_file, std::span<const Attempt* const> attempts,
            const Exercise& exercise, const Assignment& assignment)
      : main_(main_file),
        attempts_(attempts),
        exercise_(exercise),
        assignment_(assignment),
        folder_(fs::path(main_file.path).parent_path()),
        answer_{.path = main_file.path, .source = main_file.source, .digest = main_file.digest} {
    const auto holds_main = [&](const Attempt* attempt) {
      return std::ranges::count(all_files_of(*attempt), &main_) > 0;
    };
    main_attempt_ = std::ranges::find_if(attempts, holds_main) - attempts.begin();
    answer_.attempt = main_attempt_;
    earliest_used_ = main_attempt_;
  }

  SubmittedAnswer assemble() {
    try {
      gather_answer(
          exercise_, main_.source, [&](const std::string& name) { return read(name); },
          [&] { return list_sources(); });
    } catch (const AnswerRefused& refusal) {
      answer_.is_incomplete = refusal.verdict == Verdict::missing;
      answer_.shape_problem = answer_.is_incomplete ? refusal.what() : "";
    }
    if (is_other_shape(main_.path, exercise_) && !answer_.is_incomplete) {
      answer_.shape_problem =
          fmt::format("{} was graded as if it were {}, because this exercise takes {}", main_.path,
                      exercise_.file_name, describe_shape(exercise_));
      answer_.notes.push_back(answer_.shape_problem + ".");
    }
    note_changed_given_files();
    if (!answer_.others.empty()) {
      std::string all;
      for (const SourceFile& file : files_of(answer_, exercise_)) {
        all += file.name + " " + digest(file.text) + "\n";
      }
      answer_.digest = digest(all);
      answer_.former_digest = attempts_[answer_.attempt]->predates_companions ? main_.digest : "";
    }
    return std::move(answer_);
  }

 private:
  // Of the main file's attempt and later ones, but for another exercise's.
  std::vector<SourceFile> list_sources() const {
    std::map<std::string, std::string> latest;
    for (const Attempt* attempt : attempts_.subspan(main_attempt_)) {
      for (const DeliveredFile* file : all_files_of(*attempt)) {
        const fs::path name =
            fs::path(file->path).lexically_relative(folder_.empty() ? "." : folder_);
        const Exercise* const owner = fit_name(file->path, assignment_).exercise;
        if (language_of(name) && is_plain_relative_path(name) && file->path != main_.path &&
            (owner == nullptr || owner->id == exercise_.id)) {
          latest[name] = file->source;
        }
      }
    }
    std::vector<SourceFile> sources;
    sources.reserve(latest.size());
    for (const auto& [name, bytes] : latest) {
      sources.push_back({name, bytes});
    }
    return sources;
  }

  // Whether an #include names the file with its folder, as in "../pools/pool.hpp".
  bool is_named_with_folder(const DeliveredFile& file) const {
    const fs::path path = file.path;
    const std::string end = "/" + (path.parent_path().filename() / path.filename()).string() + '"';
    return contains(main_.source, end) ||
           std::ranges::any_of(answer_.others,
                               [&](const OtherFile& other) { return contains(other.source, end); });
  }

  std::optional<std::string> read(const std::string& name) {
    // Nothing names the source file that goes with a header. If the latest attempt is complete
    // without it, the student may have moved its code, and an old one would not link.
    const bool is_needed = is_header(name) || std::ranges::count(exercise_.files(), name) > 0;
    const std::size_t first = is_needed ? 0 : earliest_used_;
    for (std::size_t i = attempts_.size(); i-- > first;) {
      if (i + 1 < attempts_.size() && !attempts_[i]->commit.empty()) {
        break;
      }
      if (const DeliveredFile* file = find(name, *attempts_[i])) {
        if (file->path != (folder_ / name).string()) {
          answer_.notes.push_back(fmt::format("{} was graded as {}.", file->path, name));
        }
        if (i != main_attempt_) {
          answer_.notes.push_back(fmt::format("{} is from {} attempt than {}.", file->path,
                                              i < main_attempt_ ? "an earlier" : "a later",
                                              main_.path));
        }
        answer_.others.push_back({name, file->path, file->source});
        answer_.attempt = std::max(answer_.attempt, i);
        earliest_used_ = std::min(earliest_used_, i);
        return file->source;
      }
    }
    return std::nullopt;
  }

  const DeliveredFile* find(const fs::path& name, const Attempt& attempt) const {
    const DeliveredFiles all = all_files_of(attempt);
    DeliveredFiles named = all;
    std::erase_if(named, [&](const DeliveredFile* file) {
      const bool is_compiled =
          !is_header(name) && std::ranges::count(answer_.others, file->path, &OtherFile::path) > 0;
      return file->path == main_.path || is_compiled || !copy_number(file->path, name.filename());
    });
    const std::string wanted = folder_of(folder_ / name);
    const auto is_in = [](const std::string& folder) {
      return [folder](const DeliveredFile* file) { return folder_of(file->path) == folder; };
    };
    const bool is_flattened = std::ranges::none_of(all, is_in(wanted));
    DeliveredFiles found;
    std::ranges::copy_if(named, std::back_inserter(found),
                         is_in(is_flattened ? fold_case(folder_.string()) : wanted));
    if (found.empty()) {
      std::ranges::copy_if(named, std::back_inserter(found),
                           [&](const DeliveredFile* file) { return may_be_moved(*file, name); });
      if (found.empty() || !std::ranges::all_of(found, is_in(folder_of(found[0]->path)))) {
        return nullptr;
      }
    }
    return std::ranges::max(found, {},
                            [&](const DeliveredFile* file) { return rank(*file, name); });
  }

  // As include/pool.hpp may be the pool.hpp of src/main.cpp. An old version, a stub or another
  // exercise's file may not.
  bool may_be_moved(const DeliveredFile& file, const fs::path& name) const {
    static const Pattern usual(R"((.*/)?(inc|includes?|headers?|lib|src|source|common|utils?))");
    const fs::path folder = fs::path(file.path).parent_path();
    const bool is_above = (folder_.string() + "/").starts_with(folder.string() + "/");
    if (!is_header(name) && std::ranges::count(exercise_.files(), name.string()) == 0) {
      return std::ranges::any_of(answer_.others, [&](const OtherFile& header) {
        return fs::path(header.path).parent_path() == folder &&
               fs::path(header.name).stem() == name.stem();
      });
    }
    const Exercise* const owner = exercise_of_folder(file.path, assignment_.course);
    const bool is_upload_of_its_own = folder.empty() || archive_stem(folder.string());
    return (owner == nullptr || owner->id == exercise_.id) &&
           !is_in_course(file.path, "exercises", exercise_) &&
           (is_above || is_upload_of_its_own || usual.matches(folder.string()) ||
            is_named_with_folder(file) || folder.filename() == folder_.filename() ||
            (name.has_parent_path() && file.path.ends_with("/" + name.string())));
  }

  // Of several versions of a file, the best goes with the main file, which is the latest of its
  // own.
  std::tuple<std::uint64_t, bool, int, bool> rank(const DeliveredFile& file,
                                                  const fs::path& name) const {
    const int copy = copy_number(file.path, name.filename()).value_or(0);
    return {file.upload, copy == copy_number(main_.path, exercise_.file_name).value_or(0), copy,
            fs::path(file.path).filename() == name.filename()};
  }

  void note_changed_given_files() {
    for (const std::string& name : exercise_.given_files()) {
      const DeliveredFile* const file = find(name, *attempts_.back());
      const std::optional<std::string> given = try_read_file(exercise_.folder() / name);
      if (file != nullptr && given && !has_same_tokens(file->source, *given)) {
        answer_.notes.push_back(
            fmt::format("{} differs from the exercise's own {}, which was used instead. This "
                        "exercise takes {}.",
                        file->path, name, describe_shape(exercise_)));
      }
    }
  }

  const DeliveredFile& main_;
  std::span<const Attempt* const> attempts_;
  const Exercise& exercise_;
  const Assignment& assignment_;
  fs::path folder_;
  SubmittedAnswer answer_;
  std::size_t main_attempt_ = 0;
  std::size_t earliest_used_ = 0;
};

}  // namespace

SubmittedAnswer assemble_answer(const DeliveredFile& main_file,
                                std::span<const Attempt* const> attempts, const Exercise& exercise,
                                const Assignment& assignment) {
  return Assembler(main_file, attempts, exercise, assignment).assemble();
}

}  // namespace forkjoin
