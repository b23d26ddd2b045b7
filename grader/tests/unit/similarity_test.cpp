// The search for similar answers, from preparing the code to the page. Nothing is built.
#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "backends/models.hpp"
#include "classroom/similar_code.hpp"
#include "classroom/similar_page.hpp"
#include "similarity/sim.hpp"
#include "similarity/variants.hpp"
#include "support/error.hpp"
#include "tests/unit/intake_fixture.hpp"

namespace forkjoin {
namespace {

similarity::NormalForm normal_form_of_code(const std::string& code) {
  return similarity::normalise(
      similarity::without_dead_code(similarity::split_statements({{"a.cpp", code}}), {"f"}));
}

std::uint64_t fingerprint_of_code(const std::string& code) {
  return normal_form_of_code(code).fingerprint;
}

const std::string summing_code = R"(int f(const std::vector<int>& v) {
  int size = 0;
  for (int x : v) { size += x * threadIdx.x; }
  return size + v.size();
})";

TEST(SimilarityInput, NamesLayoutAndQualifiersDoNotCount) {
  EXPECT_EQ(fingerprint_of_code(summing_code), fingerprint_of_code(R"(#include <vector>
using namespace std;
int f(vector<int>&w){int n=0; /* "; */ for(const int e:w)
n+=(e*threadIdx.x);return n+w.size();})"));
}

TEST(SimilarityInput, OperatorsLibraryNamesAndDataFlowCount) {
  for (const auto& [from, to] : {std::pair("+=", "-="),
                                 {"v.size()", "v.back()"},
                                 {"threadIdx.x", "threadIdx.y"},
                                 {"+= x", "+= size"}}) {
    EXPECT_NE(fingerprint_of_code(summing_code),
              fingerprint_of_code(replace_all(summing_code, from, to)))
        << to;
  }
}

TEST(SimilarityInput, DeadCodeIsRemoved) {
  const auto with = [](const std::string& lines) {
    return fingerprint_of_code(replace_all(summing_code, "  return", lines + "\nreturn"));
  };
  for (const char* dead :
       {"[[maybe_unused]] int a = 1; int b = a + 1; (void)b;", "if (false) { g(size); }",
        "volatile long a = 0; for (int k = 0; k < 9; ++k) a ^= k;", "#if 0\ng(size);\n#endif",
        "#define UNUSED 1"}) {
    EXPECT_EQ(with(dead), with("")) << dead;
  }
  for (const char* live : {"std::lock_guard guard(m);", "int code = send(size);", "int a = size++;",
                           "int a = 1; size += a;", "#pragma omp barrier"}) {
    EXPECT_NE(with(live), with("")) << live;
  }
  EXPECT_EQ(
      fingerprint_of_code("int g(int a) { return a; } int h() { return g(1); }" + summing_code),
      with(""));
}

TEST(SimilarityInput, AnyTextGivesPassagesInsideItsFile) {
  for_mutations_of(
      "#define N \\\n 4\n#if 0\n#else\nclass A { public: int a[2]{1, 2}; };\n#endif\n" +
          summing_code,
      [](const std::string& text) {
        std::vector<similarity::Passage> passages;
        for (const auto& statement : normal_form_of_code(text).statements) {
          const similarity::Passage whole = {0, statement.front().place.begin,
                                             statement.back().place.end};
          ASSERT_LT(whole.begin, whole.end);
          ASSERT_LE(whole.end, text.size());
          passages.push_back(whole);
        }
        std::string html = marked_code({{"a.cpp", text}}, passages);
        for (const char* tag : {"<mark>", "</mark>", "<span><i>", "</i>", "</span>",
                                "<p class=\"faint\">", "</p>", "<pre>", "</pre>"}) {
          html = replace_all(html, tag, "");
        }
        EXPECT_FALSE(contains(html, "<"));
      });
}

TEST(SimilarityInput, EveryRenamedReferenceIsStillTheReference) {
  for (const Exercise& exercise : load_exercises(source_folder(), model_names())) {
    const similarity::Document reference = similarity::published_documents(exercise).at(0);
    similarity::Document copy{.files = reference.files};
    std::string& text = copy.files[0].text;
    const std::vector<Token> tokens = tokenize(text);
    const auto type = std::ranges::adjacent_find(tokens, [](const Token& one, const Token& next) {
      return similarity::is_integer_type(one.text) && next.text.size() == 1 &&
             contains("ijkn", next.text);
    });
    for (std::size_t i = tokens.size(); type != tokens.end() && i-- > 0;) {
      if (tokens[i].text == type[1].text) {
        text.insert(tokens[i].offset, "renamed_");
      }
    }
    const similarity::Preparation prepared({reference, copy},
                                           {.stub = read_answer(exercise, exercise.stub()).files});
    ASSERT_EQ(prepared.variants().size(), 1) << exercise.id;
    EXPECT_EQ(prepared.variants()[0].students.size(), 1) << exercise.id;
  }
}

class SimilarAnswers : public IntakeFixture {
 protected:
  void SetUp() override {
    NEEDS(!similarity::find_sim().empty(), "similar answers (similarity-tester is not installed)");
    put("../own/exercises/01-x/task/exercise.yaml",
        read_file(source_folder() / "exercises/01-speedup/amdahl/exercise.yaml"));
    put("../own/exercises/01-x/task/task.cpp", answer(statements(1, 12)));
    put("../own/exercises/01-x/task/test.cpp", "f(0, 0);");
    put("../own/exercises/01-x/task/README.md", "```cpp\n" + statements(2, 12) + "```\n");
    put("../own/solutions/01-x/task/task.cpp", answer(statements(3, 12)));
    assign_task("");
  }

  void assign_task(const std::string& keys) {
    assignment = load_assignment(put("../hw.yaml", "private: own\nexercises: [task]\n" + keys), {});
  }

  // Those of different seeds have next to nothing in common.
  static std::string statements(unsigned seed, int count) {
    std::mt19937 random(seed);
    std::string text;
    for (int line = 0; line < count; ++line) {
      text += "  out[at] = at";
      for (int term = 0; term < 4; ++term) {
        text += fmt::format(" {} call{}(at)", "+-*/%^|"[random() % 7], random() % 1000);
      }
      text += ";\n";
    }
    return text;
  }

  static std::string answer(const std::string& body) {
    return "void f(int* out, int at) {\n" + body + "}\n";
  }

  // Renamed, in the opposite order, and with a line after each.
  static std::string disguised(const std::string& body) {
    std::string text;
    for (const std::string& line : lines_of(body)) {
      text.insert(0, line + "\n  trace(at, \"</pre><script>\");\n");
    }
    return replace_all(replace_all(answer(text), "out", "result"), "at", "index");
  }

  ClassSimilarity compare() const {
    return compare_class(this_machine(), assignment, read(),
                         read_earlier_years(this_machine(), assignment, folder() / "results"));
  }

  // "STUDENT+STUDENT=OF SCORE" for each entry, in alphabetical order.
  std::string entries() const {
    Strings list;
    for (const Json& entry : similar_json(compare())) {
      list.push_back(fmt::format("{}={} {}{}", join(entry["students"], "+"),
                                 entry["of"].is_null() ? "" : entry["of"].get<std::string>(),
                                 entry["score"].dump(), entry["weak"] ? " weak" : ""));
    }
    std::ranges::sort(list);
    return join(list, "; ");
  }
};

TEST_F(SimilarAnswers, DisguisedCopiesAreListedWithTheirOriginals) {
  put("../own/solutions/01-x/task/steps/1_first.cpp", answer(statements(4, 12)));
  put("../own/solutions/01-x/task/mistakes/wrong/task.cpp", answer(statements(5, 12)));
  put("ana/task.cpp", disguised(statements(3, 12)));
  put("ben/task.cpp", disguised(statements(4, 12)));
  put("cy/task.cpp", disguised(statements(5, 12)));
  put("dee/task.cpp", answer(statements(6, 12)));
  put("eve/task.cpp", disguised(statements(6, 12) + statements(7, 200)));
  put("fay/task.cpp", answer(statements(8, 12)));
  EXPECT_EQ(entries(), "ana=reference 1; ben=steps/1_first.cpp 1; cy=mistakes/wrong 1; dee+eve= 1");
}

TEST_F(SimilarAnswers, TheScoreIsTheShareThatMatches) {
  put("ana/task.cpp", answer(statements(6, 30) + statements(7, 10)));
  put("ben/task.cpp", answer(statements(6, 30) + statements(8, 30)));
  const mode_t usual = umask(077);  // SIM must be able to read its input even so.
  const Json list = similar_json(compare());
  umask(usual);
  ASSERT_EQ(list.size(), 1);
  EXPECT_NEAR(list[0]["score"].get<double>(), 0.75, 0.02);
}

TEST_F(SimilarAnswers, TheStubAndTheHintsDoNotCount) {
  const std::string given = statements(1, 12) + statements(2, 12);
  put("ana/task.cpp", answer(given + statements(6, 2)));
  put("ben/task.cpp", answer(given + statements(7, 2)));
  put("cy/task.cpp", answer(statements(1, 12)));
  put("dee/task.cpp", answer(statements(1, 12)));
  EXPECT_EQ(entries(), "");
}

TEST_F(SimilarAnswers, WhatMostOfALargeClassHasDoesNotCount) {
  for (unsigned seat = 10; seat < 22; ++seat) {
    put(fmt::format("s{}/task.cpp", seat), answer(statements(6, 20) + statements(seat, 8)));
  }
  put("copier/task.cpp", disguised(statements(6, 20) + statements(10, 8)));
  EXPECT_EQ(entries(), "copier+s10= 1");
}

TEST_F(SimilarAnswers, TheReferenceIsFoundEvenIfMostOfTheClassHasIt) {
  for (unsigned seat = 10; seat < 22; ++seat) {
    put(fmt::format("s{}/task.cpp", seat), answer(statements(3, 12) + statements(seat, 6)));
  }
  const Json list = similar_json(compare());
  EXPECT_EQ(list.size(), 12);
  EXPECT_TRUE(std::ranges::all_of(list, [](const Json& one) { return one["of"] == "reference"; }));
}

TEST_F(SimilarAnswers, AShortCopyIsWeakEvidence) {
  put("../own/solutions/01-x/task/task.cpp", answer(statements(1, 12) + "  ++at;\n"));
  put("ana/task.cpp", replace_all(answer(statements(1, 12) + "  ++at;\n"), "at", "index"));
  EXPECT_EQ(entries(), "ana=reference 1 weak");
  EXPECT_CONTAINS(similarity_section(compare()), "Too short for similarity to mean much: task.");
}

TEST_F(SimilarAnswers, ATeamIsNotComparedWithItself) {
  put("../roster.csv", "id,name,team\nana,Ana A,red\nben,Ben B,red\ncy,Cy C,\n");
  assign_task("roster: roster.csv\n");
  put("ana/task.cpp", answer(statements(6, 12)));
  EXPECT_EQ(entries(), "");
  put("cy/task.cpp", disguised(statements(6, 12)));
  EXPECT_EQ(entries(), "ana+cy= 1");
  EXPECT_CONTAINS(similarity_section(compare()), "the team of Ana A (ana) and Ben B (ben); Cy C");
}

TEST_F(SimilarAnswers, EveryFileCountsAndTheMarksAreInTheRightOne) {
  put("ana/task.cpp", answer(statements(6, 12)));
  put("ben/task.cpp", "#include \"work.hpp\"\n" + answer("  g(out, at);\n"));
  put("ben/work.hpp", replace_all(disguised(statements(6, 12)), "void f", "void g"));
  EXPECT_EQ(entries(), "ana+ben= 1");
  const std::string page = similarity_page(compare(), "<script>", "");
  EXPECT_CONTAINS(after(page, "work.hpp</p>"), "<mark>[index] = index");
  EXPECT_FALSE(contains(page, "<mark>trace"));
  EXPECT_FALSE(contains(page, "<script"));
}

TEST_F(SimilarAnswers, EarlierYearsAreResultsOrSubmissions) {
  put("../2025/hw/results.json", R"({"students": [{"id": "7", "name": "Old Timer"}]})");
  put("../2025/hw/sources/task/students/7/task.cpp", answer(statements(6, 12)));
  put("../2026/hw/x/task.cpp", answer(statements(7, 12)));
  put("../2026/hw/y/task.cpp", answer(statements(7, 12)));
  assign_task("earlier: [2025/hw, 2026/hw/]\n");
  put("ana/task.cpp", disguised(statements(6, 12)));
  put("ben/task.cpp", disguised(statements(7, 12)));
  EXPECT_EQ(entries(), "ana=2025/hw 1; ben=2026/hw 1");
  EXPECT_CONTAINS(similarity_section(compare()), "Old Timer (7) in 2025/hw");
}

TEST_F(SimilarAnswers, AnEarlierFolderWithoutAnswersIsNamed) {
  put("ana/task.cpp", answer(statements(6, 12)));
  put("../other/x/amdahl.cpp", "int a;");
  put("../other/y/amdahl.cpp", "int b;");
  assign_task("earlier: other\n");
  EXPECT_CONTAINS(join(compare().warnings, ""), "other, under 'earlier', has no answer");
  fs::create_directories(folder() / "../empty");
  assign_task("earlier: empty\n");
  EXPECT_THROW(compare(), UsageError);
}

TEST_F(SimilarAnswers, ManyCopiesAreOneEntryAndThePageStaysSmall) {
  const std::string code = answer(statements(6, 3000));
  for (int seat = 0; seat < 5; ++seat) {
    put(fmt::format("s{}/task.cpp", seat), code);
  }
  const ClassSimilarity found = compare();
  ASSERT_EQ(similar_json(found).size(), 1);
  EXPECT_EQ(similar_json(found)[0]["students"].size(), 5);
  EXPECT_LT(similarity_page(found, "", "").size(), code.size());
  EXPECT_CONTAINS(found.warnings.at(0), "only its beginning was checked");
}

}  // namespace
}  // namespace forkjoin
