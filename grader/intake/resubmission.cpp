#include "intake/resubmission.hpp"

#include <algorithm>
#include <set>

#include "support/digest.hpp"

namespace forkjoin {
namespace {

// The releases that kept no companions recorded this.
std::string digest_of_main_files(const Delivery& delivery) {
  std::set<std::string> files;
  for (const DeliveredFile& file : delivery.attempts.back().files) {
    files.insert(file.digest + std::to_string(file.upload));
  }
  return digest(join({files.begin(), files.end()}, " ") + delivery.refusal, delivery.hash);
}

bool has_unknown_companions(const Attempt& attempt) {
  return attempt.predates_companions && attempt.companions.empty();
}

std::string content_digest(const Delivery& delivery) {
  std::set<std::string> files;
  for (const DeliveredFile& file : delivery.attempts.back().companions) {
    files.insert(file.digest + std::to_string(file.upload));
  }
  for (const Document& document : delivery.attempts.back().documents) {
    files.insert(document.digest + std::to_string(document.upload));
  }
  return digest_of_main_files(delivery) + "+" + digest(join({files.begin(), files.end()}, " "));
}

std::uint64_t latest_upload(const Delivery& delivery) {
  std::uint64_t latest = 0;
  const Attempt& attempt = delivery.attempts.back();
  for (const auto* files : {&attempt.files, &attempt.companions}) {
    for (const DeliveredFile& file : *files) {
      latest = std::max(latest, file.upload);
    }
  }
  for (const Document& document : attempt.documents) {
    latest = std::max(latest, document.upload);
  }
  return latest;
}

bool is_before(const Arrival& first, const Arrival& second) {
  return first.time && second.time && first.time->latest < second.time->earliest;
}

// An assignment that has gained a written answer finds more documents in the same upload.
bool has_same_documents(const Attempt& earlier, const Attempt& now) {
  return !std::ranges::is_permutation(earlier.documents_sought, now.documents_sought) ||
         std::ranges::is_permutation(earlier.documents, now.documents);
}

// The reports of format 1 have only the files that were graded, and not their upload numbers.
bool is_same_attempt(const Attempt& earlier, const Attempt& now) {
  if (earlier.first_seen != unbounded) {
    return std::ranges::is_permutation(earlier.files, now.files) &&
           has_same_documents(earlier, now) &&
           (has_unknown_companions(earlier) ||
            std::ranges::is_permutation(earlier.companions, now.companions));
  }
  return std::ranges::all_of(earlier.files, [&](const DeliveredFile& file) {
    return std::ranges::count(now.files, file.digest, &DeliveredFile::digest) > 0;
  });
}

// Moodle's worksheet has only the time of the latest upload, which may not be in this download.
void carry_over(Attempt& now, const Attempt& earlier, Platform platform) {
  now.first_seen = std::min(now.first_seen, earlier.first_seen);
  now.covered_by = earlier.covered_by;
  now.predates_companions = earlier.predates_companions;
  if (platform == Platform::moodle && is_before(earlier.arrival, now.arrival)) {
    now.relisted = std::exchange(now.arrival, earlier.arrival);
  }
}

}  // namespace

bool is_superseded(const Delivery& fresh, const Delivery& remembered) {
  const Arrival& now = fresh.attempts.back().arrival;
  const Arrival& then = remembered.attempts.back().arrival;
  const Platform platform = fresh.owner.platform;
  if (platform == remembered.owner.platform && fresh.owner.id == remembered.owner.id) {
    if (latest_upload(fresh) > 0 && latest_upload(remembered) > 0) {
      return latest_upload(fresh) < latest_upload(remembered);
    }
    if ((platform == Platform::blackboard || platform == Platform::brightspace) &&
        is_before(now, then)) {
      return true;
    }
  }
  // Under the same path, it is a student's return to an earlier version.
  const Strings digests = {content_digest(fresh), digest_of_main_files(fresh)};
  return std::ranges::find_first_of(digests, remembered.superseded) != digests.end() &&
         fresh.download != remembered.download && !is_before(then, now);
}

void inherit(Delivery& fresh, const Delivery& remembered, const AssessAttempt& assess) {
  if (fresh.owner.platform == Platform::none && remembered.owner.platform != Platform::none) {
    fresh.owner = remembered.owner;  // Nothing else may have the platform's id.
    fresh.ruled_to = remembered.ruled_to;
  }
  fresh.rulings_read = fresh.rulings_read + remembered.rulings_read;
  fresh.superseded = fresh.superseded + remembered.superseded;
  fresh.superseded.push_back(has_unknown_companions(remembered.attempts.back())
                                 ? digest_of_main_files(remembered)
                                 : content_digest(remembered));
  std::erase(fresh.superseded, digest_of_main_files(fresh));
  std::erase(fresh.superseded, content_digest(fresh));
  std::vector<Attempt> others;
  for (const Attempt& earlier : remembered.attempts) {
    const auto same = std::ranges::find_if(
        fresh.attempts, [&](const Attempt& now) { return is_same_attempt(earlier, now); });
    if (same == fresh.attempts.end()) {
      others.push_back(earlier);
    } else {
      carry_over(*same, earlier, fresh.owner.platform);
    }
  }
  if (!fresh.history_read_for.empty()) {  // A clone has its own past.
    return;
  }
  Attempt& latest = fresh.attempts.back();
  const auto has_the_time = [&](const Attempt& earlier) {
    return !(earlier.files.empty() && earlier.documents.empty()) &&
           earlier.arrival.time == latest.arrival.time;
  };
  if (latest.arrival.time && latest.is_timed_by_roster &&
      std::ranges::any_of(others, has_the_time)) {
    latest.arrival.time->latest = unbounded;
    latest.arrival.overdue = latest_upload(fresh) > 0 ? latest.arrival.overdue : std::nullopt;
  }
  // What the instructor takes out of a folder of their own is gone, unless it was less late.
  const bool was_edited =
      fresh.owner.platform == Platform::none && fresh.download == remembered.download;
  const Lateness now = assess(fresh.attempts[0]);
  std::erase_if(others, [&](const Attempt& earlier) {
    const Lateness then = assess(earlier);
    return !then.doubt.empty() || (was_edited && now.doubt.empty() && now.percent <= then.percent);
  });
  for (Attempt& earlier : others) {
    earlier.is_inherited = true;
  }
  fresh.attempts.insert(fresh.attempts.begin(), others.begin(), others.end());
}

}  // namespace forkjoin
