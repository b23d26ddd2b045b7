#include "intake/all_deliveries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "intake/delivery_store.hpp"
#include "intake/download.hpp"
#include "intake/folder_hash.hpp"
#include "intake/format_1.hpp"
#include "intake/identity.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

// Whether the earlier delivery is in the new download under another name, and would linger.
bool was_renamed(const Delivery& earlier, const Delivery& fresh, const RosterIndex& roster,
                 const std::vector<Delivery>& remembered) {
  if (earlier.owner.id == fresh.owner.id) {
    return earlier.is_from_format_1 && !roster.is_empty() &&
           roster.with_id(earlier.owner.id).empty();
  }
  if (std::ranges::any_of(remembered,
                          [&](const auto& one) { return one.owner.id == fresh.owner.id; })) {
    return false;
  }
  if (earlier.is_from_format_1) {
    return roster.with_id(earlier.owner.id).empty() && was_misnamed(earlier, fresh);
  }
  return !earlier.is_identified && earlier.download == fresh.download &&
         std::ranges::is_permutation(earlier.attempts.back().files, fresh.attempts.back().files, {},
                                     &DeliveredFile::digest, &DeliveredFile::digest);
}

// Moodle numbers the participants anew for each assignment.
void require_same_numbering(const std::vector<Delivery>& fresh,
                            const std::vector<Delivery>& remembered, const fs::path& results) {
  int renumbered = 0;
  for (const Delivery& now : fresh) {
    for (const Delivery& earlier : remembered) {
      if (now.owner.platform == Platform::moodle && earlier.owner.platform == Platform::moodle &&
          now.owner.name == earlier.owner.name && earlier.is_identified) {
        renumbered += now.owner.id == earlier.owner.id ? -static_cast<int>(fresh.size()) : 1;
      }
    }
  }
  if (renumbered > 1) {
    throw UsageError(fmt::format(
        "{} has the work of another assignment in Moodle; give --out a folder of its own",
        display_path(results)));
  }
}

// Two students may each send "hw1.zip". When the entry under `students` then names the second, the
// first one's work stays theirs.
void keep_ruled_owner(Delivery& earlier, const std::vector<Delivery>& fresh,
                      const Assignment& assignment) {
  const auto* const ruling = ruling_on(earlier.owner, assignment);
  const auto is_other_work = [&](const Delivery& now) {
    return now.owner.id == earlier.owner.id &&
           now.attempts.back().files != earlier.attempts.back().files;
  };
  if (!earlier.ruled_to.empty() && ruling != nullptr && ruling->value != earlier.ruled_to &&
      ruling->value != no_student && std::ranges::any_of(fresh, is_other_work)) {
    earlier.owner = {.id = earlier.ruled_to, .name = earlier.ruled_to};
  }
}

}  // namespace

std::vector<Delivery> all_deliveries(const Machine& machine, const fs::path& path,
                                     const Assignment& assignment, const fs::path& results,
                                     const Roster& list, Strings& warnings) {
  const std::vector<Delivery> remembered = load_deliveries(results, assignment);
  const RosterIndex roster(list.students);
  const auto is_student = [&](const std::string& name) {
    return !roster.called(name).empty() ||
           std::ranges::any_of(remembered, [&](const Delivery& one) {
             return one.owner.id == name && !one.is_from_format_1 && one.is_identified;
           });
  };
  Download download = read_download(machine, path, assignment, is_student, results);
  const Hash hash = hash_of_folder(results);
  for (Delivery& fresh : download.deliveries) {
    fresh.hash = hash;
    set_digests(fresh);
  }
  require_same_numbering(download.deliveries, remembered, results);
  for (const std::string& stray : download.strays) {
    warnings.push_back(fmt::format("The file {} belongs to no student.", stray));
  }
  std::vector<Delivery> all = download.deliveries;
  for (Delivery earlier : remembered) {
    const auto is_successor = [&](const Delivery& fresh) {
      const bool is_same =
          fresh.owner.platform == earlier.owner.platform && fresh.owner.id == earlier.owner.id;
      return (is_same && !earlier.is_identified) || was_renamed(earlier, fresh, roster, remembered);
    };
    if (std::ranges::any_of(download.deliveries, is_successor)) {
      continue;
    }
    // Without a roster, the ids in the reports are the download's.
    if (earlier.is_from_format_1 && roster.is_empty() && leading_number<int>(earlier.owner.id)) {
      earlier.owner.platform = platform_of(download.deliveries);
    }
    earlier.hash = hash;
    keep_ruled_owner(earlier, download.deliveries, assignment);
    all.push_back(std::move(earlier));
  }
  return all;
}

}  // namespace forkjoin
