// Copies with the edits that a student would make, and independent answers, in real exercises.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "backends/models.hpp"
#include "similarity/compare.hpp"
#include "similarity/sim.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

std::vector<std::uint64_t> canonical_hashes(const std::string& body) {
  return similarity::sorted_hashes(
      similarity::normalise(similarity::split_statements({{"a.cpp", "void f() {" + body + "}"}}))
          .statements);
}

TEST(SimilarEdits, EquivalentSpellingsHaveOneForm) {
  for (const auto& [first, second] :
       {std::pair("for (int i = 0; i < n; ++i) g(i);", "long k = 0; while (k < n) { g(k); k++; }"),
        {"for (;;) g();", "while (true) g();"},
        {"g(stdx::abs(a), std::ranges::min(a));", "g(simd::abs(a), min(a));"},
        {"a[i] += b;", "a[i] = a[i] + b;"},
        {"std::future<int> r = g();", "auto r = g();"},
        {"int a = g(1, 2), b, c = 0;", "int a = g(1, 2); int c = 0;"},
        {"g(static_cast<double>(i));", "g((double) i);"},
        {"std::scoped_lock l(m);", "lock_guard<mutex> l(m);"},
        {"std::vector<std::jthread> v; return std::nullopt;", "vector<jthread> v; return nullopt;"},
        {"for (std::jthread& t : v) g(256);", "for (auto& t : v) g(size);"}}) {
    EXPECT_EQ(canonical_hashes(first), canonical_hashes(second)) << first;
  }
  EXPECT_NE(canonical_hashes("a += b;"), canonical_hashes("a = c + b;"));
  EXPECT_NE(canonical_hashes("std::mutex m;"), canonical_hashes("std::barrier m;"));
}

class SimilarEditsInClass : public testing::Test {
 protected:
  using Answers = std::map<std::string, std::string>;  // By student.

  void SetUp() override {
    NEEDS(!similarity::find_sim().empty(), "similar answers (similarity-tester is not installed)");
    std::string ignored;
    std::string* text = &ignored;
    for (const std::string& line :
         lines_of(read_file(source_folder() / "grader/tests/unit/similar_edits.txt"))) {
      if (line.starts_with("@@ ")) {
        text = &samples[words_of(line).at(1)][words_of(line).at(2)];
      } else {
        *text += line + "\n";
      }
    }
  }

  Exercise exercise_named(const std::string& id) const {
    return select_exercises(exercises, {id}).at(0);
  }

  // "STUDENT+STUDENT=OF" for each entry, by rank.
  Strings entries(const std::string& id, const Answers& answers) const {
    const Exercise exercise = exercise_named(id);
    std::vector<similarity::Document> documents = similarity::published_documents(exercise);
    for (const auto& [student, text] : answers) {
      documents.push_back({.authors = {{student, student}}, .files = {{"a.cpp", text}}});
    }
    Strings list;
    for (const similarity::Match& match :
         compare_documents(this_machine(), documents, similarity::read_base_code(exercise))
             .matches) {
      Strings students;
      for (const std::size_t document : match.students) {
        students.push_back(documents[document].authors[0].id);
      }
      list.push_back(join(students, "+") + "=" + documents[match.right.document].source);
    }
    return list;
  }

  std::vector<Exercise> exercises = load_exercises(source_folder(), model_names());
  std::map<std::string, Answers> samples;  // By exercise.
};

TEST_F(SimilarEditsInClass, CopiesAreListedAndIndependentAnswersAndStubsAreNot) {
  ASSERT_EQ(samples.size(), 6);
  for (auto& [id, answers] : samples) {
    const std::string stub = read_file(exercise_named(id).stub());
    answers["stub"] = stub;
    answers["empty"] = "";
    answers["begun"] = answers["begun2"] = replace_all(stub, "// TODO", "std::mutex m; //");
    Strings expected = {"copy-of-reference=reference"};
    if (answers.contains("copy-of-author")) {
      expected.emplace_back("author+copy-of-author=");
    }
    if (answers.contains("copy-of-alternative")) {
      expected.emplace_back("copy-of-alternative=alternatives/stop_token.cpp");
    }
    Strings found = entries(id, answers);
    std::ranges::sort(found);
    std::ranges::sort(expected);
    EXPECT_EQ(found, expected) << id;
  }
}

TEST_F(SimilarEditsInClass, AnUnpublishedAnswerIsFoundEvenIfTheWholeClassHasIt) {
  Answers answers;
  for (int seat = 10; seat < 22; ++seat) {
    answers[fmt::format("s{}", seat)] = replace_all(
        samples.at("channel").at("author"), "done = true;", fmt::format("done = 1; g{}();", seat));
  }
  const std::string list = join(entries("channel", answers), " ");
  for (const auto& [student, text] : answers) {
    EXPECT_CONTAINS(list, student);
  }
}

TEST(SimilarEdits, WeakEvidenceRanksAfterAnyOther) {
  EXPECT_TRUE(similarity::ranks_before({.score = 0.7}, {.score = 1, .is_weak = true}));
}

}  // namespace
}  // namespace forkjoin
