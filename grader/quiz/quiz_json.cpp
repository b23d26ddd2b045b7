#include "quiz/quiz_json.hpp"

#include <nlohmann/json.hpp>

namespace forkjoin {
namespace {

Json change_json(std::string_view kind, const std::string& question, const std::string& file,
                 const std::vector<ChangedLine>& lines) {
  Json json = {{"kind", kind}, {"question", question}, {"file", file}, {"lines", Json::array()}};
  for (const ChangedLine& changed : lines) {
    json["lines"].push_back(
        {{"line", changed.line}, {"before", changed.before}, {"after", changed.after}});
  }
  return json;
}

Json quiz_question_json(const QuizQuestion& question, const std::string& main_file) {
  Json json = change_json(question.kind, question.text, question.file, question.lines);
  json["answer"] = info_of(question.answer).name;
  json["also_seen"] = Json::array();
  for (const Prediction seen : question.also_seen) {
    json["also_seen"].push_back(info_of(seen).name);
  }
  json["verdict"] = question.verdict ? Json(name_of(*question.verdict)) : Json();
  json["finding"] = question.finding ? finding_json(*question.finding, main_file) : Json();
  json["time_ratio"] = question.time_ratio ? json_number(*question.time_ratio) : Json();
  json["evidence"] = question.evidence;
  json["why"] = question.why;
  json["lesson"] = question.lesson.empty() ? Json() : Json(question.lesson);
  return json;
}

}  // namespace

Json quiz_json(const Quiz& quiz) {
  Json json = {{"schema", json_schema},
               {"exercise", quiz.result.exercise},
               {"seed", quiz.result.seed},
               {"verdict", name_of(quiz.result.verdict)},
               {"changes_found", quiz.changes_found},
               {"changes_graded", quiz.changes_graded},
               {"questions", Json::array()}};
  for (const QuizQuestion& question : quiz.questions) {
    json["questions"].push_back(quiz_question_json(question, quiz.answer.files.at(0).name));
  }
  return json;
}

Json mutations_json(const Exercise& exercise, const Answer& answer,
                    const std::vector<Mutation>& mutations) {
  Json json = {{"schema", json_schema}, {"exercise", exercise.id}, {"changes", Json::array()}};
  for (const Mutation& mutation : mutations) {
    json["changes"].push_back(change_json(mutation.kind.name, mutation.question(),
                                          answer.files.at(mutation.file).name,
                                          changed_lines(answer, mutation)));
  }
  return json;
}

}  // namespace forkjoin
