#include "classroom/similar_years.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "course/source_code.hpp"
#include "intake/download.hpp"
#include "intake/file_choice.hpp"
#include "intake/folder_hash.hpp"
#include "intake/names.hpp"
#include "report/json_reader.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

using AnswersByExercise = std::map<std::string, std::vector<similarity::Document>>;

fs::path last_parts_of(const fs::path& path, std::ptrdiff_t count) {
  fs::path tail;
  const std::ptrdiff_t all = std::distance(path.begin(), path.end());
  for (auto part = std::next(path.begin(), all - std::min(all, count)); part != path.end();
       ++part) {
    tail /= *part;
  }
  return tail;
}

// The folder's name, with as many of its parents as tell it from the others: "2025/hw2".
std::string name_of_year(const fs::path& folder, const Paths& all) {
  for (std::ptrdiff_t count = 1;; ++count) {
    const fs::path name = last_parts_of(folder, count);
    const auto has_name = [&](const fs::path& other) {
      return last_parts_of(other, count) == name;
    };
    if (name == folder || (name != "reference" && std::ranges::count_if(all, has_name) == 1)) {
      return printable_name(name.string());
    }
  }
}

// By the name of their folder under sources/. Without results.json, the folders' names must do.
std::map<std::string, similarity::Author> reported_authors(const fs::path& results) {
  std::map<std::string, similarity::Author> authors;
  try {
    const Hash hash = hash_of_folder(results);
    const Json report = parse_json(try_read_file(results / "results.json").value_or(""));
    for (const Json& student : report.at("students")) {
      authors[safe_file_name(student.at("id"), hash)] = {student.at("id"), student.at("name")};
    }
  } catch (const Json::exception&) {
    return {};
  }
  return authors;
}

AnswersByExercise answers_in_results(const fs::path& results, const Assignment& assignment) {
  AnswersByExercise answers;
  std::map<std::string, similarity::Author> authors = reported_authors(results);
  const Strings assigned = assignment.ids();
  for (const fs::path& exercise : entries_of(results / "sources")) {
    const std::string id = present_name(assignment.course, exercise.filename());
    if (std::ranges::count(assigned, id) == 0) {
      continue;
    }
    for (const fs::path& folder : entries_of(exercise / "students")) {
      const std::string name = printable_name(folder.filename().string());
      similarity::Document document{
          .authors = {authors.try_emplace(name, name, name).first->second}};
      for (const fs::path& file : code_files_below(folder)) {
        document.files.push_back({file.lexically_relative(folder), decode_text(read_file(file))});
      }
      answers[id].push_back(std::move(document));
    }
  }
  return answers;
}

// Every file that could be an answer. Whose it is and when it came do not have to be certain.
AnswersByExercise answers_in_download(const Machine& machine, const fs::path& path,
                                      const Assignment& assignment, const fs::path& results) {
  AnswersByExercise answers;
  const auto is_student = [](const std::string&) { return false; };
  for (const Delivery& delivery :
       read_download(machine, path, assignment, is_student, results).deliveries) {
    const Owner& owner = delivery.owner;
    std::vector<const Attempt*> attempts;
    for (const Attempt& attempt : delivery.attempts) {
      attempts.push_back(&attempt);
    }
    for (const Assigned& assigned : assignment.exercises) {
      for (std::size_t i = 0; i < attempts.size(); ++i) {
        for (const SubmittedAnswer& answer :
             answers_by_rule(attempts, i, assigned.exercise, assignment)) {
          answers[assigned.exercise.id].push_back(
              {.authors = {{owner.id, owner.name.empty() ? owner.id : owner.name}},
               .files = files_of(answer, assigned.exercise)});
        }
      }
    }
  }
  return answers;
}

AnswersByExercise answers_of_year(const Machine& machine, const fs::path& folder,
                                  const Assignment& assignment, const fs::path& results) {
  if (fs::exists(results) && fs::equivalent(folder, results)) {
    throw UsageError(
        fmt::format("'earlier' names {}, which is this class's own folder of results; leave it out",
                    display_path(folder)));
  }
  const bool has_results =
      fs::exists(folder / "state/class.json") || fs::exists(folder / "results.json");
  try {
    return has_results ? answers_in_results(folder, assignment)
                       : answers_in_download(machine, folder, assignment, results);
  } catch (const UsageError& problem) {
    throw UsageError(fmt::format("under 'earlier' in the assignment, {}", problem.what()));
  }
}

}  // namespace

EarlierYears read_earlier_years(const Machine& machine, const Assignment& assignment,
                                const fs::path& results) {
  Paths folders;
  for (const fs::path& path : assignment.earlier) {
    const fs::path folder = (fs::absolute(path) / "").lexically_normal().parent_path();
    if (std::ranges::count(folders, folder) == 0 && !assignment.exercises.empty()) {
      folders.push_back(folder);
    }
  }
  EarlierYears years;
  for (const fs::path& folder : folders) {
    const std::string year = name_of_year(folder, folders);
    AnswersByExercise found = answers_of_year(machine, folder, assignment, results);
    if (found.empty()) {
      years.warnings.push_back(fmt::format(
          "{}, under 'earlier', has no answer to any of these exercises.", display_path(folder)));
    }
    for (auto& [exercise, documents] : found) {
      for (similarity::Document& document : documents) {
        document.origin = similarity::Origin::earlier;
        document.source = year;
        years.answers[exercise].push_back(std::move(document));
      }
    }
  }
  return years;
}

}  // namespace forkjoin
