// Code that uses locks and queues has mostly short statements, each of which is also in the lesson.
// Then no single statement is evidence, but it is still unusual that two answers have nearly the
// same multiset of them.
#include "similarity/overlap.hpp"

#include <algorithm>
#include <iterator>

namespace forkjoin::similarity {
namespace {

using HashesAndLengths = decltype(StatementBag::statements);

HashesAndLengths hashes_and_lengths(const Fragments& statements) {
  HashesAndLengths entries;
  for (const Fragment& statement : statements) {
    entries.emplace_back(hash_of_symbols(statement.data(), statement.size()), statement.size());
  }
  std::ranges::sort(entries);
  return entries;
}

std::size_t total_length(const HashesAndLengths& entries) {
  std::size_t total = 0;
  for (const auto& [hash, length] : entries) {
    total += length;
  }
  return total;
}

}  // namespace

StatementBag added_statements(const Fragments& answer, const Fragments& stub) {
  StatementBag bag;
  std::ranges::set_difference(hashes_and_lengths(answer), hashes_and_lengths(stub),
                              std::back_inserter(bag.statements));
  bag.symbols = total_length(bag.statements);
  return bag;
}

std::optional<double> near_duplicate_share(const StatementBag& first, const StatementBag& second) {
  constexpr double least_share_of_smaller = 0.9;
  constexpr double least_share_of_larger = 0.6;
  const auto [smaller, larger] = std::minmax(first.symbols, second.symbols);
  const double needed = std::max({least_share_of_smaller * smaller, least_share_of_larger * larger,
                                  static_cast<double>(fewest_symbols_added)});
  if (static_cast<double>(smaller) < needed) {
    return std::nullopt;
  }
  HashesAndLengths both;
  std::set_intersection(first.statements.begin(), first.statements.end(), second.statements.begin(),
                        second.statements.end(), std::back_inserter(both));
  const auto shared = static_cast<double>(total_length(both));
  return shared >= needed ? std::optional(shared / smaller) : std::nullopt;
}

}  // namespace forkjoin::similarity
