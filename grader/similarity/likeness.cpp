// The score is containment: the share of one answer's distinctive code that the other has, in the
// direction in which that share is greater. Added code therefore does not lower it. The less code
// there is, the higher the score must be, because short answers are alike by chance. Two rules do
// not depend on distinctive code, and give weak evidence where there is little of it. An answer is
// listed if it has every statement of another, or nearly all that the reference adds to the stub.
#include "similarity/likeness.hpp"

#include <algorithm>

namespace forkjoin::similarity {
namespace {

constexpr std::size_t fewest_symbols = 30;
constexpr std::size_t fewest_symbols_extended = 16;
constexpr double nearly_all = 0.95;

// These were chosen on the answers in grader/benchmarks/similarity/tuning.
double threshold_for(std::size_t symbols) {
  if (symbols < enough_symbols) {
    return nearly_all;
  }
  return std::max(0.6, 0.9 - (0.002 * static_cast<double>(symbols - enough_symbols)));
}

double share_in(const std::map<std::size_t, double>& shares, std::size_t variant) {
  const auto found = shares.find(variant);
  return found == shares.end() ? 0 : found->second;
}

}  // namespace

LikenessTable::LikenessTable(const Machine& machine, const std::vector<Variant>& variants,
                             const std::vector<Document>& documents)
    : variants_(variants), distinctive_shares_(variants.size()) {
  Sim sim(machine);
  Sim::Numbers of_students;
  Sim::Numbers of_others;
  for (const Variant& variant : variants) {
    const std::size_t number = sim.add_text(variant.whole);
    sim.add_query(variant.distinctive);
    sizes_.push_back(symbols_in(variant.distinctive));
    (variant.students.empty() ? of_others : of_students).push_back(number);
    const auto is_from = [&](std::string_view source) {
      return std::ranges::any_of(variant.others, [&](std::size_t other) {
        return documents[other].origin == Origin::published &&
               documents[other].source.starts_with(source);
      });
    };
    reference_ = is_from("reference") ? number : reference_;
    // A mistake or a step is often a right answer with something left out.
    may_be_extended_.push_back(
        symbols_in(variant.written) >= fewest_symbols_extended &&
        (reference_ == number || !(is_from("mistakes/") || is_from("steps/"))));
  }
  std::map<Sim::Pair, double> shares = sim.containment(of_students, of_students);
  shares.merge(sim.containment(of_students, of_others));
  shares.merge(sim.containment(of_others, of_students));
  for (const auto& [pair, share] : shares) {
    distinctive_shares_.at(pair.first)[pair.second] = share;
  }
  if (reference_ && symbols_in(variants[*reference_].written) >= fewest_symbols) {
    const std::size_t query = sim.add_query(variants[*reference_].written);
    for (const auto& [pair, share] : sim.containment({query}, of_students)) {
      reference_shares_[pair.second] = share;
    }
  }
}

std::optional<Likeness> LikenessTable::between(std::size_t first, std::size_t second) const {
  const bool is_same = first == second;
  if (is_same || (variants_[first].has_new_statement &&
                  variants_[first].statements == variants_[second].statements)) {
    return Likeness{1, sizes_[first], sizes_[first] < enough_symbols, is_same ? 4.0 : 3.0};
  }
  const double forward = share_in(distinctive_shares_[first], second);
  const double backward = share_in(distinctive_shares_[second], first);
  std::optional<Likeness> best;
  const auto consider = [&](double share, std::size_t size, double other_share) {
    // A few lines are in many longer answers, so a short answer must be most of the other too.
    const bool is_weak = size < enough_symbols;
    const bool counts =
        size >= fewest_symbols && share >= threshold_for(size) && (!is_weak || other_share >= 0.5);
    if (counts && (!best || std::pair(!is_weak, share) > std::pair(!best->is_weak, best->score))) {
      best = {share, static_cast<std::size_t>(share * size), is_weak, forward + backward};
    }
  };
  consider(forward, sizes_[first], backward);
  consider(backward, sizes_[second], forward);
  const double of_reference = second == reference_ ? share_in(reference_shares_, first) : 0;
  if (!best && of_reference >= nearly_all) {
    best = {of_reference, static_cast<std::size_t>(backward * sizes_[second]), true,
            forward + of_reference};
  }
  if (!best && (is_part_of(first, second) || is_part_of(second, first))) {
    best = {1, std::min(sizes_[first], sizes_[second]), true, 1};
  }
  return best;
}

bool LikenessTable::is_part_of(std::size_t part, std::size_t whole) const {
  return may_be_extended_[part] &&
         std::ranges::includes(variants_[whole].statements, variants_[part].statements);
}

}  // namespace forkjoin::similarity
