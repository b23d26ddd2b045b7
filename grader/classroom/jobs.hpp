// The files of a class that are to be graded, each with all that its result depends on.
#pragma once

#include "intake/submissions.hpp"

namespace forkjoin {

struct Job {
  const Submission* student = nullptr;  // Of a team, the first member.
  const Assigned* assigned = nullptr;
  const SubmittedAnswer* answer = nullptr;
  std::size_t seat = 0;  // The student's place in the class.
  std::string key;       // Changes with the file, the exercise and the seed.
  std::string course;    // Changes with the grader, and with the exercise's own files.

  const Exercise& exercise() const { return assigned->exercise; }
  bool is_latest() const { return answer == student->answers.at(exercise().id).data(); }
};

// Exercise by exercise. The jobs point into the arguments.
std::vector<Job> list_jobs(const Toolchain& tools, const Assignment& assignment,
                           const std::vector<Submission>& students, std::uint64_t seed);

// A seed that no student can foresee, and on which machines agree without communicating.
std::uint64_t seed_of_class(const std::vector<Submission>& students);

// One of `count` equal parts of the class. The first is 1.
struct Shard {
  std::size_t number = 1;
  std::size_t count = 1;

  bool holds(const Job& job) const { return job.seat % count == number - 1; }
};

// From "2/8". Throws UsageError.
Shard parse_shard(const std::string& text);

}  // namespace forkjoin
