// Decides how alike two variants are, from how much of each SIM finds in the other.
#pragma once

#include <optional>

#include "similarity/sim.hpp"
#include "similarity/variants.hpp"

namespace forkjoin::similarity {

// With fewer distinctive symbols, independent answers are often alike.
constexpr std::size_t enough_symbols = 70;

struct Likeness {
  double score = 0;
  std::size_t symbols = 0;  // How many distinctive ones match.
  bool is_weak = false;
  double closeness = 0;  // All the measures together. It chooses among the possible originals.
};

class LikenessTable {
 public:
  // Throws SimFailure.
  LikenessTable(const Machine& machine, const std::vector<Variant>& variants,
                const std::vector<Document>& documents);

  // Nothing if they are not alike enough to be listed. `first` is a variant of some student.
  std::optional<Likeness> between(std::size_t first, std::size_t second) const;

 private:
  bool is_part_of(std::size_t part, std::size_t whole) const;

  const std::vector<Variant>& variants_;
  std::vector<bool> is_published_;
  // Whether it is long enough for another answer that contains it to be listed.
  std::vector<bool> may_be_extended_;
  std::vector<std::size_t> sizes_;  // Of the distinctive code.
  // For each variant, the share of its code that is in each of the others.
  std::vector<std::map<std::size_t, double>> distinctive_shares_;
  std::optional<std::size_t> reference_;
  std::map<std::size_t, double> reference_shares_;  // Of all that it adds to the stub.
};

}  // namespace forkjoin::similarity
