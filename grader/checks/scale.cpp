#include "checks/scale.hpp"

#include <algorithm>
#include <map>

#include "checks/suites.hpp"
#include "checks/test_list.hpp"
#include "sandbox/process.hpp"
#include "timing/comparison.hpp"

namespace forkjoin {
namespace {

constexpr int largest_team = 16;

// By the number of ranks. Of several calls, the fastest.
std::map<int, ScalePoint> points_in(const std::vector<Strings>& records) {
  std::map<int, ScalePoint> points;
  for (const Strings& record : records) {
    const auto number = [&](std::size_t index) {
      const double value = leading_number<double>(field(record, index)).value_or(0);
      return value >= 0 && value < 1e18 ? value : 0;
    };
    const int ranks = leading_number<int>(field(record, 1)).value_or(0);
    if (field(record, 0) == "cost" && ranks >= 2 && ranks <= largest_team &&
        (!points.contains(ranks) || number(5) < points[ranks].seconds)) {
      points[ranks] = {ranks, number(2), number(3), number(4), number(5)};
    }
  }
  return points;
}

}  // namespace

ScaleRun count_on_each_team(const Setting& setting, const Product& checked) {
  Launch launch = test_launch(checked.file, "Scale.*");
  launch.environment = launch.environment + sanitizer_environment(setting.model);
  launch.ranks = largest_team;
  const ProgramRun run = run_tests(setting, checked, launch);
  ScaleRun counted{.tests = conclude_tests(run)};
  if (counted.tests.status == Status::passed) {
    for (auto [ranks, point] : points_in(run.records)) {
      point.seconds.reset();
      counted.points.push_back(point);
    }
  }
  return counted;
}

int ranks_to_time(const Machine& machine) {
  return std::min(static_cast<int>(machine.cores().physical), largest_team);
}

CheckResult time_on_each_team(const Setting& setting, const Product& plain,
                              std::vector<ScalePoint>& points) {
  Launch launch = test_launch(plain.file, "Scale.*");
  launch.repeats = 9;
  launch.arguments.push_back("--gtest_repeat=" + std::to_string(launch.repeats));
  launch.environment.emplace_back("FORKJOIN_TIMING=1");
  launch.sanitized = false;
  launch.ranks = ranks_to_time(setting.machine);
  launch.cores = setting.machine.cores().numbers;
  launch.cores.resize(launch.ranks);
  const Descriptor lock = lock_timing(throw_if_interrupted);
  const ProgramRun run = run_tests(setting, plain, launch);
  std::map<int, ScalePoint> timed = points_in(run.records);
  for (ScalePoint& point : points) {
    point.seconds = timed[point.ranks].seconds;
  }
  return conclude_tests(run);
}

}  // namespace forkjoin
