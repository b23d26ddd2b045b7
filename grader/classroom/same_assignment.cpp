#include "classroom/same_assignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "report/json_reader.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

struct ReportedAssignment {
  std::string title;
  Strings exercises;
};

// Nothing if there is no report, or a damaged one: the next run writes it anew.
std::optional<ReportedAssignment> reported_assignment(const fs::path& results) {
  try {
    const Json report = parse_json(try_read_file(results / "results.json").value_or(""));
    ReportedAssignment reported{.title = report.at("title")};
    for (const Json& result : report.at("students").at(0).at("results")) {
      reported.exercises.push_back(result.at("exercise"));
    }
    return reported;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

void require_same_assignment(const fs::path& results, const Assignment& assignment, bool has_file,
                             const Submissions& work) {
  const std::optional<ReportedAssignment> earlier = reported_assignment(results);
  if (!earlier || std::ranges::none_of(work.students, &Submission::is_remembered)) {
    return;
  }
  const Strings ids = assignment.ids();
  const auto common = std::ranges::count_if(
      ids, [&](const std::string& id) { return std::ranges::count(earlier->exercises, id) > 0; });
  const bool has_title = earlier->title == assignment.title;
  const bool has_all = std::cmp_equal(common, earlier->exercises.size());
  const bool is_same = has_file ? has_all || (has_title && common > 0) : has_title && has_all;
  if (!is_same) {
    throw UsageError(fmt::format(
        "{} has marks for '{}' ({}), also of students who are not in this download. Grade with the "
        "same assignment, or grade the whole class, or give --out a folder of its own",
        display_path(results), earlier->title, join(earlier->exercises, ", ")));
  }
  if (std::cmp_less(common, ids.size()) &&
      std::ranges::any_of(work.deliveries, &Delivery::is_from_format_1)) {
    throw UsageError(fmt::format(
        "{} has no files for the exercises that were added; grade the whole class's download",
        display_path(results)));
  }
}

}  // namespace forkjoin
