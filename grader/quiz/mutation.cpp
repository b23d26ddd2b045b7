#include "quiz/mutation.hpp"

#include <algorithm>

#include "quiz/operators.hpp"
#include "support/digest.hpp"

namespace forkjoin {
namespace {

// An edit that removes line breaks puts them back after its text.
std::string apply_source_edits(std::string_view source, const std::vector<SourceEdit>& edits) {
  std::string text;
  std::size_t copied = 0;
  for (const SourceEdit& edit : edits) {
    const std::string_view old = source.substr(edit.begin, edit.end - edit.begin);
    text += source.substr(copied, edit.begin - copied);
    text += edit.text;
    const bool continues_directive = contains(old, "\\\n") && !old.starts_with('#');
    for (auto breaks = std::ranges::count(old, '\n'); breaks > 0; --breaks) {
      text += continues_directive ? "\\\n" : "\n";
    }
    copied = edit.end;
  }
  return text.append(source.substr(copied));
}

// The tests never run an answer's own `main`, and no check looks at what a message says.
std::vector<TokenRange> untested_ranges(const TokenList& code, const Exercise& exercise) {
  std::vector<TokenRange> ranges;
  for (std::size_t i = 0; i < code.size(); ++i) {
    const std::size_t after_call = code.partner(i + 1) + 1;
    if (code.has_sequence(i, "main (") && code.is(after_call, "{") && !exercise.manifest.program) {
      ranges.push_back(code.inside(after_call));
    } else if (code.is(i, "assert static_assert") && code.is(i + 1, "(")) {
      ranges.push_back(code.inside(i + 1));
    }
  }
  return ranges;
}

// The edits must be in order.
bool are_usable_edits(const std::vector<SourceEdit>& edits, const ActiveCode& file,
                      const std::vector<TokenRange>& untested) {
  std::size_t previous_end = 0;
  for (const SourceEdit& edit : edits) {
    const auto directive = file.other_directives.lower_bound(edit.begin);
    const bool is_untested = std::ranges::any_of(untested, [&](TokenRange range) {
      return edit.begin >= file.code.offset(range.begin) &&
             edit.begin < file.code.offset(range.end);
    });
    if (edit.end == 0 || edit.begin < previous_end || contains(edit.text, "\n") || is_untested ||
        (directive != file.other_directives.end() && *directive < edit.end)) {
      return false;
    }
    previous_end = edit.end;
  }
  return !edits.empty();
}

std::vector<Mutation> mutations_in_file(const Exercise& exercise, const std::string& source,
                                        const std::set<std::size_t>& active) {
  const ActiveCode file = read_active_code(source, active);
  if (file.code.size() > most_mutated_tokens) {
    return {};
  }
  const bool is_cuda = exercise.language() == Language::cuda;
  const Strings threaded = {"threads", "openmp", "hybrid"};
  MutationSearch search{.code = file.code,
                        .pragmas = file.pragmas,
                        .is_cuda = is_cuda,
                        .has_threads = std::ranges::count(threaded, exercise.manifest.model) > 0,
                        .is_serial = exercise.manifest.model == "serial"};
  for (const auto find :
       {find_removed_calls, find_replaced_names, find_thread_mutations, find_atomic_mutations,
        find_openmp_mutations, find_mpi_mutations, find_kernel_mutations, find_layout_mutations,
        find_loop_mutations, find_expression_mutations, find_statement_mutations}) {
    find(search);
  }
  const std::vector<TokenRange> untested = untested_ranges(file.code, exercise);
  std::vector<Mutation> usable;
  // Of operators that make the same change, the first is the more specific.
  std::set<std::string> seen = {digest(source)};
  for (Mutation& mutation : search.found) {
    std::ranges::stable_sort(mutation.edits, {}, &SourceEdit::begin);
    if (!are_usable_edits(mutation.edits, file, untested)) {
      continue;
    }
    const std::string changed = apply_source_edits(source, mutation.edits);
    if (seen.insert(digest(changed)).second) {
      const auto difference = std::ranges::mismatch(source, changed).in1;
      mutation.line = 1 + static_cast<int>(std::count(source.begin(), difference, '\n'));
      usable.push_back(std::move(mutation));
    }
  }
  return usable;
}

}  // namespace

std::string_view MutationOperator::explanation(Effect effect) const {
  if (effect == Effect::wrong) {
    return if_wrong;
  }
  return effect == Effect::costly ? if_costly : if_harmless;
}

MutationOperator harmless_if_passing(MutationOperator kind, std::string_view why, Check evidence) {
  kind.likely = Effect::harmless;
  kind.if_harmless = why;
  kind.evidence = evidence;
  return kind;
}

std::vector<std::size_t> MutationSearch::places_of(std::string_view words) const {
  std::vector<std::size_t> places;
  for (std::size_t i = code.find(code.all(), words); i < code.size();
       i = code.find({i + 1, code.size()}, words)) {
    places.push_back(i);
  }
  return places;
}

std::vector<CallTokens> MutationSearch::calls_of(std::string_view names) const {
  std::vector<CallTokens> calls;
  for (const std::size_t name : places_of(names)) {
    if (std::optional<CallTokens> call = code.call_at(name)) {
      calls.push_back(std::move(*call));
    }
  }
  return calls;
}

std::vector<Mutation> find_mutations(const Exercise& exercise, const Answer& answer,
                                     const ActiveBranches& active) {
  std::vector<Mutation> all;
  for (std::size_t file = 0; file < answer.files.size(); ++file) {
    for (Mutation& mutation :
         mutations_in_file(exercise, answer.files[file].text, active.at(file))) {
      mutation.file = file;
      all.push_back(std::move(mutation));
    }
  }
  return all;
}

Answer make_mutant(Answer answer, const Mutation& mutation) {
  std::string& text = answer.files.at(mutation.file).text;
  text = apply_source_edits(text, mutation.edits);
  return answer;
}

std::vector<ChangedLine> changed_lines(const Answer& answer, const Mutation& mutation) {
  const std::string& source = answer.files.at(mutation.file).text;
  const Strings old_lines = split(source + "\n", '\n');
  const Strings new_lines = split(apply_source_edits(source, mutation.edits) + "\n", '\n');
  std::vector<ChangedLine> changed;
  for (std::size_t i = 0; i < std::min(old_lines.size(), new_lines.size()); ++i) {
    if (old_lines[i] != new_lines[i]) {
      changed.push_back(
          {static_cast<int>(i) + 1, old_lines[i], trim(new_lines[i]).empty() ? "" : new_lines[i]});
    }
  }
  return changed;
}

}  // namespace forkjoin
