#include "classroom/jobs.hpp"

#include <fmt/format.h>

#include <set>

#include "course/case_files.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

// Of the parts that can change a verdict. Machines with the same course agree on it.
std::string digest_of_grader(const Toolchain& tools) {
  std::set<fs::path> files;
  for (const char* part : {"support", "sandbox", "course", "toolchain", "timing", "checks",
                           "backends", "grading", "harness", "gpusim"}) {
    for (const auto& entry :
         fs::recursive_directory_iterator(tools.source_folder / "grader" / part)) {
      const std::string extension = entry.path().extension();
      if (extension == ".cpp" || extension == ".hpp" || extension == ".h" || extension == ".def") {
        files.insert(entry.path());
      }
    }
  }
  std::string all = tools.version;
  for (const fs::path& file : files) {
    all += digest(try_read_file(file).value_or(""));
  }
  return digest(all);
}

// Of a file, or of all that a folder holds.
std::string digest_of_entry(const fs::path& entry) {
  std::string all = try_read_file(entry).value_or("");
  for (const fs::path& inner : entries_of(entry)) {
    all += digest_of_entry(inner);
  }
  return digest(all);
}

// Points are not in it: they are counted afresh from the stored checks.
std::string digest_of_files(const Exercise& exercise) {
  std::string all;
  for (const fs::path& entry : entries_of(exercise.folder())) {
    if (entry != exercise.task()) {
      all += digest_of_entry(entry);
    }
  }
  for (const std::string& name : read_answer(exercise, exercise.reference()).names()) {
    all += digest_of_entry(exercise.solution_folder() / name);
  }
  return all;
}

std::string digest_of_hidden_tests(const fs::path& tests) {
  std::string all = try_read_file(tests).value_or("");
  for (const fs::path& name : case_files_of(tests)) {
    all += name.string() + digest(read_file(tests.parent_path() / name));
  }
  return digest(all);
}

}  // namespace

std::vector<Job> list_jobs(const Toolchain& tools, const Assignment& assignment,
                           const std::vector<Submission>& students, std::uint64_t seed) {
  const std::string grader = digest_of_grader(tools);
  std::vector<Job> jobs;
  for (const Assigned& assigned : assignment.exercises) {
    const Manifest& manifest = assigned.exercise.manifest;
    const std::string files = digest_of_files(assigned.exercise);
    const std::string settings =
        digest(fmt::format("{} {}{}{}", manifest.has(Check::speed), manifest.speed.pass_mark, files,
                           digest_of_hidden_tests(assigned.hidden_tests)));
    for (std::size_t seat = 0; seat < students.size(); ++seat) {
      const Submission& student = students[seat];
      if (student.id != student.graded_as || !student.answers.contains(assigned.exercise.id)) {
        continue;
      }
      std::set<std::string> listed;
      for (const SubmittedAnswer& answer : student.answers.at(assigned.exercise.id)) {
        if (listed.insert(answer.digest).second) {
          jobs.push_back({&student, &assigned, &answer, seat,
                          fmt::format("{} {} {}", answer.digest, settings, seed),
                          digest(grader + files)});
        }
      }
    }
  }
  return jobs;
}

std::uint64_t seed_of_class(const std::vector<Submission>& students) {
  std::string all;
  for (const Submission& student : students) {
    for (const auto& entry : student.answers) {
      all = digest(all + student.id + entry.second[0].digest);
    }
  }
  return std::stoull(digest(all), nullptr, 16) % 1'000'000;
}

Shard parse_shard(const std::string& text) {
  const Shard shard{leading_number<std::size_t>(text).value_or(0),
                    leading_number<std::size_t>(after(text, "/")).value_or(0)};
  if (shard.number < 1 || shard.number > shard.count ||
      text != fmt::format("{}/{}", shard.number, shard.count)) {
    throw UsageError(
        fmt::format("--shard takes I/N with I from 1 to N, such as 2/8, not '{}'", text));
  }
  return shard;
}

}  // namespace forkjoin
