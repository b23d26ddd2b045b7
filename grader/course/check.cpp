#include "course/check.hpp"

#include <algorithm>

namespace forkjoin {

const std::vector<Check>& all_checks() {
  static const std::vector<Check> checks = {
#define FORKJOIN_CHECK(id, ...) Check::id,
#include "course/checks.def"
#undef FORKJOIN_CHECK
  };
  return checks;
}

const CheckInfo& info_of(Check check) {
  static const std::vector<CheckInfo> table = {
#define FORKJOIN_CHECK(id, ...) {.name = #id, __VA_ARGS__},
#include "course/checks.def"
#undef FORKJOIN_CHECK
  };
  return table.at(static_cast<std::size_t>(check));
}

const std::string& name_of(Check check) {
  return info_of(check).name;
}

std::optional<Check> check_named(std::string_view name) {
  for (const Check check : all_checks()) {
    if (name_of(check) == name) {
      return check;
    }
  }
  return std::nullopt;
}

std::vector<Check> checks_with_suites() {
  std::vector<Check> checks = all_checks();
  std::erase_if(checks, [](Check check) { return info_of(check).suite.empty(); });
  return checks;
}

std::string ordinary_tests() {
  Strings patterns;
  for (const Check check : checks_with_suites()) {
    patterns.push_back(info_of(check).suite + ".*");
  }
  return "-" + join(patterns, ":");
}

}  // namespace forkjoin
