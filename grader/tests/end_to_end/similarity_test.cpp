// `grade` lists similar answers, changes no mark for it, and works without SIM.
#include "similarity/sim.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

TEST(Similarity, IsReportedToTheInstructorAloneAndNeedsNoSim) {
  NEEDS(!similarity::find_sim().empty(), "similar answers (similarity-tester is not installed)");
  const CliFixture user;
  const fs::path reference = fixture_course() / "solutions/01-fixtures/product/product.cpp";
  user.write("class/ana/product.cpp", read_file(reference) + "int unused = 1;\n");
  Command grade = user.command(
      {"grade", "class", "--exercises", "product", "--no-timing", "--out", "results", "--json"});
  const Json with_sim = Json::parse(run(grade).output);
  ASSERT_EQ(with_sim["similar"].size(), 1);
  EXPECT_EQ(with_sim["similar"][0]["students"], Json::array({"ana"}));
  EXPECT_EQ(with_sim["similar"][0]["of"], "reference");
  EXPECT_CONTAINS(read_file(user.folder() / "results/report.html"), "similarity.html#pair-1");
  EXPECT_CONTAINS(read_file(user.folder() / "results/similarity.html"), "id=\"pair-1\"");
  const std::string feedback = read_file(user.folder() / "results/feedback/ana.txt");

  std::erase_if(grade.environment, [](const std::string& one) { return one.starts_with("PATH="); });
  grade.environment.push_back("PATH=" + user.folder().string());
  const Outcome outcome = run(grade);
  EXPECT_TRUE(outcome.succeeded()) << outcome.errors;
  const Json without_sim = Json::parse(outcome.output);
  EXPECT_EQ(without_sim["similar"], Json::array());
  EXPECT_CONTAINS(without_sim["warnings"].dump(),
                  "Similarity was not checked: SIM is not installed");
  EXPECT_CONTAINS(read_file(user.folder() / "results/report.html"), "Similarity was not checked");
  EXPECT_EQ(without_sim["students"], with_sim["students"]);
  EXPECT_EQ(read_file(user.folder() / "results/feedback/ana.txt"), feedback);
}

}  // namespace
}  // namespace forkjoin
