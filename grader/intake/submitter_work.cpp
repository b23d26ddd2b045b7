#include "intake/submitter_work.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "intake/answers.hpp"
#include "intake/clone.hpp"
#include "intake/file_choice.hpp"
#include "intake/identity.hpp"
#include "intake/resubmission.hpp"
#include "intake/written_answers.hpp"

namespace forkjoin {
namespace {

Lateness lateness_of(const Attempt& attempt, const Arrival& arrival,
                     const SubmitterContext& context) {
  LatenessContext lateness = context.lateness;
  lateness.first_seen = attempt.first_seen;
  return assess_lateness(arrival, context.assignment.late, lateness);
}

// All that decides which commits of a clone are read.
std::string history_rules(const SubmitterContext& context) {
  const LatePolicy& policy = context.assignment.late;
  const LatePenalty penalty = policy.penalty.value_or(LatePenalty{.flat = -1});
  return fmt::format(
      "{} {} {} {} {} {} {}", context.lateness.extension.value_or(policy.deadline.value_or(0)),
      policy.grace, policy.cutoff.value_or(0), penalty.flat, penalty.per_day, penalty.cap,
      join(context.assignment.ids() + written_files_of(context.assignment.rubric), ","));
}

// A commit's date says when work was handed in only where the clone itself is what is handed in.
void add_evidence(Delivery& delivery, const SubmitterContext& context) {
  const Assignment& assignment = context.assignment;
  const bool has_own_column = !assignment.submitted_column.empty() && context.listed.time;
  Arrival& arrival = delivery.attempts.back().arrival;
  if (delivery.is_remembered && arrival.is_known()) {
    return;
  }
  if (delivery.owner.platform == Platform::none && !delivery.repository.git_folder.empty() &&
      !has_own_column && delivery.refusal.empty() &&
      (assignment.late.deadline || context.lateness.extension)) {
    read_history(context.machine, assignment, context.lateness, delivery);
    delivery.history_read_for = history_rules(context);
    return;
  }
  if (!arrival.time || has_own_column) {
    arrival.time = context.listed.time;
    delivery.attempts.back().is_timed_by_roster = true;
  }
  arrival.overdue = arrival.overdue ? arrival.overdue : context.listed.overdue;
  arrival.extended = context.listed.extended;
  if (!context.listed.unreadable.empty()) {
    arrival.unreadable = context.listed.unreadable;
  }
}

// Leaves the fresh deliveries, with what they inherit, or else the remembered ones.
void combine_deliveries(std::vector<Delivery>& deliveries, const SubmitterContext& context,
                        const Submission& work, Strings& warnings) {
  std::vector<Delivery> remembered;
  std::vector<Delivery> fresh;
  for (Delivery& delivery : deliveries) {
    (delivery.is_remembered ? remembered : fresh).push_back(std::move(delivery));
  }
  std::erase_if(fresh, [&](const Delivery& now) {
    const auto later = std::ranges::find_if(
        remembered, [&](const Delivery& earlier) { return is_superseded(now, earlier); });
    if (later != remembered.end()) {
      warnings.push_back(
          fmt::format("The work of {} in {} is later than this download's, and stands.",
                      name_and_id(work), display_path(later->download)));
    }
    return later != remembered.end();
  });
  if (fresh.empty()) {
    deliveries = std::move(remembered);
    return;
  }
  for (const Delivery& earlier : remembered) {
    const auto same = std::ranges::find_if(
        fresh, [&](const Delivery& now) { return now.owner.id == earlier.owner.id; });
    inherit(same == fresh.end() ? fresh[0] : *same, earlier, [&](const Attempt& attempt) {
      return lateness_of(attempt, attempt.settled.value_or(attempt.arrival), context);
    });
  }
  deliveries = std::move(fresh);
}

Lateness lateness_by_evidence(const Attempt& attempt, const Delivery& delivery,
                              const SubmitterContext& context) {
  if (attempt.is_inherited) {
    return lateness_of(attempt, attempt.settled.value_or(attempt.arrival), context);
  }
  const bool is_clone = !delivery.history_read_for.empty();
  if (is_clone && context.assignment.late.applies() &&
      delivery.history_read_for != history_rules(context)) {
    return {.doubt = "the assignment has changed, and the clone is not in this download",
            .remedy = "grade a download that has the clone"};
  }
  Lateness lateness = lateness_of(attempt, attempt.arrival, context);
  if (attempt.relisted && lateness_of(attempt, *attempt.relisted, context) != lateness) {
    return {.doubt =
                "the worksheet now has a later time for the same files, so the download may be "
                "older than it"};
  }
  if (lateness.doubt.empty()) {
    return lateness;
  }
  if (attempt.dates_disagree) {
    lateness.doubt =
        fmt::format("the dates of commit {} disagree: {}", attempt.commit, lateness.doubt);
  } else if (is_clone && attempt.commit.empty()) {
    lateness.doubt = "the clone has changes that were not committed";
  } else if (attempt.is_timed_by_roster && attempt.arrival.time &&
             attempt.arrival.time->latest == unbounded) {
    lateness.doubt =
        "the files have changed, but the roster still has the time of the earlier ones";
  }
  return lateness;
}

// Notes which entries of `submitted` are for which attempts: a new entry is for all that are there.
void bind_submitted_entries(std::vector<Delivery>& deliveries, const SubmitterContext& context) {
  const std::optional<SubmittedEntry>& own = context.rulings.submitted;
  const bool is_own_new = is_new(own, deliveries);
  for (Delivery& delivery : deliveries) {
    delivery.rulings_read.clear();
    for (const auto& [entry, covers_all] :
         {std::pair(own, is_own_new), {context.others_submitted, context.is_others_new}}) {
      if (!entry) {
        continue;
      }
      delivery.rulings_read.push_back(entry->key);
      for (Attempt& attempt : delivery.attempts) {
        if (covers_all) {
          attempt.covered_by.push_back(entry->key);
        }
      }
    }
  }
}

bool covers(const std::optional<SubmittedEntry>& entry, const Attempt& attempt) {
  return entry && std::ranges::count(attempt.covered_by, entry->key) > 0;
}

// Returns whether the student's own entry settled it.
bool apply_submitted_entry(Attempt& attempt, Lateness& lateness, const SubmitterContext& context) {
  const std::optional<SubmittedEntry>& own = context.rulings.submitted;
  const std::optional<SubmittedEntry>& entry = own ? own : context.others_submitted;
  if (!covers(entry, attempt)) {
    lateness.doubt += entry ? "; the entry under 'submitted' was written for earlier work" : "";
    return false;
  }
  const Lateness settled = lateness_of(attempt, entry->arrival, context);
  // A word on everybody else does not overrule the platform's mark on one student.
  if (own || settled.late || !lateness.late) {
    lateness = settled;
    attempt.settled = entry->arrival;
  }
  return own.has_value();
}

// `submitted` settles the attempts that are in doubt. If none is, it corrects the latest.
std::vector<AssessedAttempt> assess_attempts(std::vector<Delivery>& deliveries,
                                             const SubmitterContext& context) {
  bind_submitted_entries(deliveries, context);
  std::vector<AssessedAttempt> attempts;
  bool has_settled = false;
  for (Delivery& delivery : deliveries) {
    for (Attempt& attempt : delivery.attempts) {
      Lateness lateness = lateness_by_evidence(attempt, delivery, context);
      attempt.settled = attempt.is_inherited ? attempt.settled : std::nullopt;
      if (!lateness.doubt.empty()) {
        has_settled |=
            !lateness.remedy.empty() || apply_submitted_entry(attempt, lateness, context);
      }
      attempts.push_back({&attempt, lateness});
    }
  }
  Attempt& latest = deliveries.back().attempts.back();
  if (!has_settled && covers(context.rulings.submitted, latest)) {
    latest.settled = context.rulings.submitted->arrival;
    attempts.back().lateness = lateness_of(latest, *latest.settled, context);
  }
  return attempts;
}

Hold difference_hold(const std::string& work, const Delivery& first, const Delivery& second) {
  return {HoldKind::file, work,
          fmt::format("'{}' and '{}' have different answers", label_of(first.owner),
                      label_of(second.owner)),
          fmt::format("students: {{{}: {}}}, or the same for the other",
                      yaml_text(label_of(first.owner)), no_student)};
}

void hold_differing_deliveries(const std::vector<Delivery>& deliveries,
                               const Assignment& assignment, Submission& work) {
  for (const Assigned& assigned : assignment.exercises) {
    const Delivery* first = nullptr;
    SubmittedAnswer first_answer;
    for (const Delivery& delivery : deliveries) {
      const auto answer = answer_in(delivery.attempts.back(), assigned.exercise, assignment);
      if (!answer || !is_begun(*answer, assigned.exercise)) {
        continue;
      }
      if (first == nullptr) {
        first = &delivery;
        first_answer = *answer;
      } else if (!has_same_tokens(*answer, first_answer)) {
        work.holds.push_back(difference_hold(assigned.exercise.id, *first, delivery));
        break;
      }
    }
  }
}

void hold_differing_documents(const std::vector<Delivery>& deliveries, const Assignment& assignment,
                              Submission& work) {
  for (const std::string& file : written_files_of(assignment.rubric)) {
    std::map<std::string, const Delivery*> by_digest;
    for (const Delivery& delivery : deliveries) {
      by_digest.try_emplace(digest_of_named(delivery.attempts.back(), file), &delivery);
    }
    by_digest.erase("");
    if (by_digest.size() > 1) {
      work.holds.push_back(
          difference_hold(file, *by_digest.begin()->second, *by_digest.rbegin()->second));
    }
  }
}

}  // namespace

std::vector<Delivery> read_submitter_work(std::vector<Delivery> deliveries,
                                          const SubmitterContext& context, Submission& work,
                                          Strings& warnings) {
  for (Delivery& delivery : deliveries) {
    add_evidence(delivery, context);
  }
  combine_deliveries(deliveries, context, work, warnings);
  work.is_remembered = deliveries[0].is_remembered;
  for (const Delivery& delivery : deliveries) {
    work.refusal = work.refusal.empty() ? delivery.refusal : work.refusal;
    for (const Attempt& attempt : delivery.attempts) {
      if (attempt.dates_disagree) {
        warnings.push_back(fmt::format(
            "Commit {} of {} has dates on both sides of the deadline, as after a rebase or when it "
            "is backdated.",
            attempt.commit, name_and_id(work)));
      }
    }
  }
  if (work.refusal.empty()) {
    hold_differing_deliveries(deliveries, context.assignment, work);
    hold_differing_documents(deliveries, context.assignment, work);
    const std::vector<AssessedAttempt> attempts = assess_attempts(deliveries, context);
    choose_answers(attempts, context.assignment, context.rulings.files, work);
    choose_written_answers(attempts, context.assignment, work);
  }
  return deliveries;
}

}  // namespace forkjoin
