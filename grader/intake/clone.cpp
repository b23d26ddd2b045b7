#include "intake/clone.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "intake/collector.hpp"
#include "intake/file_choice.hpp"
#include "intake/folder_hash.hpp"
#include "intake/names.hpp"
#include "intake/written_answers.hpp"
#include "sandbox/process.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

// Throws BadArchive if git fails.
std::string ask_git(const Machine& machine, const fs::path& git_folder, const Strings& arguments) {
  const fs::path git = find_program("git");
  if (git.empty()) {
    throw UsageError("a deadline for clones needs git; install it");
  }
  const TemporaryFolder scratch;
  const fs::path repository = fs::canonical(git_folder);
  Command command = machine.tool(
      Strings{git, "--no-replace-objects", "--git-dir=" + repository.string()} + arguments,
      scratch.path());
  command.isolation.drop_root = false;  // The clones may be root's alone.
  command.readable.insert(command.readable.end(), {repository, git});
  command.environment.emplace_back("GIT_CONFIG_NOSYSTEM=1");
  command.limits.output_bytes = 32 * megabyte;
  const Outcome outcome = run(command);
  if (outcome.ending == Ending::too_much_output) {
    throw BadArchive("it is larger than 32 MB");
  }
  if (!outcome.succeeded()) {
    throw BadArchive("git says: " + printable(before(trim(outcome.errors), "\n").substr(0, 300)));
  }
  return outcome.output;
}

struct Commit {
  std::string name;
  TimeInterval dates;  // The earlier and the later of its author's and its committer's.
};

// From the first. A commit was made after its parent, whatever its own dates say.
std::vector<Commit> list_commits(const Machine& machine, const fs::path& git_folder) {
  std::vector<Commit> commits;
  for (const std::string& line :
       lines_of(ask_git(machine, git_folder,
                        {"rev-list", "--first-parent", "--reverse", "--ignore-missing",
                         "--format=%H %at %ct", "HEAD", "--"}))) {
    const Strings words = words_of(line);
    if (words.size() != 3) {
      continue;
    }
    const auto date = [&](std::size_t i) {
      return std::clamp<std::time_t>(leading_number<std::time_t>(words[i]).value_or(0), 0,
                                     unbounded / 1024);
    };
    const std::time_t parent = commits.empty() ? 0 : commits.back().dates.latest;
    commits.push_back(
        {words[0], {std::min(date(1), date(2)), std::max({date(1), date(2), parent})}});
  }
  return commits;
}

class History {
 public:
  History(const Machine& machine, const Assignment& assignment, const fs::path& git_folder)
      : machine_(machine), assignment_(assignment), git_folder_(git_folder) {}

  Attempt files_of(const std::string& commit) {
    Collector collector(machine_, assignment_);
    collector.add_entry({}, {});
    for (const std::string& line :
         split(ask_git(machine_, git_folder_, {"ls-tree", "-r", "-z", commit}), '\0')) {
      const Strings about = words_of(before(line, "\t"));  // The mode, the type and the object.
      const std::string path = printable_name(after(line, "\t"));
      if (about.size() != 3 || about[1] != "blob") {
        continue;
      }
      const ArchiveEntry entry{.path = path,
                               .kind = about[0] == "120000" ? EntryKind::link : EntryKind::file,
                               .read = [&](const auto& take) { take(blob(about[2])); }};
      if (is_wanted(path)) {
        collector.add_entry(entry, {});
      } else {
        collector.add_companion(entry, {});
      }
    }
    if (!collector.refusal().empty()) {
      throw BadArchive(collector.refusal());
    }
    return collector.attempts().at(0);
  }

 private:
  // Each file costs a run of git, and a copy of the course has a stub for every exercise.
  bool is_wanted(const std::string& path) const {
    const Exercise* const exercise = fit_name(path, assignment_).exercise;
    return exercise == nullptr || std::ranges::count(assignment_.ids(), exercise->id) > 0;
  }

  const std::string& blob(const std::string& name) {
    if (!blobs_.contains(name)) {
      blobs_[name] = ask_git(machine_, git_folder_, {"cat-file", "blob", name});
    }
    return blobs_.at(name);
  }

  const Machine& machine_;
  const Assignment& assignment_;
  const fs::path& git_folder_;
  std::map<std::string, std::string> blobs_;
};

std::vector<Attempt> commits_that_count(const Machine& machine, const Assignment& assignment,
                                        const LatenessContext& context,
                                        const fs::path& git_folder) {
  std::vector<Attempt> attempts;
  Lateness previous;
  for (const Commit& commit : list_commits(machine, git_folder)) {
    const auto lateness_at = [&](const TimeInterval& time) {
      return assess_lateness({.time = time}, assignment.late, context);
    };
    const TimeInterval last{commit.dates.latest, commit.dates.latest};
    const bool disagree =
        lateness_at(last).late && !lateness_at({commit.dates.earliest, commit.dates.earliest}).late;
    if (!attempts.empty() && lateness_at(last) == previous &&
        disagree == attempts.back().dates_disagree) {
      attempts.pop_back();
    }
    previous = lateness_at(last);
    attempts.push_back({.arrival = {.time = disagree ? commit.dates : last},
                        .commit = commit.name,
                        .dates_disagree = disagree});
  }
  History history(machine, assignment, git_folder);
  for (Attempt& attempt : attempts) {
    Attempt found = history.files_of(attempt.commit);
    attempt.files = std::move(found.files);
    attempt.companions = std::move(found.companions);
    attempt.links = std::move(found.links);
    attempt.documents = std::move(found.documents);
    attempt.documents_sought = std::move(found.documents_sought);
    attempt.commit.resize(8);
  }
  return attempts;
}

// Whether the files that are built with a main file are committed too.
bool has_same_other_files(const Attempt& uncommitted, const Attempt& head,
                          const Assignment& assignment) {
  return std::ranges::all_of(assignment.exercises, [&](const Assigned& assigned) {
    const auto now = answer_in(uncommitted, assigned.exercise, assignment);
    const auto committed = answer_in(head, assigned.exercise, assignment);
    return !now || now->others.empty() || (committed && has_same_tokens(*now, *committed));
  });
}

bool has_same_written_answers(const Attempt& uncommitted, const Attempt& head) {
  return std::ranges::all_of(uncommitted.documents_sought, [&](const std::string& file) {
    const std::string now = digest_of_named(uncommitted, file);
    return now.empty() || now == digest_of_named(head, file);
  });
}

}  // namespace

void read_history(const Machine& machine, const Assignment& assignment,
                  const LatenessContext& context, Delivery& delivery) {
  const fs::path& git_folder = delivery.repository.git_folder;
  Attempt uncommitted = delivery.attempts.back();
  try {
    std::vector<Attempt> attempts = commits_that_count(machine, assignment, context, git_folder);
    if (attempts.empty()) {
      return;
    }
    if (fs::exists(git_folder / "shallow") &&
        assess_lateness(attempts[0].arrival, assignment.late, context).late) {
      delivery.refusal = "the clone is shallow, and ends after the deadline; fetch all of it";
      return;
    }
    const Attempt& head = attempts.back();
    const auto is_committed = [&](const DeliveredFile& file) {
      const Exercise* const exercise = fit_name(file.path, assignment).exercise;
      return (exercise != nullptr && std::ranges::count(assignment.ids(), exercise->id) == 0) ||
             std::ranges::any_of(head.files, [&](const DeliveredFile& committed) {
               return has_same_tokens(file.source, committed.source);
             });
    };
    if (!std::ranges::all_of(uncommitted.files, is_committed) ||
        !has_same_other_files(uncommitted, head, assignment) ||
        !has_same_written_answers(uncommitted, head)) {
      uncommitted.arrival = {.time = TimeInterval{head.arrival.time->earliest, unbounded}};
      attempts.push_back(std::move(uncommitted));
    }
    delivery.attempts = std::move(attempts);
    set_digests(delivery);
  } catch (const BadArchive& fault) {
    delivery.refusal = fmt::format("its history cannot be read: {}", fault.what());
  }
}

}  // namespace forkjoin
