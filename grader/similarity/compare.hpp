// Finds the answers to one exercise that are similar enough for a person to look at.
#pragma once

#include "similarity/document.hpp"
#include "similarity/normalise.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin::similarity {

struct MarkedDocument {
  std::size_t document = 0;       // Its number.
  std::vector<Passage> passages;  // Those that the other document has too. They may overlap.
};

struct Match {
  // A document of each student. There are more than two only where some differ in names alone.
  std::vector<std::size_t> students;
  MarkedDocument left;      // One of those.
  MarkedDocument right;     // Another student's, or a published or earlier answer.
  double score = 0;         // From 0 to 1.
  std::size_t symbols = 0;  // How many match, of the code that counts.
  bool is_weak = false;     // Too little code counts for the score to be good evidence.
  bool is_marked = false;   // Only the first matches have their passages.
};

struct Comparison {
  std::vector<Match> matches;    // In the order of ranks_before().
  bool is_too_short = false;     // The usual answer has too little code that counts.
  std::vector<std::size_t> cut;  // Documents that are so long that only a part was compared.
};

// Weak evidence comes last. Within each sort, by score and then by the length of what matches.
bool ranks_before(const Match& first, const Match& second);

// Throws SimFailure.
Comparison compare_documents(const Machine& machine, const std::vector<Document>& documents,
                             const BaseCode& base);

}  // namespace forkjoin::similarity
