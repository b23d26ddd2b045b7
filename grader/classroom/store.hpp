// The results that a class's folder keeps: a file for each, written the moment that it is known.
#pragma once

#include "classroom/jobs.hpp"
#include "report/json.hpp"

namespace forkjoin {

constexpr int store_format = 1;

struct Stored {
  Result result;
  // From an earlier grader. It is kept while `result` is lower, or lacks a measurement that it has.
  std::optional<Result> previous;
  std::string key;
  std::string course;

  // Whether the grader or the exercise has changed since.
  bool is_outdated(const Job& job) const { return course != job.course; }

  // The one that gives the mark.
  const Result& effective() const { return previous ? *previous : result; }
  bool would_fall() const {
    return previous && result.score + result.unassessed < previous->score - 0.005;
  }
};

// Empty if it is absent, or a power cut left it damaged.
Json read_state(const fs::path& file);

// What a later version stored makes the methods throw UsageError, and is left alone.
class Store {
 public:
  explicit Store(const fs::path& results);

  const fs::path& folder() const { return folder_; }

  // Nothing if the folder has never been graded into.
  std::optional<std::uint64_t> seed() const;
  void record_seed(std::uint64_t seed) const;

  // With the job's points. Nothing if it is absent or damaged, or if the instructor has since
  // changed what it depends on.
  std::optional<Stored> load(const Job& job) const;

  // The result, if it is not outdated.
  std::optional<Result> load_current(const Job& job) const;

  void save(const Job& job, const Result& result) const;

  // Lets the new result count, although it is lower.
  void forget_previous(const Job& job) const;

  // Fills in from `other` what this one lacks or left open. Returns how many of the jobs it had.
  std::size_t merge(const Store& other, const std::vector<Job>& jobs) const;

 private:
  fs::path file_of(const Job& job, const std::string& digest) const;
  std::optional<Stored> read(const Job& job) const;
  void write(const Job& job, const Stored& stored) const;

  fs::path folder_;
  Hash hash_;
};

}  // namespace forkjoin
