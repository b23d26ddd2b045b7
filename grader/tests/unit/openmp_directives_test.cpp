// Which OpenMP directives the race build rewrites.
#include "backends/host/openmp_directives.hpp"

#include <algorithm>

#include "tests/support.hpp"

namespace forkjoin {
namespace {

// Empty if nothing changes.
std::string with_rewritten_directives(const std::string& text) {
  const std::vector<SourceFile> changed = rewrite_openmp_directives({{"a.cpp", text}});
  return changed.empty() ? "" : changed[0].text;
}

TEST(OpenMpDirectives, EveryLineKeepsItsNumber) {
  const std::string text =
      " # pragma omp simd reduction(+ : s), \\\r\n safelen(2 \\\n * N) // simd\n"
      "_Pragma(\"omp parallel for\") for (;;) {}\n";
  const std::string rewritten = with_rewritten_directives(text);
  EXPECT_EQ(std::ranges::count(rewritten, '\n'), std::ranges::count(text, '\n'));
  EXPECT_CONTAINS(rewritten, "dynamic, (2  * N)) reduction(+ : s)  \\\r\n");
  EXPECT_CONTAINS(rewritten, "\"omp parallel for schedule(");
}

TEST(OpenMpDirectives, ALoopWhoseMeaningCouldChangeIsKept) {
  for (const char* text :
       {"// #pragma omp simd", "auto s = R\"(\n#pragma omp simd\n)\";", "#pragma omp declare simd",
        "#pragma omp simd CLAUSES", "#pragma omp simd if(0)", "#pragma omp simd safelen(",
        "#pragma omp simd reduction(inscan, + : s)", "#pragma omp simd\n#pragma omp ordered simd",
        "#pragma omp for", "#pragma omp for simd schedule(static, 2)",
        "#pragma omp parallel for schedule(static)", "#pragma omp parallel for firstprivate(a)",
        "#pragma omp parallel for ordered", "#pragma omp parallel for\nomp_get_thread_num()",
        "#pragma omp", "#pragma\nomp simd"}) {
    EXPECT_EQ(with_rewritten_directives(text), "") << text;
  }
}

}  // namespace
}  // namespace forkjoin
