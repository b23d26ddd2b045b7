// Compares a class's answers with each other, with the published ones and with earlier years'.
// Nothing here has any effect on a mark.
#pragma once

#include "classroom/similar_years.hpp"
#include "intake/submissions.hpp"
#include "report/json.hpp"
#include "similarity/compare.hpp"

namespace forkjoin {

// The file of the results folder that shows the answers side by side.
constexpr const char* similarity_page_name = "similarity.html";

struct ExerciseSimilarity {
  std::string exercise;
  std::vector<similarity::Document> documents;
  similarity::Comparison comparison;  // It points into the documents by number.
  std::string problem;                // Why the exercise was not compared, if it was not.
};

struct ClassSimilarity {
  std::vector<ExerciseSimilarity> exercises;
  Strings warnings;  // For the instructor.
};

// If SIM is missing or fails, the result says so.
ClassSimilarity compare_class(const Machine& machine, const Assignment& assignment,
                              const Submissions& work, const EarlierYears& earlier);

struct SimilarEntry {
  const ExerciseSimilarity* exercise = nullptr;
  const similarity::Match* match = nullptr;

  const similarity::Document& left() const { return exercise->documents[match->left.document]; }
  const similarity::Document& right() const { return exercise->documents[match->right.document]; }
};

// In the order of ranks_before(). The entries point into the argument.
std::vector<SimilarEntry> ranked_entries(const ClassSimilarity& found);

// The field `similar` of results.json, with the highest score first.
Json similar_json(const ClassSimilarity& found);

// For the summary: a sentence for each exercise that has similar answers.
Strings similarity_notices(const ClassSimilarity& found);

}  // namespace forkjoin
