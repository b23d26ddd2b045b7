// An answer gets the same result once its headers have been precompiled.
#include <algorithm>

#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

std::ptrdiff_t precompiled_headers_in(const fs::path& cache) {
  return std::count_if(fs::recursive_directory_iterator(cache), {},
                       [](const auto& entry) { return entry.path().extension() == ".gch"; });
}

TEST(PrecompiledHeaders, ChangeNoVerdict) {
  const TemporaryFolder cache;
  NEEDS(fs::space(cache.path()).available > 5120 * megabyte, "precompiled headers: disk space");
  CliFixture user;
  user.environment = {"FORKJOIN_CACHE=" + cache.path().string()};
  const bool has_avx2 = contains(read_file("/proc/cpuinfo"), " avx2 ");
  const std::string headers = std::string(has_avx2 ? "#include <immintrin.h>\n" : "") +
                              "#include <cassert>\n#include <numeric>\n";
  const auto grade_with = [&](const std::string& first_lines, const std::string& statement) {
    return user.grade("product", first_lines + product_answer("multiply(a, b, c, n);" + statement));
  };

  const std::string with_warning = "int unused;";
  const Json plain = grade_with(headers, with_warning);
  EXPECT_EQ(check_of(plain, "build").at("findings").size(), 1);
  grade_with(headers, "");
  const Json precompiled = grade_with(headers, with_warning);
  ASSERT_EQ(precompiled_headers_in(cache.path()), 2);  // Sanitized and optimised.
  EXPECT_VERDICT(precompiled, "passed");
  EXPECT_EQ(check_of(precompiled, "build"), check_of(plain, "build"));

  expect_failure(grade_with(headers, "c[0] += std::inner_product(a, a, b, 0.0F);"), "rule-broken",
                 "std::inner_product");
  expect_failure(grade_with("", "std::iota(c, c, 0);"), "compile-error", "iota");
  expect_failure(grade_with(headers, "missing();"), "compile-error", "missing");
  EXPECT_VERDICT(grade_with("#define NDEBUG\n" + headers, "assert(n < 0);"), "passed");
  if (has_avx2) {
    const Json result = grade_with(
        headers, "\n_mm256_maskstore_ps(c + n * n, _mm256_set1_epi32(-1), _mm256_setzero_ps());");
    EXPECT_VERDICT(result, "memory-error");
    EXPECT_CONTAINS(quoted_code(result), "_mm256_maskstore_ps");
  }
  EXPECT_GE(precompiled_headers_in(cache.path()), 2);
}

}  // namespace
}  // namespace forkjoin
