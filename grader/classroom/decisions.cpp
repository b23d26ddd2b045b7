#include "classroom/decisions.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "classroom/store.hpp"
#include "intake/folder_hash.hpp"
#include "intake/format_1.hpp"
#include "report/terminal.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

using DecisionMap = std::map<Strings, std::string>;

fs::path decisions_file(const fs::path& results) {
  return Store(results).folder() / "decisions.json";
}

Strings override_key(const std::string& student, const Override& change) {
  return {student, change.exercise, format_points(change.score), change.reason};
}

// A folder of format 1 has its overrides only in results.json.
DecisionMap overrides_in_reports(const fs::path& results) {
  DecisionMap overridden;
  for (const Json& student : reported_students(results)) {
    const auto note = [&](const Json& change, const std::string& exercise) {
      if (!change.is_null()) {
        const Override set{
            .exercise = exercise, .score = change.at("score"), .reason = change.at("reason")};
        overridden[override_key(student.at("id"), set)] =
            fingerprint_of(reported_digests(results, student), exercise, hash_of_folder(results));
      }
    };
    note(student.at("override"), "");
    for (const Json& result : student.at("results")) {
      note(result.at("override"), result.at("exercise"));
    }
  }
  return overridden;
}

}  // namespace

Decisions::Decisions(const fs::path& results) {
  const fs::path file = decisions_file(results);
  try {
    if (fs::exists(file)) {
      const Json record = read_state(file);
      overridden_ = record.at("overridden").get<DecisionMap>();
      closed_ = record.at("closed").get<DecisionMap>();
    } else {
      overridden_ = overrides_in_reports(results);
    }
  } catch (const Json::exception&) {
    throw UsageError(fmt::format("{} is damaged; delete it, and check the overrides",
                                 display_path(fs::exists(file) ? file : results / "results.json")));
  }
}

void Decisions::save(const fs::path& results) const {
  write_file(decisions_file(results),
             to_text({{"format", store_format}, {"overridden", overridden_}, {"closed", closed_}}));
}

void Decisions::note_overrides(const Assignment& assignment,
                               const std::vector<Submission>& students) {
  DecisionMap present;
  for (const Override& change : assignment.overrides) {
    const Submission& student = student_of(change, students);
    present[override_key(student.id, change)] = work_overridden(change, student);
  }
  overridden_ = std::move(present);
}

std::string Decisions::work_overridden(const Override& change, const Submission& student) const {
  if (!change.work.empty()) {
    return change.work;
  }
  const auto noted = overridden_.find(override_key(student.id, change));
  return noted == overridden_.end() ? fingerprint_of(student, change.exercise) : noted->second;
}

void Decisions::close(const Submission& student, const std::string& what, const std::string& work) {
  closed_[{student.id, what, work}] = format_time(std::time(nullptr)).substr(0, 10);
}

std::string Decisions::date_closed(const Submission& student, const std::string& what,
                                   const std::string& work) const {
  const auto closed = closed_.find({student.id, what, work});
  return closed == closed_.end() ? "" : closed->second;
}

const Submission& student_of(const Override& change, const std::vector<Submission>& students) {
  try {
    return find_student(students, change.student);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", change.place, error.what()));
  }
}

void check_overrides(const Assignment& assignment, const std::vector<Submission>& students) {
  std::set<std::pair<std::string, std::string>> seen;
  for (const Override& change : assignment.overrides) {
    if (!seen.emplace(student_of(change, students).id, change.exercise).second) {
      throw UsageError(fmt::format("{}: this score is overridden twice; keep one", change.place));
    }
  }
}

}  // namespace forkjoin
