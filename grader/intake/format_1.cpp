#include "intake/format_1.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "assignment/person_name.hpp"
#include "intake/folder_hash.hpp"
#include "intake/names.hpp"
#include "report/json_reader.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

[[noreturn]] void reject_report(const fs::path& results) {
  throw UsageError(fmt::format("{} is damaged; delete it, and grade the whole class again",
                               display_path(results / "results.json")));
}

Delivery reported_delivery(const fs::path& results, const Json& student,
                           const Assignment& assignment) {
  const std::string id = student.at("id");
  const Hash hash = hash_of_folder(results);
  Delivery delivery{.owner = {.id = id, .name = student.at("name")},
                    .refusal = student.at("refusal").is_null() ? "" : student.at("refusal"),
                    .is_remembered = true,
                    .is_identified = true,
                    .is_from_format_1 = true};
  Attempt on_time{.predates_companions = true, .arrival = {.overdue = marked_on_time}};
  Attempt late{.predates_companions = true, .arrival = {.overdue = marked_late}};
  const std::map<std::string, std::string> digests = reported_digests(results, student);
  for (const Json& result : student.at("results")) {
    const std::string exercise_id = result.at("exercise");
    const auto exercise = std::ranges::find(assignment.course, exercise_id, &Exercise::id);
    if (result.at("verdict") == "missing" || exercise == assignment.course.end()) {
      continue;
    }
    const auto source = try_read_file(results / "sources" / exercise_id / "students" /
                                      safe_file_name(id, hash) / exercise->file_name);
    if (!source) {
      delivery.refusal = "its files are no longer in sources/; grade a download that has them";
      continue;
    }
    (result.at("late") == true ? late : on_time)
        .files.push_back(
            {result.at("file"), *source,
             digests.contains(exercise_id) ? digests.at(exercise_id) : digest(*source, hash)});
  }
  if (!on_time.files.empty() || late.files.empty()) {
    delivery.attempts.push_back(std::move(on_time));
  }
  if (!late.files.empty()) {
    delivery.attempts.push_back(std::move(late));
  }
  return delivery;
}

bool handed_in(const Json& student) {
  return student.at("status") != "no submission" &&
         !contains(student.at("results").dump(), "\"nothing was handed in\"");
}

}  // namespace

Json reported_students(const fs::path& results) {
  const std::optional<std::string> text = try_read_file(results / "results.json");
  if (!text || !fs::exists(results / "state/class.json")) {
    return Json::array();
  }
  const Json report = parse_json(*text);
  if (!report.is_object() || !report.contains("students")) {
    reject_report(results);
  }
  return report.at("students");
}

std::map<std::string, std::string> reported_digests(const fs::path& results, const Json& student) {
  std::map<std::string, std::string> digests;
  const fs::path folder =
      results / "state/results" / safe_file_name(student.at("id"), hash_of_folder(results));
  for (const Json& result : student.at("results")) {
    const std::string exercise = result.at("exercise");
    const Json record = parse_json(try_read_file(folder / (exercise + ".json")).value_or(""));
    if (result.at("verdict") != "missing" && record.is_object() && record.contains("key")) {
      digests[exercise] = before(record.at("key").get<std::string>(), " ");
    }
  }
  return digests;
}

std::vector<Delivery> deliveries_in_reports(const fs::path& results, const Assignment& assignment) {
  std::vector<Delivery> deliveries;
  try {
    for (const Json& student : reported_students(results)) {
      if (handed_in(student)) {
        deliveries.push_back(reported_delivery(results, student, assignment));
      }
    }
  } catch (const Json::exception&) {
    reject_report(results);
  }
  return deliveries;
}

bool was_misnamed(const Delivery& reported, const Delivery& fresh) {
  const std::string& id = reported.owner.id;
  bool is_in_name = std::ranges::count(name_words(fresh.owner.id), name_key(id)) > 0;
  for (const DeliveredFile& file : reported.attempts.back().files) {
    const std::vector<DeliveredFile>& files = fresh.attempts.back().files;
    const auto same = std::ranges::find(files, file.digest, &DeliveredFile::digest);
    if (same == files.end()) {
      return false;
    }
    is_in_name |= same->path.starts_with(id + "/");
  }
  return is_in_name;
}

}  // namespace forkjoin
