#include "assignment/partial_credit.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "course/yaml_field.hpp"

namespace forkjoin {
namespace {

TestGroup read_test_group(const Field& entry) {
  const auto fields =
      entry.members({"name", "tests", "points", "stub_passes"}, {"name", "tests", "points"});
  TestGroup group{.name = join(words_of(fields.at("name").text()), " "),
                  .points = fields.at("points").number(0.01, 1000),
                  .stub_passes = fields.contains("stub_passes") && fields.at("stub_passes").truth(),
                  .place = entry.place()};
  const Field& tests = fields.at("tests");
  for (const Field& pattern : tests.node.IsSequence() ? tests.items() : std::vector{tests}) {
    group.patterns.push_back(pattern.text());
  }
  if (group.patterns.empty()) {
    tests.reject("'tests' is empty; name a suite, a test or a pattern such as 'Large*'");
  }
  return group;
}

}  // namespace

double points_for_correctness(const Manifest& manifest) {
  return manifest.max_score() - (manifest.has(Check::speed) ? manifest.points.at(Check::speed) : 0);
}

std::vector<TestGroup> read_test_groups(const Field& field, const Exercise& exercise) {
  std::vector<TestGroup> groups;
  double total = 0;
  for (const Field& entry : field.items()) {
    const TestGroup group = read_test_group(entry);
    if (std::ranges::count(groups, group.name, &TestGroup::name) > 0) {
      entry.reject(
          fmt::format("there is already a group '{}'; give each its own name", group.name));
    }
    total += group.points;
    groups.push_back(group);
  }
  if (const double most = points_for_correctness(exercise.manifest); total > most + 0.005) {
    field.reject(
        fmt::format("the groups are worth {:g} points, and {} has {:.4g} that are not for speed; "
                    "lower theirs, or raise the exercise's 'points'",
                    total, exercise.id, most));
  }
  return groups;
}

bool names_test(const std::string& pattern, const std::string& test) {
  const Strings names = {test, std::string(before(test, ".")), std::string(after(test, "."))};
  return std::ranges::any_of(names, [&](const std::string& name) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  });
}

}  // namespace forkjoin
