#include "classroom/store.hpp"

#include <fmt/format.h>

#include <mutex>
#include <nlohmann/json.hpp>

#include "classroom/credit.hpp"
#include "grading/combine.hpp"
#include "intake/folder_hash.hpp"
#include "intake/names.hpp"
#include "report/json_reader.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

std::string digest_in(const Json& record) {
  const bool has_key = record.contains("key") && record.at("key").is_string();
  return has_key ? std::string(before(record.at("key").get<std::string>(), " ")) : "";
}

// Keeps the better of the two as `stored.previous`, if it is still needed.
void remember(Stored& stored, const std::optional<Result>& earlier) {
  const auto preference_of = [](const Result& result) {
    return std::pair(result.score, !needs_regrade(result));
  };
  if (earlier && (!stored.previous || preference_of(*earlier) > preference_of(*stored.previous))) {
    stored.previous = earlier;
  }
  if (stored.previous && preference_of(*stored.previous) <= preference_of(stored.result)) {
    stored.previous.reset();
  }
}

}  // namespace

Json read_state(const fs::path& file) {
  Json record = parse_json(try_read_file(file).value_or(""));
  if (!record.is_object() || !record["format"].is_number()) {
    return Json::object();
  }
  if (record["format"] > store_format) {
    throw UsageError(
        fmt::format("{} is from a later Forkjoin; update the course", display_path(file)));
  }
  return record;
}

Store::Store(const fs::path& results)
    : folder_(results / "state"), hash_(hash_of_folder(results)) {}

std::optional<std::uint64_t> Store::seed() const {
  Json record = read_state(folder_ / "class.json");
  return record["seed"].is_number_unsigned() ? std::optional(record["seed"].get<std::uint64_t>())
                                             : std::nullopt;
}

void Store::record_seed(std::uint64_t seed) const {
  record_hash_of_folder(folder_.parent_path());
  write_file(folder_ / "class.json", to_text({{"format", store_format}, {"seed", seed}}));
}

// The latest answer's result is EXERCISE.json, and any other's EXERCISE.DIGEST.json.
fs::path Store::file_of(const Job& job, const std::string& digest) const {
  return folder_ / "results" / safe_file_name(job.student->id, hash_) /
         (job.exercise().id + (digest.empty() ? "" : "." + safe_file_name(digest)) + ".json");
}

std::optional<Stored> Store::read(const Job& job) const {
  // A folder that is being merged may use another hash than the job's.
  const std::string own_digest = digest_in_folder(*job.student, *job.answer, hash_);
  Json record = read_state(file_of(job, own_digest));
  if (record.empty()) {
    record = read_state(file_of(job, ""));
  }
  if (digest_in(record) != own_digest) {
    return std::nullopt;
  }
  const auto result_in = [&](const char* field) {
    Result result = parse_result(record.at(field));
    score_with_credit(result, job);
    return result;
  };
  try {
    return Stored{
        result_in("result"),
        record.contains("previous") ? std::optional(result_in("previous")) : std::nullopt,
        job.answer->digest + record.at("key").get<std::string>().substr(own_digest.size()),
        record.value("course", "")};
  } catch (const Json::exception&) {
    return std::nullopt;
  } catch (const std::bad_optional_access&) {
    return std::nullopt;
  }
}

void Store::write(const Job& job, const Stored& stored) const {
  Json record = {{"format", store_format},
                 {"key", stored.key},
                 {"course", stored.course},
                 {"result", result_json(stored.result)}};
  if (stored.previous) {
    record["previous"] = result_json(*stored.previous);
  }
  static std::mutex renaming;
  const std::scoped_lock lock(renaming);
  const fs::path own = file_of(job, job.answer->digest);
  if (!job.is_latest()) {
    write_file(own, to_text(record));
    return;
  }
  const fs::path latest = file_of(job, "");
  const Json replaced = read_state(latest);
  const std::string other = digest_in(replaced);
  if (!other.empty() && other != job.answer->digest && !fs::exists(file_of(job, other))) {
    write_file(file_of(job, other), to_text(replaced));
  }
  write_file(latest, to_text(record));
  fs::remove(own);
}

std::optional<Stored> Store::load(const Job& job) const {
  std::optional<Stored> stored = read(job);
  return stored && (stored->key == job.key || stored->is_outdated(job)) ? stored : std::nullopt;
}

std::optional<Result> Store::load_current(const Job& job) const {
  const std::optional<Stored> stored = load(job);
  return stored && !stored->is_outdated(job) ? std::optional(stored->result) : std::nullopt;
}

void Store::save(const Job& job, const Result& result) const {
  Stored stored{.result = result, .key = job.key, .course = job.course};
  score_with_credit(stored.result, job);
  if (const std::optional<Stored> earlier = read(job)) {
    remember(stored, earlier->is_outdated(job) ? earlier->effective() : earlier->previous);
  }
  write(job, stored);
}

void Store::forget_previous(const Job& job) const {
  Stored stored = read(job).value();
  stored.previous.reset();
  write(job, stored);
}

std::size_t Store::merge(const Store& other, const std::vector<Job>& jobs) const {
  std::size_t found = 0;
  for (const Job& job : jobs) {
    const std::optional<Stored> theirs = other.load(job);
    if (!theirs) {
      continue;
    }
    ++found;
    const std::optional<Stored> ours = load(job);
    Stored merged = ours.value_or(*theirs);
    if (ours && ours->course == theirs->course) {
      merged.result = combine(ours->result, theirs->result, job.exercise().manifest);
      score_with_credit(merged.result, job);
      remember(merged, std::nullopt);
    } else if (ours && ours->is_outdated(job)) {
      merged = *theirs;
      remember(merged, ours->effective());
    } else if (ours && needs_regrade(ours->result)) {
      remember(merged, theirs->effective());
    }
    write(job, merged);
  }
  return found;
}

}  // namespace forkjoin
