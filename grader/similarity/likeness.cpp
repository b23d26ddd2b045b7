// The score is containment: the share of one answer's distinctive code that the other has, in the
// direction in which that share is greater. Added code therefore does not lower it. The less code
// there is, the higher the score must be, because short answers are alike by chance. Three rules do
// not depend on distinctive code, and give weak evidence. An answer is listed if it has nearly the
// same statements as another, or every statement of another, or nearly all that the reference adds
// to the stub.
#include "similarity/likeness.hpp"

#include <algorithm>

namespace forkjoin::similarity {
namespace {

constexpr std::size_t fewest_symbols = 30;
constexpr std::size_t fewest_symbols_extended = 16;
constexpr std::size_t fewest_symbols_of_reference_extended = 10;
// Independent answers of this length differ at least in the order or the spelling of a statement.
constexpr std::size_t enough_identical_symbols = 100;
constexpr double nearly_all = 0.95;

// These were chosen on the answers in grader/benchmarks/independent_answers.
double threshold_for(std::size_t symbols) {
  if (symbols < enough_symbols) {
    return nearly_all;
  }
  return std::max(0.6, 0.85 - (0.002 * static_cast<double>(symbols - enough_symbols)));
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
    is_published_.push_back(is_from(""));
    // A mistake or a step is often a right answer with something left out, and so is an attempt
    // that a student gave up.
    const bool is_complete =
        is_from("alternatives/") ||
        (!is_published_.back() && variant.added.symbols >= fewest_symbols_added);
    may_be_extended_.push_back(reference_ == number
                                   ? variant.added.symbols >= fewest_symbols_of_reference_extended
                                   : is_complete &&
                                         symbols_in(variant.written) >= fewest_symbols_extended);
  }
  std::map<Sim::Pair, double> shares = sim.containment(of_students, of_students);
  shares.merge(sim.containment(of_students, of_others));
  shares.merge(sim.containment(of_others, of_students));
  for (const auto& [pair, share] : shares) {
    distinctive_shares_.at(pair.first)[pair.second] = share;
  }
  // If most of the reference's statements are too short for SIM, the rest says little about it.
  if (reference_ && symbols_in(variants[*reference_].written) >=
                        std::max(fewest_symbols, variants[*reference_].added.symbols / 2)) {
    const std::size_t query = sim.add_query(variants[*reference_].written);
    for (const auto& [pair, share] : sim.containment({query}, of_students)) {
      reference_shares_[pair.second] = share;
    }
  }
}

std::optional<Likeness> LikenessTable::between(std::size_t first, std::size_t second) const {
  const StatementBag& added = variants_[first].added;
  // Students who have only begun often have the same line or two.
  constexpr std::size_t symbols_of_a_beginning = 20;
  if (added.symbols < symbols_of_a_beginning && !is_published_[second]) {
    return std::nullopt;
  }
  const std::size_t own_size = sizes_[first];
  if (first == second) {
    const bool is_long = own_size >= fewest_symbols && added.symbols >= enough_identical_symbols;
    return Likeness{1, own_size, own_size < enough_symbols && !is_long, 6};
  }
  if (added.symbols > 0 && variants_[first].statements == variants_[second].statements) {
    return Likeness{1, own_size, own_size < enough_symbols, 5};
  }
  const double forward = share_in(distinctive_shares_[first], second);
  const double backward = share_in(distinctive_shares_[second], first);
  std::optional<Likeness> best;
  const auto consider = [&](double share, std::size_t size, double other_share) {
    // A few lines are in many longer answers, so a short answer must be most of the other too.
    const bool is_weak = size < enough_symbols;
    const bool counts =
        size >= fewest_symbols && share >= threshold_for(size) && (!is_weak || other_share >= 0.65);
    if (counts && (!best || std::pair(!is_weak, share) > std::pair(!best->is_weak, best->score))) {
      best = {share, static_cast<std::size_t>(share * size), is_weak};
    }
  };
  consider(forward, sizes_[first], backward);
  consider(backward, sizes_[second], forward);
  const double of_reference = second == reference_ ? share_in(reference_shares_, first) : 0;
  if (!best && of_reference >= nearly_all) {
    best = {of_reference, static_cast<std::size_t>(backward * sizes_[second]), true};
  }
  const std::optional<double> share = near_duplicate_share(added, variants_[second].added);
  if (!best && share) {
    best = {*share, std::min(own_size, sizes_[second]), true};
  }
  if (!best && (is_part_of(first, second) || is_part_of(second, first))) {
    best = {1, std::min(own_size, sizes_[second]), true};
  }
  if (best) {
    best->closeness = 1 + forward + backward + share.value_or(0);
  }
  return best;
}

bool LikenessTable::is_part_of(std::size_t part, std::size_t whole) const {
  return may_be_extended_[part] &&
         std::ranges::includes(variants_[whole].statements, variants_[part].statements);
}

}  // namespace forkjoin::similarity
