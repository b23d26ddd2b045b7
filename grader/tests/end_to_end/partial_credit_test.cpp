// Groups of tests and the cost of a race, for a class.
#include <fmt/format.h>

#include "tests/end_to_end/classroom_fixture.hpp"

namespace forkjoin {
namespace {

class PartialCreditForAClass : public ClassroomFixture {
 protected:
  void hand_in_errand(const std::string& student, const std::string& body) const {
    cli.write(
        "class/" + student + "/errand.cpp",
        "#include \"errand.hpp\"\n#include <cstdlib>\n#include <thread>\nint errand(int x) {" +
            body + "}\n");
  }

  void assign_errand(const std::string& settings) const {
    cli.write("hidden.cpp", R"(#include <forkjoin/test.hpp>
#include "errand.hpp"
TEST(Secret, Zero) { ASSERT_SAME(errand(0), 0); }
TEST(Secret, Negative) { ASSERT_SAME(errand(-4), -8); }
TEST(Secret, Hundred) { ASSERT_SAME(errand(100), 200); }
)");
    cli.write("hw.yaml", "exercises:\n- id: errand\n  hidden_tests: hidden.cpp\n" + settings);
  }

  static std::string groups(int small_points, const std::string& more = "") {
    return fmt::format(
        "  test_groups:\n  - {{name: Small, tests: Errand, points: {}}}\n"
        "  - {{name: Signs, tests: 'Neg*', points: 1}}\n"
        "  - {{name: Big, tests: Secret.Hundred, points: 2}}\n{}",
        small_points, more);
  }
};

TEST_F(PartialCreditForAClass, ACrashTakesOnlyItsGroupAndARaceCostsItsShare) {
  const std::string race = "static int n; { std::jthread a([] { ++n; }), b([] { ++n; }); } ";
  hand_in_errand("crash", "if (x < 0) { std::abort(); } return 2 * x;");
  hand_in_errand("race", race + "return 2 * x;");
  hand_in_errand("wrong", race + "return x == 2 ? 0 : 2 * x;");
  assign_errand("");
  grade();
  EXPECT_EQ(totals(), "crash=0 race=0 wrong=0 ");

  assign_errand(groups(4) + "race_penalty: 30%\n");
  grade();
  EXPECT_EQ(totals(), "crash=6 race=7 wrong=2.1 ");
  const std::string feedback = output("out/feedback/crash.txt");
  EXPECT_CONTAINS(feedback, "'Signs': 0/1 (crash)");
  EXPECT_CONTAINS(feedback, "'Big': 2/2 (passed)");
  EXPECT_FALSE(contains(lower_case(feedback), "negative") || contains(feedback, "Secret"));

  assign_errand(groups(5));
  EXPECT_CONTAINS(grade().errors, "Graded 0 files");
  EXPECT_EQ(totals(), "crash=7 race=0 wrong=0 ");
  grade({"--merge", "out"}, "copy");
  EXPECT_EQ(totals("copy"), totals());
}

TEST_F(PartialCreditForAClass, AGroupWithNoTestOrThatTheStubPassesIsRefused) {
  hand_in_errand("ana", "return 2 * x;");
  assign_errand("  test_groups: [{name: A, tests: [Errand, Negatives], points: 1}]\n");
  const std::string errors = grade({}, "out", 2).errors;
  EXPECT_CONTAINS(errors, "hw.yaml:4: 'Negatives' names no test of errand");
  EXPECT_CONTAINS(errors, "Secret.Negative (hidden)");
  assign_errand("  test_groups: [{name: A, tests: Zero, points: 1}]\n");
  EXPECT_CONTAINS(grade({}, "out", 2).errors, "the stub of errand passes the group 'A'");
}

}  // namespace
}  // namespace forkjoin
