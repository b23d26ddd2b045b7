#include "tests/end_to_end/answers.hpp"

namespace forkjoin {

std::string product_answer(const std::string& body, const std::string& declarations) {
  return R"(#include <fcntl.h>
#include <unistd.h>
#include <cstdio>
#include <cstdlib>
#include "product.hpp"
[[maybe_unused]] static void multiply(const float* a, const float* b, float* c, int n) {
  for (int i = 0; i < n * n; ++i) {
    c[i] = 0;
    for (int k = 0; k < n; ++k) c[i] += a[i / n * n + k] * b[k * n + i % n];
  }
}
)" + declarations +
         "\nvoid product(const float* a, const float* b, float* c, int n) {\n" + body + "\n}\n";
}

std::string errand_answer(const std::string& body, const std::string& declarations) {
  return "#include <mutex>\n#include <thread>\n#include \"errand.hpp\"\n" + declarations +
         "\nint errand(int x) {\n" + body + "\n}\n";
}

void copy_product_to(const fs::path& course) {
  for (const char* part : {"exercises", "solutions"}) {
    const fs::path copy = course / part / "01-fixtures/product";
    fs::create_directories(copy);
    fs::copy(fixture_course() / part / "01-fixtures/product", copy);
  }
}

Json grade_product(const std::string& body, const std::string& declarations) {
  return CliFixture().grade("product", product_answer(body, declarations));
}

Json grade_errand(const std::string& body, const std::string& declarations) {
  return CliFixture().grade("errand", errand_answer(body, declarations));
}

Json first_finding(const Json& result) {
  Json finding;
  for (const Json& check : result.at("checks")) {
    if (check.at("status") == "failed") {
      finding = check.at("findings").at(0);
    }
  }
  return finding;
}

std::string quoted_code(const Json& result) {
  std::string code;
  const Json finding = first_finding(result);
  for (const Json& place : finding.at("places")) {
    code += place.at("code").get<std::string>() + "\n";
  }
  return code;
}

void expect_failure(const Json& result, const std::string& verdict, const std::string& message) {
  ASSERT_EQ(result.at("verdict"), verdict) << result.dump(1);
  EXPECT_CONTAINS(first_finding(result).at("message"), message);
}

void expect_refusal(const Outcome& outcome, const std::string& reason) {
  EXPECT_EQ(outcome.code, 2) << outcome.output << outcome.errors;
  EXPECT_CONTAINS(outcome.errors, reason);
}

}  // namespace forkjoin
