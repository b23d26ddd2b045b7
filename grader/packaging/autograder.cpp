#include "packaging/autograder.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "course/answer.hpp"
#include "course/case_files.hpp"
#include "intake/archive.hpp"
#include "packaging/course_copy.hpp"

namespace forkjoin {
namespace {

void add_partial_credit(const PartialCredit& credit, const Manifest& manifest, YAML::Node& entry) {
  if (credit.race_penalty < 100 && points_for_correctness(manifest) > 0) {
    entry["race_penalty"] = fmt::format("{}%", credit.race_penalty);
  }
  for (const TestGroup& group : credit.groups) {
    YAML::Node written;
    written["name"] = group.name;
    written["tests"] = group.patterns;
    written["points"] = fmt::to_string(group.points);
    written["stub_passes"] = group.stub_passes;
    entry["test_groups"].push_back(written);
  }
}

}  // namespace

void write_autograder(const Assignment& assignment, const fs::path& sources, const fs::path& zip) {
  const TemporaryFolder scratch;
  const fs::path& top = scratch.path();
  copy_grader(sources, top / "course");
  YAML::Node file;
  file["format"] = assignment_format;
  file["title"] = assignment.title;
  if (assignment.seed) {
    file["seed"] = *assignment.seed;
  }
  for (const auto& [exercise, hidden_tests, accepts_estimate, credit] : assignment.exercises) {
    const Exercise copy_of_exercise = copy_exercise(exercise, top / "course");
    for (const std::string& name : read_answer(exercise, exercise.reference()).names()) {
      copy_tree(exercise.solution_folder() / name, copy_of_exercise.solution_folder() / name);
    }
    YAML::Node entry;
    entry["id"] = exercise.id;
    if (accepts_estimate) {
      entry["speed"] = "estimated";
    }
    if (!hidden_tests.empty()) {
      const fs::path copy = "hidden" / fs::path(exercise.id) / hidden_tests.filename();
      copy_tree(hidden_tests, top / copy);
      for (const fs::path& name : case_files_of(hidden_tests)) {
        copy_tree(hidden_tests.parent_path() / name, top / copy.parent_path() / name);
      }
      entry["hidden_tests"] = copy.string();
    }
    add_partial_credit(credit, exercise.manifest, entry);
    file["exercises"].push_back(entry);
  }
  write_file(top / "assignment.yaml", YAML::Dump(file) + "\n");
  for (const auto& [script, name] :
       {std::pair("setup.sh", "setup.sh"), {"run_autograder.sh", "run_autograder"}}) {
    copy_tree(sources / "grader/packaging/gradescope" / script, top / name);
    fs::permissions(top / name, static_cast<fs::perms>(0755));
  }
  write_zip(top, zip);
}

}  // namespace forkjoin
