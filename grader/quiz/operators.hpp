// The mutation operators, in groups. Each function adds the changes that it finds in one file.
#pragma once

#include "quiz/mutation.hpp"

namespace forkjoin {

struct MutationSearch {
  const TokenList& code;
  const std::vector<PragmaTokens>& pragmas;
  bool is_cuda = false;
  bool has_threads = false;
  bool is_serial = false;
  std::vector<Mutation> found;

  void add(const MutationOperator& kind, std::string change, std::vector<SourceEdit> edits) {
    found.push_back({.kind = kind, .change = std::move(change), .edits = std::move(edits)});
  }

  // The calls of functions with any of these names.
  std::vector<CallTokens> calls_of(std::string_view names) const;

  // The indices of the tokens that are any of these words.
  std::vector<std::size_t> places_of(std::string_view words) const;
};

// The same operator, where the code around the change gives an argument that it may be harmless.
MutationOperator harmless_if_passing(MutationOperator kind, std::string_view why, Check evidence);

void find_removed_calls(MutationSearch& search);
void find_replaced_names(MutationSearch& search);
void find_thread_mutations(MutationSearch& search);
void find_atomic_mutations(MutationSearch& search);
void find_openmp_mutations(MutationSearch& search);
void find_mpi_mutations(MutationSearch& search);
void find_kernel_mutations(MutationSearch& search);
void find_layout_mutations(MutationSearch& search);
void find_loop_mutations(MutationSearch& search);
void find_expression_mutations(MutationSearch& search);
void find_statement_mutations(MutationSearch& search);

}  // namespace forkjoin
