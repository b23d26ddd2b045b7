#include "classroom/results_json.hpp"

#include <nlohmann/json.hpp>

#include "classroom/marks_sheet.hpp"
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

Json credit_json(const Credit& credit) {
  Json groups = Json::array();
  for (const GroupCredit& one : credit.groups) {
    groups.push_back(
        {{"name", one.group->name},
         {"points", json_number(one.group->points)},
         {"verdict", name_of(one.verdict)},
         {"earned", one.is_assessed() ? Json(one.verdict == Verdict::passed) : Json()}});
  }
  return {{"score", json_number(credit.earned)},
          {"groups", groups},
          {"race_penalty", json_number(credit.before_penalty - credit.earned)}};
}

Json item_json(const ItemMark& mark, const StudentGrades& grades) {
  const RubricItem& item = *mark.item;
  const MarkedWork& work = mark.work();
  Strings files;
  for (const Document& document :
       work.written == nullptr ? std::vector<Document>() : work.written->documents) {
    if (document.problem.empty()) {
      files.push_back(copy_of_document(*grades.student, item.file, document));
    }
  }
  return {{"item", item.id},
          {"title", item.title},
          {"kind", name_of(item.kind)},
          {"exercise", text_or_null(item.exercise)},
          {"points", work.points ? json_number(*work.points) : Json()},
          {"score", grades.is_held() ? Json() : json_number(mark.score)},
          {"max_score", json_number(item.points)},
          {"unassessed", json_number(mark.unassessed())},
          {"late", mark.is_late()},
          {"penalty", json_number(mark.penalty)},
          {"comment", text_or_null(work.comment)},
          {"files", files},
          {"replaced", mark.replaced ? json_number(*mark.replaced->points) : Json()},
          {"closed", mark.closed.empty()
                         ? Json()
                         : Json{{"points", json_number(mark.open)}, {"date", mark.closed}}}};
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
  json.erase("subsets");
  json["partial_credit"] = mark.credit.applies() ? credit_json(mark.credit) : Json();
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
               {"pseudonym", text_or_null(grades.pseudonym)},
               {"results", Json::array()},
               {"rubric", Json::array()}};
  for (const ItemMark& mark : grades.items) {
    json["rubric"].push_back(item_json(mark, grades));
  }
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

// By exercise, by item, and then "total".
std::vector<std::pair<std::string, std::string>> outcomes_in(const Json& student) {
  std::vector<std::pair<std::string, std::string>> outcomes;
  for (const Json& result : student.at("results")) {
    outcomes.emplace_back(result.at("exercise"),
                          result.at("verdict").get<std::string>() + " " + score_in(result));
  }
  for (const Json& item : student.value("rubric", Json::array())) {
    outcomes.emplace_back(item.at("item"), score_in(item));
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
      outcomes[student.at("id")]["name"] = student.at("name");  // No item has that id.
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
  json["similar"] = similar_json(book.similarity);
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
        changes.push_back({name_and_id(*grades.student), what, then, now});
      }
    }
    earlier.erase(id);
  }
  for (auto& [id, outcomes] : earlier) {
    changes.push_back({name_and_id({.id = id, .name = outcomes["name"]}), "total",
                       outcomes["total"], "no longer among the submissions"});
  }
  return changes;
}

}  // namespace forkjoin
