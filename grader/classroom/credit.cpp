#include "classroom/credit.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "grading/score.hpp"
#include "intake/file_choice.hpp"
#include "support/digest.hpp"

namespace forkjoin {
namespace {

// Adds the key to `credit.missing` if the subset has not run.
Verdict verdict_of_subset(const Result& result, const std::string& key, Credit& credit) {
  const auto subset = std::ranges::find(result.subsets, key, &SubsetResult::key);
  if (subset != result.subsets.end()) {
    return subset->verdict;
  }
  if (std::ranges::count(credit.missing, key) == 0) {
    credit.missing.push_back(key);
  }
  return Verdict::inconclusive;
}

// What an answer with that verdict earns without speed. A failed gate leaves nothing.
double points_for_verdict(Verdict verdict, const Manifest& manifest) {
  if (verdict == Verdict::passed) {
    return points_for_correctness(manifest);
  }
  const Check failed = check_that_finds(verdict);
  if (earns_nothing(verdict) || !manifest.has(failed) || manifest.points.at(failed) == 0) {
    return 0;
  }
  double points = 0;
  for (const auto& [check, share] : manifest.points) {
    points += check < failed ? share : 0;
  }
  return points;
}

// Whether the usual score leaves room for credit.
bool could_gain(const Result& result, const Assigned& assigned) {
  const PartialCredit& offer = assigned.credit;
  if (!offer.is_offered() || exit_code(result.verdict) != 1 || !was_built(result.verdict) ||
      result.verdict == Verdict::rule_broken) {
    return false;
  }
  if (result.verdict == Verdict::race) {
    return offer.race_penalty < 100 && points_for_correctness(assigned.exercise.manifest) > 0;
  }
  double total = 0;
  for (const TestGroup& group : offer.groups) {
    total += group.points;
  }
  Result usual = result;
  compute_verdict_and_score(usual, assigned.exercise.manifest);
  return usual.score < total - 0.005;
}

void add_groups(const Result& result, const PartialCredit& offer, Credit& credit) {
  double earned = 0;
  double most = 0;
  for (const TestGroup& group : offer.groups) {
    const GroupCredit& added = credit.groups.emplace_back(
        GroupCredit{&group, verdict_of_subset(result, subset_key(group), credit)});
    earned += added.verdict == Verdict::passed ? group.points : 0;
    most += added.verdict == Verdict::passed || !added.is_assessed() ? group.points : 0;
  }
  credit.before_penalty = std::max(credit.before_penalty, earned);
  credit.most = std::max(credit.most, most);
}

}  // namespace

std::string subset_key(const TestGroup& group) {
  const std::set<std::string> patterns(group.patterns.begin(), group.patterns.end());
  return digest(join({patterns.begin(), patterns.end()}, "\n"));
}

Credit credit_for(const Result& result, const Job& job) {
  const PartialCredit& offer = job.assigned->credit;
  const Manifest& manifest = job.exercise().manifest;
  if (!could_gain(result, *job.assigned)) {
    const bool loses_groups =
        result.verdict == Verdict::race && offer.race_penalty >= 100 && !offer.groups.empty();
    return {.denied = loses_groups ? "the answer has a race" : ""};
  }
  if (!is_begun(*job.answer, job.exercise())) {
    return {.denied = "the answer is the unchanged stub"};
  }
  if (std::ranges::count(result.subsets, Verdict::rule_broken, &SubsetResult::verdict) > 0) {
    return {.denied = "the answer changes which tests run"};
  }
  Credit credit{.has_race = result.verdict == Verdict::race ||
                            std::ranges::any_of(result.subsets, &SubsetResult::has_race)};
  if (credit.has_race && offer.race_penalty >= 100) {
    return {.denied = "the answer has a race"};
  }
  if (result.verdict == Verdict::race) {
    credit.without_race = verdict_of_subset(result, all_tests_key, credit);
    const bool is_open = is_undecided(credit.without_race);
    credit.before_penalty = is_open ? 0 : points_for_verdict(credit.without_race, manifest);
    credit.most = is_open ? points_for_correctness(manifest) : credit.before_penalty;
  }
  if (credit.without_race != Verdict::passed) {
    add_groups(result, offer, credit);
  }
  const double percent = credit.has_race ? 100 - offer.race_penalty : 100;
  credit.earned = std::round(credit.before_penalty * percent) / 100;
  credit.most = std::round(credit.most * percent) / 100;
  return credit;
}

void score_with_credit(Result& result, const Job& job) {
  compute_verdict_and_score(result, job.exercise().manifest);
  const Credit credit = credit_for(result, job);
  if (credit.applies()) {
    const double most = std::max(result.score + result.unassessed, credit.most);
    result.score = std::max(result.score, credit.earned);
    result.unassessed = most - result.score;
  }
}

}  // namespace forkjoin
