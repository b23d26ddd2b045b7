#include "similarity/fragments.hpp"

#include <algorithm>

namespace forkjoin::similarity {
std::uint64_t hash_of_symbols(const Symbol* first, std::size_t count) {
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < count; ++i) {
    hash = extend_hash(hash, first[i].value);
  }
  return hash;
}

KGrams k_grams_of(const Fragments& fragments) {
  KGrams grams;
  for (const Fragment& fragment : fragments) {
    for (std::size_t i = 0; i + shortest_run <= fragment.size(); ++i) {
      grams.insert(hash_of_symbols(&fragment[i], shortest_run));
    }
  }
  return grams;
}

Fragments without_k_grams(const Fragments& fragments, const KGrams& excluded) {
  Fragments parts;
  for (const Fragment& fragment : fragments) {
    std::size_t first = 0;  // Of the k-grams since the last excluded one.
    for (std::size_t i = 0; i + shortest_run <= fragment.size() + 1; ++i) {
      const bool is_past_end = i + shortest_run > fragment.size();
      if (is_past_end || excluded.contains(hash_of_symbols(&fragment[i], shortest_run))) {
        if (i > first) {
          parts.emplace_back(fragment.data() + first, fragment.data() + i - 1 + shortest_run);
        }
        first = i + 1;
      }
    }
  }
  return parts;
}

Fragments distinct_fragments(const Fragments& fragments) {
  // SIM takes quadratic time on repetitive input, such as a table of zeros.
  constexpr std::size_t longest = 120;
  Fragments distinct;
  std::unordered_set<std::uint64_t> seen;
  for (const Fragment& fragment : fragments) {
    for (std::size_t first = 0; first + shortest_run <= fragment.size(); first += longest) {
      const std::size_t count = std::min(longest, fragment.size() - first);
      if (seen.insert(hash_of_symbols(&fragment[first], count)).second) {
        distinct.emplace_back(fragment.data() + first, fragment.data() + first + count);
      }
    }
  }
  return distinct;
}

std::vector<std::uint64_t> sorted_hashes(const Fragments& fragments) {
  std::vector<std::uint64_t> hashes;
  for (const Fragment& fragment : fragments) {
    hashes.push_back(hash_of_symbols(fragment.data(), fragment.size()));
  }
  std::ranges::sort(hashes);
  return hashes;
}

std::size_t symbols_in(const Fragments& fragments) {
  std::size_t count = 0;
  for (const Fragment& fragment : fragments) {
    count += fragment.size();
  }
  return count;
}

}  // namespace forkjoin::similarity
