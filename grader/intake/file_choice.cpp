// The files whose names fit an exercise are sorted by two groups of criteria. Firm ones decide
// alone: the file is more than the stub, lies outside a copy of the course, or has a later upload
// or copy number. Weak ones only order the rest: the exact name, and a shallow path. The best file
// is chosen. A rival with other tokens that it beats only weakly is graded too, so that the
// gradebook can hold the student if the choice changes the mark.
#include "intake/file_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "assignment/unicode.hpp"
#include "intake/answer_assembly.hpp"
#include "intake/names.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

struct RankedFile {
  const DeliveredFile* file = nullptr;
  SubmittedAnswer answer;  // With that main file.
  NameFit fit;
  bool is_begun = false;
  bool is_in_course = false;
  bool is_other_shape = false;

  // The grounds on which a file beats another beyond doubt.
  auto firm_rank() const {
    return std::tuple(!is_begun, is_in_course, is_other_shape, fit.is_renamed ? 0 : ~file->upload,
                      fit.is_renamed ? 0 : -fit.copy);
  }
  auto weak_rank() const { return std::tuple(fit.is_renamed, std::ranges::count(file->path, '/')); }
  auto rank() const {
    return std::tuple(!is_begun, is_in_course, fit.is_renamed, firm_rank(), weak_rank(),
                      ~file->upload, file->source.empty(), file->path.size(), file->path);
  }
};

bool has_part(const SubmittedAnswer& answer, const std::string& path) {
  return std::ranges::count(answer.others, path, &OtherFile::path) > 0;
}

// The best first.
std::vector<RankedFile> rank_files(std::span<const Attempt* const> attempts,
                                   std::size_t main_attempt, const Exercise& exercise,
                                   const Assignment& assignment) {
  std::vector<RankedFile> files;
  for (const DeliveredFile& file : attempts[main_attempt]->files) {
    const NameFit fit = fit_name(file.path, assignment);
    if (fit.exercise != nullptr && fit.exercise->id == exercise.id) {
      const SubmittedAnswer answer = assemble_answer(file, attempts, exercise, assignment);
      files.push_back({&file, answer, fit, is_begun(answer, exercise),
                       is_in_course(file.path, "exercises", exercise),
                       is_other_shape(file.path, exercise)});
    }
  }
  std::ranges::sort(files, {}, &RankedFile::rank);
  // A part of a better answer, such as amdahl_math.cpp, is not a rival to it.
  std::vector<RankedFile> mains;
  for (RankedFile& file : files) {
    if (std::ranges::none_of(
            mains, [&](const RankedFile& one) { return has_part(one.answer, file.file->path); })) {
      std::erase_if(mains,
                    [&](const RankedFile& one) { return has_part(file.answer, one.file->path); });
      mains.push_back(std::move(file));
    }
  }
  return mains;
}

SubmittedAnswer as_choice(SubmittedAnswer answer, Choice choice) {
  answer.choice = choice;
  return answer;
}

}  // namespace

bool has_same_tokens(const SubmittedAnswer& first, const SubmittedAnswer& second) {
  return has_same_tokens(first.source, second.source) &&
         std::ranges::equal(
             first.others, second.others, [](const OtherFile& one, const OtherFile& other) {
               return one.name == other.name && has_same_tokens(one.source, other.source);
             });
}

bool is_begun(std::string_view main_file, const Exercise& exercise) {
  return !has_same_tokens(main_file, "", Literals::drop) &&
         !has_same_tokens(main_file, read_file(exercise.pristine_stub()), Literals::drop);
}

bool is_begun(const SubmittedAnswer& answer, const Exercise& exercise) {
  return is_begun(answer.source, exercise) ||
         std::ranges::any_of(answer.others, [&](const OtherFile& file) {
           const auto stub = try_read_file(exercise.pristine_stub().parent_path() / file.name);
           return !has_same_tokens(file.source, stub.value_or(""), Literals::drop);
         });
}

std::optional<SubmittedAnswer> answer_in(const Attempt& attempt, const Exercise& exercise,
                                         const Assignment& assignment) {
  const std::vector<RankedFile> files = rank_files(std::array{&attempt}, 0, exercise, assignment);
  return files.empty() ? std::nullopt : std::optional(files[0].answer);
}

std::vector<SubmittedAnswer> answers_by_rule(std::span<const Attempt* const> attempts,
                                             std::size_t main_attempt, const Exercise& exercise,
                                             const Assignment& assignment) {
  constexpr std::size_t most_rivals = 4;
  const std::vector<RankedFile> files = rank_files(attempts, main_attempt, exercise, assignment);
  if (files.empty()) {
    return {};
  }
  const RankedFile& best = files[0];
  std::vector<SubmittedAnswer> answers = {best.answer};
  Strings others;
  for (const RankedFile& other : files) {
    if (!other.is_begun || std::ranges::any_of(answers, [&](const SubmittedAnswer& answer) {
          return has_same_tokens(answer, other.answer);
        })) {
      continue;
    }
    others.push_back(other.file->path);
    const bool is_level = other.firm_rank() == best.firm_rank();
    // A copy number tells only within one folder.
    const bool is_elsewhere =
        other.is_in_course == best.is_in_course && other.file->upload == best.file->upload &&
        fs::path(other.file->path).parent_path() != fs::path(best.file->path).parent_path();
    // main-1.c may be a later version of main.c, or the test driver of another exercise.
    const bool is_namesake = best.fit.is_generic && other.is_in_course == best.is_in_course;
    if (is_level || is_elsewhere || is_namesake || other.fit.is_renamed != best.fit.is_renamed) {
      const bool is_tied = is_level && other.weak_rank() == best.weak_rank();
      answers.push_back(as_choice(other.answer, is_tied ? Choice::tied : Choice::second));
    }
  }
  // Beside amdahl_test.cpp, the answer may be solution.cpp.
  for (const DeliveredFile& file : attempts[main_attempt]->files) {
    if (best.fit.is_renamed && answers.size() <= most_rivals &&
        fit_name(file.path, assignment).exercise == nullptr && !has_part(best.answer, file.path) &&
        is_begun(file.source, exercise)) {
      answers.push_back(
          as_choice(assemble_answer(file, attempts, exercise, assignment), Choice::second));
    }
  }
  if (!others.empty()) {
    answers[0].notes.push_back(fmt::format("Several files differ: {} was graded, and not {}.",
                                           best.file->path, join(others, ", ")));
  }
  return answers;
}

std::vector<const DeliveredFile*> files_at(const Attempt& attempt, const std::string& path) {
  std::vector<const DeliveredFile*> found;
  for (const auto* list : {&attempt.files, &attempt.companions}) {
    for (const DeliveredFile& file : *list) {
      if (fold_case(file.path) == fold_case(path)) {
        return {&file};
      }
      if (fold_case(file.path).ends_with(fold_case("/" + path))) {
        found.push_back(&file);
      }
    }
  }
  return found;
}

}  // namespace forkjoin
