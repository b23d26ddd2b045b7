#include "course/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "course/language.hpp"
#include "course/practice_target.hpp"
#include "course/yaml_field.hpp"

namespace forkjoin {
namespace {

void read_points(const Field& field, Manifest& manifest) {
  Strings scored;
  for (const Check check : all_checks()) {
    if (info_of(check).scope != Scope::gate && info_of(check).scope != Scope::explored) {
      scored.push_back(name_of(check));
    }
  }
  for (const auto& [name, value] : field.members(scored, {})) {
    manifest.points[check_named(name).value_or(Check::tests)] = value.number(0, 1000);
  }
  const Check deciding = manifest.deciding_check();
  if (!manifest.has(deciding) || manifest.points[deciding] == 0) {
    field.reject(fmt::format("a stub that is {} fails '{}', so give that check points",
                             name_of(manifest.stub), name_of(deciding)));
  }
  for (const auto& [check, points] : manifest.points) {
    if (check < deciding && points > 0) {
      field.reject(
          fmt::format("the stub would earn the points for '{}'; set them to 0", name_of(check)));
    }
  }
}

SpeedMarks read_speed(const Field& field) {
  const bool is_handout = field.node.IsMap() && field.node["practice_targets"];
  const Strings keys =
      is_handout ? Strings{"practice_targets"} : Strings{"pass_mark", "points_from"};
  const auto marks = field.members(keys + Strings{"advice_for"}, keys);
  SpeedMarks speed{.pass_mark = 1};
  if (is_handout) {
    speed.practice_targets = read_practice_targets(marks.at("practice_targets"));
  } else {
    speed.pass_mark = marks.at("pass_mark").number(0.01, 1);
    speed.points_from = marks.at("points_from").number(0, 1);
  }
  if (speed.points_from >= speed.pass_mark) {
    field.reject("'points_from' must be below 'pass_mark'");
  }
  if (marks.contains("advice_for")) {
    const Field& list = marks.at("advice_for");
    for (const Field& item : list.node.IsSequence() ? list.items() : std::vector{list}) {
      const std::string name = item.named("bottleneck").one_of(bottleneck_names());
      speed.advice_for.push_back(bottleneck_named(name).value_or(Bottleneck::unknown));
    }
  }
  return speed;
}

Verdict read_stub(const Field& field) {
  Strings faults = verdict_names();
  std::erase_if(faults, [](const std::string& name) {
    const Verdict verdict = verdict_named(name).value_or(Verdict::passed);
    return exit_code(verdict) != 1 || info_of(check_that_finds(verdict)).scope == Scope::gate;
  });
  const Field verdict = field.named("stub verdict");
  return verdict_named(verdict.one_of(faults)).value_or(Verdict::wrong_answer);
}

Strings read_former_ids(const Field& field) {
  Strings ids;
  for (const Field& id : field.node.IsSequence() ? field.items() : std::vector{field}) {
    if (id.text().find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
      id.reject("'formerly' takes an id or a list of them, such as [old-name, newer-name]");
    }
    ids.push_back(id.text());
  }
  return ids;
}

// No name may be among those that are `taken`.
Strings read_file_names(const Field& field, Strings taken) {
  Strings names;
  for (const Field& item : field.node.IsSequence() ? field.items() : std::vector{field}) {
    const std::string name = item.text();
    if (!is_code(name) || !is_plain_relative_path(name) ||
        name.find_first_of("/ ,;") != std::string::npos) {
      item.reject(fmt::format(
          "'{}' is not the name of a source file or a header in the exercise's folder; write a "
          "list such as [queue.cpp, node.hpp]",
          name));
    }
    if (std::ranges::count(taken, name) > 0) {
      item.reject(fmt::format("'{}' is listed twice, or holds the tests or the benchmark", name));
    }
    taken.push_back(name);
    names.push_back(name);
  }
  return names;
}

void read_shape(const std::map<std::string, Field>& fields, Manifest& manifest) {
  const Strings drivers = {"test.cpp", "bench.cpp"};
  if (fields.contains("files")) {
    manifest.files = read_file_names(fields.at("files"), drivers);
  }
  if (fields.contains("given")) {
    manifest.given = read_file_names(fields.at("given"), drivers + manifest.files);
  }
  manifest.program = fields.contains("program") && fields.at("program").truth();
  if (manifest.files.empty()) {
    return;
  }
  if (manifest.program && is_header(manifest.files[0])) {
    fields.at("files").reject("the first file of a whole program is the one with `main`");
  }
  const Language language = language_of(manifest.files[0]).value_or(Language::cpp);
  for (const std::string& name : manifest.files + manifest.given) {
    if (language_of(name).value_or(language) != language) {
      fields.at("files").reject(
          fmt::format("'{}' is not {}; an exercise has one language", name, name_of(language)));
    }
  }
}

// The simulator has the instructions of compute capability 9.0, and four devices.
void read_gpu_needs(const std::map<std::string, Field>& fields, Manifest& manifest) {
  for (const char* key : {"compute_capability", "gpus"}) {
    if (fields.contains(key) && manifest.model != "cuda") {
      fields.at(key).reject(fmt::format("'{}' is only for the model cuda", key));
    }
  }
  if (fields.contains("compute_capability")) {
    const std::string name =
        fields.at("compute_capability").one_of({"7.5", "8.0", "8.6", "8.9", "9.0", "9.0a"});
    manifest.gpu.capability = (10 * (name[0] - '0')) + (name[2] - '0');
    manifest.gpu.is_architecture_specific = name.ends_with('a');
  }
  if (fields.contains("gpus")) {
    manifest.gpu.gpus = std::stoi(fields.at("gpus").one_of({"1", "2", "3", "4"}));
  }
  if (manifest.gpu.gpus > 1 &&
      (manifest.has(Check::speed) || manifest.gpu.is_architecture_specific)) {
    fields.at("gpus").reject(
        "several GPUs are always simulated, so the exercise can neither be timed nor need 9.0a");
  }
  const bool needs_simulator =
      manifest.has(Check::races) || manifest.has(Check::parallelism) || manifest.has(Check::budget);
  if (manifest.gpu.is_architecture_specific && needs_simulator) {
    fields.at("points").reject("the simulator cannot run 9.0a, so name only 'tests' and 'speed'");
  }
}

int read_whole_number(const std::map<std::string, Field>& fields, const std::string& key, int least,
                      int most) {
  const double number = fields.at(key).number(least, most);
  if (number != std::floor(number)) {
    fields.at(key).reject(fmt::format("'{}' must be a whole number", key));
  }
  return static_cast<int>(number);
}

void read_effort(const std::map<std::string, Field>& fields, Manifest& manifest) {
  if (fields.contains("difficulty")) {
    manifest.difficulty = fields.at("difficulty").one_of({"easy", "medium", "hard"});
  }
  if (fields.contains("minutes")) {
    manifest.minutes = read_whole_number(fields, "minutes", 1, 6000);
  }
}

Manifest read_manifest(const Field& root, const Strings& known_models) {
  const Strings required = {"title", "order", "model", "stub", "points"};
  const auto fields =
      root.members(required + Strings{"optional", "speed", "forbidden", "advice", "time_limit",
                                      "lesson", "formerly", "simd", "files", "given", "program",
                                      "compute_capability", "gpus", "difficulty", "minutes"},
                   required);
  Manifest manifest;
  manifest.title = fields.at("title").text();
  manifest.order = read_whole_number(fields, "order", 0, 1000);
  read_effort(fields, manifest);
  manifest.model = fields.at("model").one_of(known_models);
  read_shape(fields, manifest);
  manifest.stub = read_stub(fields.at("stub"));
  read_points(fields.at("points"), manifest);
  read_gpu_needs(fields, manifest);
  if (manifest.has(Check::speed) != fields.contains("speed")) {
    fields.at("points").reject("a timed exercise needs both 'speed' points and 'speed' marks");
  }
  for (const auto& [key, field] : fields) {
    if (key == "speed") {
      manifest.speed = read_speed(field);
    } else if (key == "optional") {
      manifest.optional = field.truth();
    } else if (key == "simd") {
      manifest.simd = field.truth();
      if (manifest.simd && !manifest.has(Check::speed)) {
        field.reject("'simd' explains a slow verdict, so the exercise must be timed");
      }
    } else if (key == "time_limit") {
      manifest.time_limit = field.number(0.1, 600);
    } else if (key == "lesson") {
      manifest.lesson = field.text();
    } else if (key == "formerly") {
      manifest.formerly = read_former_ids(field);
    } else if (key == "advice") {
      for (const auto& [name, text] : field.members(verdict_names(), {})) {
        manifest.advice[verdict_named(name).value_or(Verdict::passed)] = text.text();
      }
    } else if (key == "forbidden") {
      for (const auto& [name, reason] : field.members({}, {})) {
        manifest.forbidden[name] = reason.text();
      }
    }
  }
  return manifest;
}

}  // namespace

double Manifest::max_score() const {
  double total = 0;
  for (const auto& entry : points) {
    total += entry.second;
  }
  return total;
}

Manifest parse_manifest(std::string_view bytes, const std::string& file_name,
                        const Strings& known_models) {
  return read_manifest(parse_yaml(bytes, "the manifest", file_name, "docs/writing-an-exercise.md"),
                       known_models);
}

}  // namespace forkjoin
