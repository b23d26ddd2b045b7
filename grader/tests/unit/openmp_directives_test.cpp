// Which OpenMP directives the race build rewrites.
#include "backends/host/openmp_directives.hpp"

#include <algorithm>
#include <random>
#include <string>
#include <utility>

#include "support/openmp_markers.hpp"
#include "support/tokens.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

// Empty if nothing changes.
std::string with_rewritten_directives(const std::string& text) {
  const std::vector<SourceFile> changed = rewrite_openmp_directives({{"a.cpp", text}});
  return changed.empty() ? "" : changed[0].text;
}

Strings tokens_of(const std::string& text) {
  Strings texts;
  for (const Token& token : tokenize(text)) {
    if (token.text != "\\") {
      texts.push_back(token.text);
    }
  }
  return texts;
}

TEST(OpenMpDirectives, EveryLineKeepsItsNumber) {
  const std::string text =
      " # pragma omp simd reduction(+ : s), \\\r\n safelen(2 \\\n * N) // simd\n"
      "_Pragma(\"omp parallel for\") for (;;) {}\n";
  const std::string rewritten = with_rewritten_directives(text);
  EXPECT_EQ(std::ranges::count(rewritten, '\n'), std::ranges::count(text, '\n'));
  EXPECT_CONTAINS(rewritten, "dynamic, (2    * N)) reduction(+ : s)\")");
  EXPECT_CONTAINS(rewritten, "\"omp parallel for schedule(");
}

TEST(OpenMpDirectives, ALoopWhoseMeaningCouldChangeIsKept) {
  for (const char* text :
       {"// #pragma omp simd", "auto s = R\"(\n#pragma omp simd\n)\";", "#pragma omp declare simd",
        "#pragma omp simd CLAUSES", "#pragma omp simd if(0)", "#pragma omp simd safelen(",
        "#pragma omp simd reduction(inscan, + : s)", "#pragma omp simd\n#pragma omp ordered simd",
        "#pragma omp for", "#pragma omp for simd schedule(dynamic, 2)",
        "#pragma omp parallel for schedule(static)", "#pragma omp parallel for firstprivate(a)",
        "#pragma omp parallel for ordered", "#pragma omp parallel for\nomp_get_thread_num()",
        "#pragma omp", "#pragma\nomp simd"}) {
    EXPECT_EQ(with_rewritten_directives(std::string(text) + "\nloop();"), "") << text;
  }
}

TEST(OpenMpDirectives, AStaticLoopThatStoresVariablesAtItsEndKeepsItsChunkSize) {
  const std::string start = "#pragma omp for lastprivate(a) ";
  const std::string schedule =
      "schedule(monotonic: dynamic, " + std::to_string(static_schedule_marker);
  for (const auto& [clause, chunk] : {std::pair("", ")"),
                                      {"schedule(auto)", ")"},
                                      {"schedule(monotonic: static, f(n, 2))", " + (f(n, 2)))"}}) {
    EXPECT_EQ(tokens_of(with_rewritten_directives(start + clause + "\nloop();")),
              tokens_of(start + schedule + chunk + "\nloop();"));
  }
}

TEST(OpenMpDirectives, TheOrderAndLayoutOfClausesDoNotMatter) {
  std::mt19937 random(3);
  const Strings blanks = {" ", "\t", " \\\n ", " \\\r\n", " /* safelen(1) */ "};
  const Strings dropped = {"simdlen(2)", "order(concurrent)", "safelen((N) + 1)"};
  for (int trial = 0; trial < 500; ++trial) {
    Strings clauses = dropped + Strings{"reduction(+ : a, b[0 : f(n)])", "private(t)", "linear(j)"};
    std::ranges::shuffle(clauses, random);
    clauses.resize(random() % (clauses.size() + 1));
    std::string text = "#pragma omp simd";
    std::string kept;
    for (const std::string& clause : clauses) {
      text += blanks[random() % blanks.size()] + clause;
      kept += std::ranges::count(dropped, clause) == 0 ? clause : "";
    }
    const std::string rewritten = with_rewritten_directives(text + "\nloop();");
    const std::string lanes = contains(text, dropped.back()) ? "((N) + 1))" : "64)";
    ASSERT_EQ(tokens_of(replace_all(std::string(after(rewritten, "dynamic,")), "\"", "")),
              tokens_of(lanes + kept + ") loop();"))
        << text;
  }
}

TEST(OpenMpDirectives, AnyDamageKeepsTheLinesAndTheCodeBeforeTheDirectives) {
  const std::string code = "int sum(int n) {\n";
  for_mutations_of(
      "#pragma omp simd safelen(2 * \\\n (N)), reduction(+ : s)\nfor (;;) {}\n"
      "#pragma omp for simd schedule(static) nowait\n"
      "#pragma omp for linear(j) schedule(static, \\\n 2)\n_Pragma(\"omp parallel for "
      "private(t)\")",
      [&](const std::string& text) {
        if (const std::string rewritten = with_rewritten_directives(code + text);
            !rewritten.empty()) {
          EXPECT_TRUE(rewritten.starts_with(code));
          EXPECT_EQ(std::ranges::count(rewritten, '\n'), std::ranges::count(code + text, '\n'));
        }
      });
}

}  // namespace
}  // namespace forkjoin
