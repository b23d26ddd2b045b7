// The answers that ship with an exercise, each with the verdict that it must get.
#pragma once

#include <cstdint>
#include <vector>

#include "course/course.hpp"

namespace forkjoin {

enum class Role : std::uint8_t { stub, reference, mistake, alternative };

struct KnownAnswer {
  Role role = Role::stub;
  std::string name;               // "stub", "reference", "mistakes/off_by_one.cpp"
  fs::path file;                  // The main one.
  std::vector<Verdict> expected;  // Any of these.
  std::vector<Verdict> expected_on_gpu;
};

// Throws UsageError if a mistake does not start with a valid `// expect:` line.
std::vector<KnownAnswer> known_answers(const Exercise& exercise);

}  // namespace forkjoin
