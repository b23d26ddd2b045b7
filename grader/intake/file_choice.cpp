// The files whose names fit an exercise are sorted by two groups of criteria. Firm ones decide
// alone: the file is more than the stub, lies outside a copy of the course, or has a later upload
// or copy number. Weak ones only order the rest: the exact name, and a shallow path. The best file
// is chosen. A rival with other tokens that it beats only weakly is graded too, so that the
// gradebook can hold the student if the choice changes the mark.
#include "intake/file_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "assignment/unicode.hpp"
#include "intake/names.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

struct RankedFile {
  const DeliveredFile* file = nullptr;
  NameFit fit;
  bool is_begun = false;
  bool is_in_course = false;

  // The grounds on which a file beats another beyond doubt.
  auto firm_rank() const {
    return std::tuple(!is_begun, is_in_course, fit.is_renamed ? 0 : ~file->upload,
                      fit.is_renamed ? 0 : -fit.copy);
  }
  auto weak_rank() const { return std::tuple(fit.is_renamed, std::ranges::count(file->path, '/')); }
  auto rank() const {
    return std::tuple(!is_begun, is_in_course, fit.is_renamed, firm_rank(), weak_rank(),
                      ~file->upload, file->source.empty(), file->path.size(), file->path);
  }
};

// The best first.
std::vector<RankedFile> rank_files(const Attempt& attempt, const Exercise& exercise,
                                   const Assignment& assignment) {
  std::vector<RankedFile> files;
  for (const DeliveredFile& file : attempt.files) {
    const NameFit fit = fit_name(file.path, assignment.course);
    if (fit.exercise != nullptr && fit.exercise->id == exercise.id) {
      files.push_back({&file, fit, is_begun(file.source, exercise),
                       is_in_course(file.path, "exercises", exercise)});
    }
  }
  std::ranges::sort(files, {}, &RankedFile::rank);
  return files;
}

SubmittedAnswer answer_from(const DeliveredFile& file, Choice choice) {
  return {.path = file.path, .source = file.source, .digest = file.digest, .choice = choice};
}

}  // namespace

bool has_same_tokens(std::string_view first, std::string_view second, Literals literals) {
  return first == second || std::ranges::equal(tokenize(decode_text(first), 1, literals),
                                               tokenize(decode_text(second), 1, literals), {},
                                               &Token::text, &Token::text);
}

bool is_begun(std::string_view source, const Exercise& exercise) {
  return !has_same_tokens(source, "", Literals::drop) &&
         !has_same_tokens(source, read_file(exercise.pristine_stub()), Literals::drop);
}

const DeliveredFile* file_for(const Attempt& attempt, const Exercise& exercise,
                              const Assignment& assignment) {
  const std::vector<RankedFile> files = rank_files(attempt, exercise, assignment);
  return files.empty() ? nullptr : files[0].file;
}

std::vector<SubmittedAnswer> answers_by_rule(const Attempt& attempt, const Exercise& exercise,
                                             const Assignment& assignment) {
  constexpr std::size_t most_rivals = 4;
  const std::vector<RankedFile> files = rank_files(attempt, exercise, assignment);
  if (files.empty()) {
    return {};
  }
  const RankedFile& best = files[0];
  std::vector<SubmittedAnswer> answers = {answer_from(*best.file, Choice::chosen)};
  Strings others;
  for (const RankedFile& other : files) {
    if (!other.is_begun || std::ranges::any_of(answers, [&](const SubmittedAnswer& answer) {
          return has_same_tokens(answer.source, other.file->source);
        })) {
      continue;
    }
    others.push_back(other.file->path);
    const bool is_level = other.firm_rank() == best.firm_rank();
    // A copy number tells only within one folder.
    const bool is_elsewhere =
        other.is_in_course == best.is_in_course && other.file->upload == best.file->upload &&
        fs::path(other.file->path).parent_path() != fs::path(best.file->path).parent_path();
    if (is_level || is_elsewhere || other.fit.is_renamed != best.fit.is_renamed) {
      const bool is_tied = is_level && other.weak_rank() == best.weak_rank();
      answers.push_back(answer_from(*other.file, is_tied ? Choice::tied : Choice::second));
    }
  }
  // Beside amdahl_test.cpp, the answer may be solution.cpp.
  for (const DeliveredFile& file : attempt.files) {
    if (best.fit.is_renamed && answers.size() <= most_rivals &&
        fit_name(file.path, assignment.course).exercise == nullptr &&
        is_begun(file.source, exercise)) {
      answers.push_back(answer_from(file, Choice::second));
    }
  }
  if (!others.empty()) {
    answers[0].notes.push_back(fmt::format("Several files differ: {} was graded, and not {}.",
                                           best.file->path, join(others, ", ")));
  }
  return answers;
}

std::vector<SubmittedAnswer> answers_by_path(const Attempt& attempt, const std::string& path) {
  std::vector<SubmittedAnswer> answers;
  for (const DeliveredFile& file : attempt.files) {
    if (fold_case(file.path) == fold_case(path)) {
      return {answer_from(file, Choice::chosen)};
    }
    if (fold_case(file.path).ends_with(fold_case("/" + path))) {
      answers.push_back(answer_from(file, answers.empty() ? Choice::chosen : Choice::tied));
    }
  }
  return answers;
}

}  // namespace forkjoin
