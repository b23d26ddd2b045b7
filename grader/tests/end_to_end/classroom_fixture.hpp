// An instructor's folder, with a class that hands in the fixture exercise `product`.
#pragma once

#include "assignment/csv.hpp"
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {

class ClassroomFixture : public testing::Test {
 protected:
  void SetUp() override {
    const Isolation& isolation = this_machine().isolation();
    NEEDS(isolation.landlock && isolation.seccomp, "grading a class (it needs isolation)");
  }

  void hand_in(const std::string& student, const std::string& body) const {
    cli.write("class/" + student + "/product.cpp", product_answer(body));
  }
  void assign(const std::string& settings, const std::string& more = "") const {
    cli.write("hw.yaml", "exercises:\n  - {id: product, " + settings + "}\n" + more);
  }

  static Strings grading(const std::string& out) {
    return {"grade", "class", "--assignment", "hw.yaml", "--out", out};
  }
  Outcome grade(const Strings& more = {}, const std::string& out = "out", int code = 0) const {
    Outcome outcome = cli.forkjoin(grading(out) + more);
    EXPECT_EQ(outcome.code, code) << outcome.output << outcome.errors;
    return outcome;
  }

  std::string output(const fs::path& name) const { return read_file(cli.folder() / name); }

  // "ID=TOTAL " for each student of grades.csv.
  std::string totals(const fs::path& out = "out") const {
    const std::vector<Strings> rows = parse_csv(output(out / "grades.csv"), ',', "");
    std::string text;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      text += rows[i][0] + "=" + rows[i].at(3) + " ";
    }
    return text;
  }

  CliFixture cli;
  const std::string right = "multiply(a, b, c, n);";
  const std::string wrong = "multiply(b, a, c, n);";
  const std::string untimed = "speed: false, points: 10";
};

}  // namespace forkjoin
