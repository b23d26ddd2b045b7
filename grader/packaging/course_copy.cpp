#include "packaging/course_copy.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "backends/estimate/card_file.hpp"
#include "course/practice_target.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

YAML::Node practice_targets_yaml(const std::vector<PracticeTarget>& targets) {
  YAML::Node list(YAML::NodeType::Sequence);
  for (const PracticeTarget& target : targets) {
    YAML::Node entry;
    entry["source"] = name_of(target.source);
    for (const auto& [key, value] : {std::pair("speedup_over_stub", target.speedup),
                                     {"seconds", target.seconds},
                                     {"cores", target.cores}}) {
      if (value > 0) {
        entry[key] = fmt::format("{:.6g}", value);
      }
    }
    if (!target.machine.empty()) {
      entry["machine"] = target.machine;
    }
    list.push_back(entry);
  }
  return list;
}

std::string assigned_manifest(const Exercise& exercise) {
  const Manifest& manifest = exercise.manifest;
  YAML::Node root = YAML::Load(decode_text(read_file(exercise.folder() / "exercise.yaml")));
  root["points"] = YAML::Node(YAML::NodeType::Map);
  for (const auto& [check, points] : manifest.points) {
    root["points"][name_of(check)] = fmt::format("{:.10g}", points);
  }
  root.remove("optional");
  if (!manifest.has(Check::speed)) {
    root.remove("speed");
    root.remove("simd");
  } else if (manifest.speed.practice_targets) {
    root["speed"].remove("pass_mark");
    root["speed"].remove("points_from");
    root["speed"]["practice_targets"] = practice_targets_yaml(*manifest.speed.practice_targets);
  } else {
    root["speed"]["pass_mark"] = fmt::to_string(manifest.speed.pass_mark);
    root["speed"]["points_from"] = fmt::to_string(manifest.speed.points_from);
  }
  return YAML::Dump(root) + "\n";
}

}  // namespace

void copy_tree(const fs::path& from, const fs::path& to, const Paths& leave_out) {
  if (std::ranges::count(leave_out, from) > 0) {
    return;
  }
  if (fs::is_regular_file(from)) {
    write_file(to, read_file(from));
    const auto executable = static_cast<fs::perms>(0111);
    fs::permissions(to, fs::status(from).permissions() & executable, fs::perm_options::add);
  }
  for (const fs::path& entry : entries_of(from)) {
    if (entry.filename() != "build") {
      copy_tree(entry, to / entry.filename(), leave_out);
    }
  }
}

void copy_grader(const fs::path& sources, const fs::path& root) {
  for (const char* name : {"forkjoin", "CMakeLists.txt", "CMakePresets.json", "cmake", "grader",
                           "environment.yml", "LICENSE", ".clangd"}) {
    copy_tree(sources / name, root / name,
              {sources / "grader/tests", sources / "grader/benchmarks",
               sources / "grader/authoring/templates"});
  }
}

Exercise copy_exercise(const Exercise& exercise, const fs::path& root, const Paths& leave_out) {
  Exercise copy = exercise;
  copy.root = root;
  copy_tree(exercise.folder(), copy.folder(), leave_out);
  copy_tree(exercise.root / own_card_file, root / own_card_file);
  write_file(copy.folder() / "exercise.yaml", assigned_manifest(exercise));
  return copy;
}

}  // namespace forkjoin
