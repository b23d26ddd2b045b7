#include "classroom/similar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "similarity/sim.hpp"

namespace forkjoin {
namespace {

// A team has one document, whose first author is the member under whom the results are stored.
// The mark may come from any of a student's attempts, so each is compared.
std::vector<similarity::Document> documents_of_class(const Submissions& work,
                                                     const Exercise& exercise) {
  std::map<std::string, std::vector<similarity::Author>> members;
  for (const Submission& student : work.students) {
    std::vector<similarity::Author>& team = members[student.graded_as];
    team.insert(student.id == student.graded_as ? team.begin() : team.end(),
                {student.id, student.name});
  }
  std::vector<similarity::Document> documents;
  for (const Submission& student : work.students) {
    if (student.id != student.graded_as || !student.answers.contains(exercise.id)) {
      continue;
    }
    for (const SubmittedAnswer& answer : student.answers.at(exercise.id)) {
      if (answer.choice == Choice::chosen) {
        documents.push_back(
            {.authors = members.at(student.id), .files = files_of(answer, exercise)});
      }
    }
  }
  return documents;
}

ExerciseSimilarity compare_exercise(const Machine& machine, const Exercise& exercise,
                                    const Submissions& work, const EarlierYears& earlier) {
  ExerciseSimilarity found{exercise.id, documents_of_class(work, exercise)};
  std::ranges::move(similarity::published_documents(exercise), std::back_inserter(found.documents));
  if (earlier.answers.contains(exercise.id)) {
    std::ranges::copy(earlier.answers.at(exercise.id), std::back_inserter(found.documents));
  }
  try {
    found.comparison = similarity::compare_documents(machine, found.documents,
                                                     similarity::read_base_code(exercise));
  } catch (const similarity::SimFailure& failure) {
    found.problem = failure.what();
  }
  return found;
}

}  // namespace

ClassSimilarity compare_class(const Machine& machine, const Assignment& assignment,
                              const Submissions& work, const EarlierYears& earlier) {
  ClassSimilarity all{.warnings = earlier.warnings};
  std::map<std::string, Strings> unchecked;  // The exercises, by the reason.
  for (const Assigned& assigned : assignment.exercises) {
    const ExerciseSimilarity& found =
        all.exercises.emplace_back(compare_exercise(machine, assigned.exercise, work, earlier));
    if (!found.problem.empty()) {
      unchecked[found.problem].push_back(found.exercise);
    }
    for (const std::size_t document : found.comparison.cut) {
      const similarity::Author& author = found.documents[document].authors[0];
      all.warnings.push_back(fmt::format(
          "{}, {}: the answer is so long that only its beginning was checked for similarity.",
          name_and_id({.id = author.id, .name = author.name}), found.exercise));
    }
  }
  for (const auto& [problem, exercises] : unchecked) {
    all.warnings.push_back(fmt::format(
        "Similarity was not checked{}: {}.",
        exercises.size() == all.exercises.size() ? "" : " in " + listed_in_words(exercises),
        problem));
  }
  return all;
}

std::vector<SimilarEntry> ranked_entries(const ClassSimilarity& found) {
  std::vector<SimilarEntry> entries;
  for (const ExerciseSimilarity& exercise : found.exercises) {
    for (const similarity::Match& match : exercise.comparison.matches) {
      entries.push_back({&exercise, &match});
    }
  }
  std::ranges::stable_sort(entries, [](const SimilarEntry& first, const SimilarEntry& second) {
    return similarity::ranks_before(*first.match, *second.match);
  });
  return entries;
}

Json similar_json(const ClassSimilarity& found) {
  std::vector<SimilarEntry> entries = ranked_entries(found);
  std::ranges::stable_sort(entries, std::greater(),
                           [](const SimilarEntry& entry) { return entry.match->score; });
  Json list = Json::array();
  for (const SimilarEntry& entry : entries) {
    Strings ids;
    for (const std::size_t document : entry.match->students) {
      ids.push_back(entry.exercise->documents[document].authors[0].id);
    }
    const similarity::Document& other = entry.right();
    const bool is_earlier = other.origin == similarity::Origin::earlier;
    list.push_back({{"exercise", entry.exercise->exercise},
                    {"students", ids},
                    {"of", other.source.empty() ? Json() : Json(other.source)},
                    {"score", json_number(entry.match->score)},
                    {"weak", entry.match->is_weak},
                    {"earlier_student", is_earlier ? Json(other.authors[0].id) : Json()}});
  }
  return list;
}

Strings similarity_notices(const ClassSimilarity& found) {
  Strings notices;
  for (const ExerciseSimilarity& exercise : found.exercises) {
    std::set<std::string> listed;
    std::set<std::string> strong;
    for (const similarity::Match& match : exercise.comparison.matches) {
      for (const std::size_t document : match.students) {
        const std::string& id = exercise.documents[document].authors[0].id;
        listed.insert(id);
        if (!match.is_weak) {
          strong.insert(id);
        }
      }
    }
    if (listed.empty()) {
      continue;
    }
    const std::size_t weak = listed.size() - strong.size();
    const std::string caution =
        strong.empty() ? ", with weak evidence" : fmt::format(", {} with weak evidence", weak);
    notices.push_back(fmt::format("{}: {} lists {}{}.", exercise.exercise, similarity_page_name,
                                  count_of(listed.size(), "answer"), weak == 0 ? "" : caution));
  }
  return notices;
}

}  // namespace forkjoin
