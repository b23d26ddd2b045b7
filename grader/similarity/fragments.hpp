// Removes from an answer the code that is no evidence, such as the stub's.
#pragma once

#include <unordered_set>

#include "similarity/normalise.hpp"

namespace forkjoin::similarity {

// The fewest consecutive symbols that count as a match: the k of a k-gram.
constexpr std::size_t shortest_run = 6;

// Beyond this many symbols, an answer is not compared. The longest reference has far fewer.
constexpr std::size_t most_symbols = 20'000;

using Fragments = std::vector<Fragment>;
using KGrams = std::unordered_set<std::uint64_t>;

std::uint64_t hash_of_symbols(const Symbol* first, std::size_t count);

KGrams k_grams_of(const Fragments& fragments);

// The longest parts that hold none of those k-grams. So any match in them is of other code.
Fragments without_k_grams(const Fragments& fragments, const KGrams& excluded);

// Each different fragment once, and none that is too short to match. Long ones are cut in pieces.
Fragments distinct_fragments(const Fragments& fragments);

// A hash of each, sorted: the same for any order of the same fragments.
std::vector<std::uint64_t> sorted_hashes(const Fragments& fragments);

std::size_t symbols_in(const Fragments& fragments);

}  // namespace forkjoin::similarity
