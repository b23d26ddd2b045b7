#include "course/practice_target.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/yaml_field.hpp"

namespace forkjoin {
namespace {

const Strings target_source_names = {"measured", "estimated", "minimum"};

PracticeTarget read_practice_target(const Field& entry) {
  const auto fields =
      entry.members({"source", "speedup_over_stub", "seconds", "cores", "machine"}, {"source"});
  const auto number = [&](const char* key, double least, double most) {
    return fields.contains(key) ? fields.at(key).number(least, most) : 0;
  };
  const std::string source = fields.at("source").one_of(target_source_names);
  PracticeTarget target{
      .source = static_cast<TargetSource>(std::ranges::find(target_source_names, source) -
                                          target_source_names.begin()),
      .speedup = number("speedup_over_stub", 1e-6, 1e9),
      .seconds = number("seconds", 1e-12, 1e6),
      .cores = static_cast<int>(number("cores", 1, 4096)),
      .machine = fields.contains("machine") ? fields.at("machine").text() : ""};
  const bool is_minimum = target.source == TargetSource::minimum;
  if (is_minimum ? target.speedup == 0 : target.seconds == 0 || target.machine.empty()) {
    entry.reject(is_minimum ? "a minimum needs 'speedup_over_stub'"
                            : "a practice target needs 'seconds' and 'machine'");
  }
  return target;
}

std::vector<PracticeTarget> practice_targets_in(const Manifest& manifest) {
  return manifest.speed.practice_targets.value_or(std::vector<PracticeTarget>());
}

std::string with_three_digits(double value) {
  if (value >= 100) {
    return fmt::format("{:.0f}", value);
  }
  return fmt::format("{:.{}f}", value, value >= 10 ? 1 : 2);
}

}  // namespace

std::vector<PracticeTarget> read_practice_targets(const Field& list) {
  std::vector<PracticeTarget> targets;
  std::ranges::transform(list.items(), std::back_inserter(targets), read_practice_target);
  return targets;
}

const std::string& name_of(TargetSource source) {
  return target_source_names.at(static_cast<std::size_t>(source));
}

std::optional<PracticeTarget> minimum_target(Verdict stub, double pass_mark, double points_from) {
  double speedup = points_from > 0 && !earns_nothing(stub) ? pass_mark / points_from : 0;
  if (stub == Verdict::too_slow) {
    speedup = std::max(speedup, least_clear_speedup);
  }
  return speedup > 0 ? std::optional(PracticeTarget{.speedup = speedup}) : std::nullopt;
}

std::optional<PracticeTarget> target_for_timing(const Manifest& manifest, int usable_cores) {
  if (!manifest.speed.practice_targets) {
    return minimum_target(manifest.stub, manifest.speed.pass_mark, manifest.speed.points_from);
  }
  std::vector<PracticeTarget> targets = practice_targets_in(manifest);
  std::erase_if(targets, [&](const PracticeTarget& one) { return one.cores > usable_cores; });
  if (targets.empty()) {
    return std::nullopt;
  }
  return std::ranges::min(
      targets, {}, [](const PracticeTarget& one) { return std::pair(one.source, -one.cores); });
}

std::optional<PracticeTarget> estimated_target(const Manifest& manifest) {
  const std::vector<PracticeTarget> targets = practice_targets_in(manifest);
  const auto found = std::ranges::find(targets, TargetSource::estimated, &PracticeTarget::source);
  return found == targets.end() ? std::nullopt : std::optional(*found);
}

std::string format_speedup(double speedup) {
  return with_three_digits(speedup) + "x";
}

std::string format_call_time(double seconds) {
  return seconds < 1e-3 ? with_three_digits(seconds * 1e6) + " us"
                        : with_three_digits(seconds * 1e3) + " ms";
}

std::string describe_goal(const PracticeTarget& target) {
  return target.speedup > 0 ? format_speedup(target.speedup) + " the stub"
                            : format_call_time(target.seconds) + " for one call";
}

std::string describe_origin(const PracticeTarget& target) {
  switch (target.source) {
    case TargetSource::measured:
      return "measured on " + target.machine +
             (target.cores > 0 ? ", with " + count_of(target.cores, "core") : "");
    case TargetSource::estimated:
      return "estimated by the simulator for the " + target.machine;
    default:
      return "a minimum that was not measured, so the pass mark may need much more";
  }
}

}  // namespace forkjoin
