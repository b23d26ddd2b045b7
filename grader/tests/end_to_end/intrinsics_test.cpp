// x86 intrinsics compile in every build, and the sanitizers see what they access.
#include <fmt/format.h>

#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

bool processor_has(const std::string& feature) {
  return contains(read_file("/proc/cpuinfo"), " " + feature + " ");
}

// `p` points to six floats on the heap, and `lanes(k)` is an AVX2 mask of the first k lanes.
Json grade_vector_code(const std::string& statements) {
  const std::string threads = contains(statements, "std::jthread") ? "#include <thread>\n" : "";
  return CliFixture().grade("errand", threads + R"(#include <immintrin.h>
#include "errand.hpp"
volatile __m256 sink;
float* volatile p;
#define INDICES _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)
#define lanes(k) _mm256_cmpgt_epi32(_mm256_set1_epi32(k), INDICES)
int errand(int x) {
  p = new float[6]();
  [[maybe_unused]] const __m256 ones = _mm256_set1_ps(1);
)" + statements + "\ndelete[] p;\nreturn 2 * x;\n}\n");
}

void expect_memory_errors(std::initializer_list<const char*> statements) {
  for (const char* statement : statements) {
    const Json result = grade_vector_code(statement);
    EXPECT_VERDICT(result, "memory-error");
    EXPECT_CONTAINS(quoted_code(result), statement);
  }
}

TEST(Intrinsics, InactiveLanesMayLieOutsideTheArray) {
  NEEDS(processor_has("avx2"), "AVX2 intrinsics (no AVX2)");
  EXPECT_VERDICT(grade_vector_code(R"(
    sink = _mm256_fmadd_ps(_mm256_maskload_ps(p, lanes(6)), ones, _mm256_broadcast_ss(p + 5));
    sink = _mm256_mask_i32gather_ps(ones, p, INDICES, _mm256_castsi256_ps(lanes(6)), 4);
    std::jthread other([&] { _mm256_maskstore_ps(p, lanes(3), ones); });
    _mm256_maskstore_ps(p + 3, lanes(3), ones);
    other.join();
    #ifdef __AVX512VL__
    _mm512_mask_storeu_ps(p, 0x3F, _mm512_maskz_loadu_ps(0x3F, p));
    _mm256_mask_compressstoreu_ps(p, 0xFC, _mm256_maskz_expandloadu_ps(0xFC, p));
    #endif)"),
                 "passed");
}

TEST(Intrinsics, AnAvx2AccessPastTheEndIsFound) {
  NEEDS(processor_has("avx2"), "AVX2 intrinsics (no AVX2)");
  expect_memory_errors({"sink = _mm256_loadu_ps(p);", "sink = _mm256_maskload_ps(p, lanes(7));",
                        "_mm256_maskstore_ps(p, lanes(7), ones);",
                        "sink = _mm256_i32gather_ps(p, INDICES, 4);",
                        "sink = _mm256_broadcast_ss(p + 6);"});
}

TEST(Intrinsics, TheBranchForAvx2IsTheOneThatIsSanitized) {
  NEEDS(processor_has("avx2"), "AVX2 intrinsics (no AVX2)");
  EXPECT_VERDICT(grade_vector_code("#ifdef __AVX2__\nsink = _mm256_loadu_ps(p);\n#endif"),
                 "memory-error");
}

TEST(Intrinsics, AnAvx512AccessPastTheEndIsFound) {
  NEEDS(processor_has("avx512vl"), "AVX-512 intrinsics (no AVX-512)");
  expect_memory_errors({"_mm512_storeu_ps(p + 5, _mm512_set1_ps(1));",
                        "sink = _mm256_maskz_loadu_ps(0x7F, p);",
                        "_mm256_i32scatter_ps(p, INDICES, ones, 4);"});
}

TEST(Intrinsics, OverlappingVectorStoresAreARace) {
  NEEDS(processor_has("avx2"), "AVX2 intrinsics (no AVX2)");
  for (const char* store : {"_mm256_maskstore_ps({}, lanes(4), ones)",
                            "_mm_storeu_ps({}, _mm256_castps256_ps128(ones))"}) {
    EXPECT_VERDICT(grade_vector_code(fmt::format(
                       "std::jthread other([&] {{ {}; }});\n{};\nother.join();",
                       replace_all(store, "{}", "p"), replace_all(store, "{}", "p + 2"))),
                   "race");
  }
}

}  // namespace
}  // namespace forkjoin
