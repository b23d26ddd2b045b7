// Mutations: small changes to an answer, each of which may become a question.
#pragma once

#include <cstdint>

#include "quiz/active_code.hpp"

namespace forkjoin {

// A larger file is not changed, since some operators take quadratic time.
constexpr std::size_t most_mutated_tokens = 20'000;

// What a change does to an answer. `costly` is right, but slower, over a budget or not parallel.
enum class Effect : std::uint8_t { wrong, costly, harmless };

// A kind of change. It has an explanation for each effect that it can account for, and a mutant
// with any other effect is discarded. In particular, passing the checks does not show that a mutant
// is right. So an operator has `if_harmless` only where there is also an argument for that.
struct MutationOperator {
  std::string_view name;
  double weight = 1;  // In the draw.
  Effect likely = Effect::wrong;
  std::string_view lesson;  // CHAPTER#ANCHOR. If it is empty, the exercise's own.
  std::string_view if_wrong;
  std::string_view if_costly;
  std::string_view if_harmless;
  Check evidence = Check::tests;  // It must have run, for the change to be called harmless.

  std::string_view explanation(Effect effect) const;
};

struct Mutation {
  MutationOperator kind;
  std::string change;    // Completes "What happens if ...?".
  std::size_t file = 0;  // Of the answer.
  int line = 0;          // The first that changes.
  std::vector<SourceEdit> edits;

  std::string question() const { return "What happens if " + change + "?"; }
};

// Each file's, by operator.
std::vector<Mutation> find_mutations(const Exercise& exercise, const Answer& answer,
                                     const ActiveBranches& active);

// No line is added or removed, so that a finding's line numbers fit the student's own file.
Answer make_mutant(Answer answer, const Mutation& mutation);

struct ChangedLine {
  int line = 0;
  std::string before;
  std::string after;  // Empty if all of it is removed.
};

std::vector<ChangedLine> changed_lines(const Answer& answer, const Mutation& mutation);

}  // namespace forkjoin
