#include "classroom/results_json.hpp"

#include <nlohmann/json.hpp>

#include "classroom/notices.hpp"
#include "report/json_reader.hpp"
#include "report/terminal.hpp"

namespace forkjoin {
namespace {

Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

Json override_json(const std::optional<Override>& change) {
  return change ? Json{{"score", json_number(change->score)}, {"reason", change->reason}} : Json();
}

Json mark_json(const Mark& mark, const StudentGrades& grades) {
  Json json = result_json(mark.result);
  json["score"] = grades.is_held() ? Json() : json_number(mark.score());
  json["unassessed"] = json_number(mark.unassessed());
  json["graded_score"] = json_number(mark.result.score);
  json["late"] = mark.is_late();
  json["penalty"] = json_number(mark.penalty);
  json["override"] = override_json(mark.overridden);
  json["closed"] = mark.closed.empty() ? Json()
                                       : Json{{"points", json_number(mark.result.unassessed)},
                                              {"date", mark.closed}};
  json["regraded"] = mark.regraded ? Json{{"verdict", name_of(mark.regraded->verdict)},
                                          {"score", json_number(mark.regraded->score)},
                                          {"unassessed", json_number(mark.regraded->unassessed)}}
                                   : Json();
  json["notes"] = mark.answer == nullptr ? Strings() : mark.answer->notes;
  return json;
}

Json student_json(const StudentGrades& grades, const Assignment& assignment) {
  const Submission& student = *grades.student;
  Json json = {{"id", student.id},
               {"name", student.name},
               {"platform_id", text_or_null(student.platform_id)},
               {"team", text_or_null(student.team)},
               {"status", grades.status()},
               {"score", grades.is_held() ? Json() : json_number(grades.score())},
               {"max_score", json_number(assignment.max_score())},
               {"unassessed", json_number(grades.unassessed())},
               {"override", override_json(grades.overridden)},
               {"refusal", text_or_null(student.refusal)},
               {"notes", student.notes},
               {"results", Json::array()}};
  for (const Mark& mark : grades.marks) {
    json["results"].push_back(mark_json(mark, grades));
  }
  return json;
}

std::string score_in(const Json& json) {
  if (json.at("score").is_null()) {
    return "held";
  }
  return format_score(json.at("score"), json.at("max_score"), json.at("unassessed"));
}

// By exercise, and then "total".
std::vector<std::pair<std::string, std::string>> outcomes_in(const Json& student) {
  std::vector<std::pair<std::string, std::string>> outcomes;
  for (const Json& result : student.at("results")) {
    outcomes.emplace_back(result.at("exercise"),
                          result.at("verdict").get<std::string>() + " " + score_in(result));
  }
  outcomes.emplace_back("total", score_in(student));
  return outcomes;
}

using Outcomes = std::map<std::string, std::map<std::string, std::string>>;

Outcomes outcomes_by_student(const std::string& text) {
  Outcomes outcomes;
  try {
    const Json earlier = parse_json(text);
    for (const Json& student : earlier.at("students")) {
      const auto list = outcomes_in(student);
      outcomes[student.at("id")].insert(list.begin(), list.end());
    }
  } catch (const Json::exception&) {
    return {};  // There was no earlier run to compare with.
  }
  return outcomes;
}

}  // namespace

std::string results_json(const Gradebook& book) {
  Json json = {{"schema", json_schema},   {"title", book.assignment->title},
               {"seed", book.seed},       {"students", Json::array()},
               {"held", Json::array()},   {"regrade", Json::array()},
               {"copies", Json::array()}, {"warnings", warnings_on(book)}};
  for (const StudentGrades& grades : book.students) {
    json["students"].push_back(student_json(grades, *book.assignment));
    for (const Hold& hold : grades.holds) {
      static const Strings kinds = {"identity", "file", "lateness", "override"};
      json["held"].push_back({{"student", grades.student->id},
                              {"exercise", text_or_null(hold.exercise)},
                              {"kind", kinds.at(static_cast<std::size_t>(hold.kind))},
                              {"reason", hold.reason},
                              {"remedy", hold.remedy}});
    }
  }
  for (const auto& [grades, mark, reason] : book.regrades()) {
    json["regrade"].push_back({{"student", grades->student->id},
                               {"exercise", mark->result.exercise},
                               {"unassessed", json_number(mark->unassessed())},
                               {"reason", reason}});
  }
  for (const Copies& group : book.copies) {
    json["copies"].push_back({{"exercise", group.exercise},
                              {"of", text_or_null(group.published)},
                              {"students", group.students}});
  }
  return to_text(json);
}

std::vector<Change> changes_since(const std::string& earlier_json, const Gradebook& book,
                                  const std::string& always) {
  Outcomes earlier = outcomes_by_student(earlier_json);
  std::vector<Change> changes;
  const bool is_first_run = earlier.empty();
  for (const StudentGrades& grades : book.students) {
    const std::string& id = grades.student->id;
    for (const auto& [what, now] : outcomes_in(student_json(grades, *book.assignment))) {
      const std::string then = earlier[id].contains(what) ? earlier[id][what] : "none";
      if (id == always || (!is_first_run && then != now)) {
        changes.push_back({id, what, then, now});
      }
    }
    earlier.erase(id);
  }
  for (auto& [id, outcomes] : earlier) {
    changes.push_back({id, "total", outcomes["total"], "no longer among the submissions"});
  }
  return changes;
}

}  // namespace forkjoin
