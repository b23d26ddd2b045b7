// Compares two answers by their whole statements, including those that are too short for SIM.
#pragma once

#include <optional>

#include "similarity/fragments.hpp"

namespace forkjoin::similarity {

// Fewer symbols than this are about three statements, which many independent answers share.
constexpr std::size_t fewest_symbols_added = 40;

// A multiset of statements.
struct StatementBag {
  std::vector<std::pair<std::uint64_t, std::size_t>> statements;  // Sorted hashes, with lengths.
  std::size_t symbols = 0;
};

StatementBag added_statements(const Fragments& answer, const Fragments& stub);

// The share of the smaller bag's symbols that are in statements which both have. Nothing unless one
// answer may be the other with a few statements changed, added or removed.
std::optional<double> near_duplicate_share(const StatementBag& first, const StatementBag& second);

}  // namespace forkjoin::similarity
