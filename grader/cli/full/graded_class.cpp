#include "cli/full/graded_class.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "classroom/store.hpp"
#include "cli/full/classroom.hpp"
#include "intake/folder_hash.hpp"
#include "intake/names.hpp"
#include "quiz/question.hpp"
#include "report/json_reader.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

struct ReportedStudent {
  Submission person;  // Only who they are.
  std::vector<Result> results;
};

struct ReportedClass {
  std::string title;
  std::vector<ReportedStudent> students;
};

ReportedClass read_reported_class(const fs::path& results) {
  const fs::path file = results / "results.json";
  const std::optional<std::string> text = try_read_file(file);
  if (!text) {
    throw UsageError(fmt::format(
        "'{}' has no results.json; --class takes the folder that `forkjoin grade` wrote with --out",
        results.string()));
  }
  try {
    const Json report = parse_json(*text);
    ReportedClass reported{.title = report.at("title")};
    for (const Json& student : report.at("students")) {
      const auto optional_text = [&](const char* key) {
        return student.contains(key) && student.at(key).is_string() ? student.at(key) : Json("");
      };
      ReportedStudent& read = reported.students.emplace_back();
      read.person = {.id = student.at("id"),
                     .name = student.at("name"),
                     .aliases = {optional_text("platform_id").get<std::string>()},
                     .team = optional_text("team")};
      for (Json result : student.at("results")) {
        result["score"] = 0;  // It is null for a student who is held.
        read.results.push_back(parse_result(result));
      }
    }
    return reported;
  } catch (const std::exception&) {
    throw UsageError(fmt::format("{} is damaged; delete it, and run `forkjoin grade` again",
                                 display_path(file)));
  }
}

// A team's files are kept under the id of one member.
fs::path graded_main_file(const fs::path& results, const ReportedClass& reported,
                          const Submission& person, const Exercise& exercise) {
  const Hash hash = hash_of_folder(results);
  const auto file_of = [&](const std::string& id) {
    return results / "sources" / exercise.id / "students" / safe_file_name(id, hash) /
           exercise.file_name;
  };
  for (const ReportedStudent& other : reported.students) {
    const bool is_team_mate = !person.team.empty() && other.person.team == person.team;
    if (is_team_mate && !fs::exists(file_of(person.id)) && fs::exists(file_of(other.person.id))) {
      return file_of(other.person.id);
    }
  }
  return file_of(person.id);
}

}  // namespace

std::string GradedStudent::label() const {
  return printable_name(name.empty() ? id : name_and_id({.id = id, .name = name}));
}

Assignment assignment_of_results(Context& context, const QuizArguments& arguments) {
  const fs::path results = arguments.results.value();
  const ReportedClass reported = read_reported_class(results);
  const std::string recorded =
      try_read_file(Store(results).folder() / "assignment.txt").value_or("");
  if (!arguments.assignment && !recorded.empty() && !fs::is_regular_file(recorded)) {
    throw UsageError(fmt::format(
        "the class was graded with {}, which is no longer there; name it with --assignment",
        recorded));
  }
  AssignmentArguments source{.file = arguments.assignment};
  if (!source.file && !recorded.empty()) {
    source.file = recorded;
  }
  Assignment assignment =
      named_assignment(context, source).value_or(plain_assignment(context.exercises()));
  assignment.title = reported.title;

  Strings graded;
  for (const Result& result :
       reported.students.empty() ? std::vector<Result>() : reported.students[0].results) {
    graded.push_back(result.exercise);
    if (std::ranges::count(assignment.ids(), graded.back()) == 0) {
      throw UsageError(
          fmt::format("{} has results for '{}', which is not in {}; name the class's assignment "
                      "file with --assignment, or run `forkjoin grade` again",
                      display_path(results), result.exercise, source.file.value_or("the course")));
    }
  }
  if (!arguments.name.empty() && std::ranges::count(graded, arguments.name) == 0) {
    throw UsageError(fmt::format("{} has no results for '{}'; {}", display_path(results),
                                 arguments.name, suggestion(arguments.name, graded)));
  }
  std::erase_if(assignment.exercises, [&](const Assigned& assigned) {
    const std::string& id = assigned.exercise.id;
    return arguments.name.empty() ? std::ranges::count(graded, id) == 0 : id != arguments.name;
  });
  return assignment;
}

std::vector<GradedStudent> read_graded_students(const fs::path& results,
                                                const Assignment& assignment) {
  const ReportedClass reported = read_reported_class(results);
  std::vector<GradedStudent> students;
  for (const auto& [person, graded] : reported.students) {
    GradedStudent student{.id = person.id,
                          .name = person.name,
                          .file_stem = safe_file_name(person.id, hash_of_folder(results))};
    for (const Assigned& assigned : assignment.exercises) {
      const Exercise& exercise = assigned.exercise;
      const auto result = std::ranges::find(graded, exercise.id, &Result::exercise);
      if (result == graded.end() || !is_fit_for_quiz(*result)) {
        continue;
      }
      const fs::path file = graded_main_file(results, reported, person, exercise);
      if (fs::is_regular_file(file)) {
        student.passing.push_back({&assigned, file});
      } else {
        student.without_files.push_back(exercise.id);
      }
    }
    students.push_back(std::move(student));
  }
  return students;
}

std::string id_of_graded_student(const fs::path& results, const std::string& who) {
  std::vector<Submission> people;
  for (const ReportedStudent& student : read_reported_class(results).students) {
    people.push_back(student.person);
  }
  return find_student(people, who).id;
}

}  // namespace forkjoin
