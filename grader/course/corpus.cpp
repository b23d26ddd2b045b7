#include "course/corpus.hpp"

#include <fmt/format.h>

#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

std::vector<Verdict> parse_verdicts(std::string_view text, const fs::path& file) {
  std::vector<Verdict> verdicts;
  for (const std::string& part : split(text, '|')) {
    const auto verdict = verdict_named(trim(part));
    if (!verdict || exit_code(*verdict) != 1) {
      throw UsageError(fmt::format("{}: a mistake cannot expect '{}'; {}", display_path(file),
                                   trim(part),
                                   verdict ? "name a fault, such as wrong-answer"
                                           : suggestion(trim(part), verdict_names())));
    }
    verdicts.push_back(*verdict);
  }
  return verdicts;
}

void read_expectation(KnownAnswer& mistake) {
  const Strings lines = split(decode_text(read_file(mistake.file)) + "\n", '\n');
  if (!lines[0].starts_with("// expect:")) {
    throw UsageError(fmt::format("{}:1: start a mistake with a line such as `// expect: race`",
                                 display_path(mistake.file)));
  }
  mistake.expected = parse_verdicts(after(lines[0], ":"), mistake.file);
  mistake.expected_on_gpu = lines[1].starts_with("// expect on a GPU:")
                                ? parse_verdicts(after(lines[1], ":"), mistake.file)
                                : mistake.expected;
}

}  // namespace

std::vector<KnownAnswer> known_answers(const Exercise& exercise) {
  std::vector<KnownAnswer> answers;
  const auto add = [&](Role role, const std::string& name, const fs::path& file, Verdict verdict) {
    answers.push_back({role, name, file, {verdict}, {verdict}});
  };
  add(Role::stub, "stub", exercise.stub(), exercise.manifest.stub);
  add(Role::reference, "reference", exercise.reference(), Verdict::passed);
  for (const auto& [role, folder] :
       {std::pair(Role::mistake, "mistakes"), {Role::alternative, "alternatives"}}) {
    for (const fs::path& entry : entries_of(exercise.solution_folder() / folder)) {
      // An answer of several files has a folder.
      const fs::path file = fs::is_directory(entry) ? entry / exercise.file_name : entry;
      if (file.extension() != exercise.stub().extension() && !language_of(file)) {
        continue;
      }
      if (!fs::exists(file)) {
        throw UsageError(display_path(file) + " is missing; a folder here holds a whole answer");
      }
      add(role, folder / entry.filename(), file, Verdict::passed);
      if (role == Role::mistake) {
        read_expectation(answers.back());
      }
    }
  }
  return answers;
}

}  // namespace forkjoin
