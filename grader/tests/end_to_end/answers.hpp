// Builds answers to the fixture exercises from a few lines each.
#pragma once

#include "tests/support.hpp"

namespace forkjoin {

// `body` may call multiply() for the right result, and can use `declarations`.
std::string product_answer(const std::string& body, const std::string& declarations = "");
std::string errand_answer(const std::string& body, const std::string& declarations = "");

// Makes a course that has only the exercise `product`.
void copy_product_to(const fs::path& course);

// Grades without timing.
Json grade_product(const std::string& body, const std::string& declarations = "");
Json grade_errand(const std::string& body, const std::string& declarations = "");

// The first finding of the last check that failed.
Json first_finding(const Json& result);

// The text of each line that the first finding points at.
std::string quoted_code(const Json& result);

// Many faults share a verdict, and a slip in a test's own answer would be one more. So this also
// expects `message` in the first finding.
void expect_failure(const Json& result, const std::string& verdict, const std::string& message);

// Expects exit code 2, and `reason` on standard error.
void expect_refusal(const Outcome& outcome, const std::string& reason);

}  // namespace forkjoin

#define EXPECT_VERDICT(graded, verdict)                                         \
  do {                                                                          \
    const Json& checked_result = (graded);                                      \
    EXPECT_EQ(checked_result.at("verdict"), verdict) << checked_result.dump(1); \
  } while (false)
