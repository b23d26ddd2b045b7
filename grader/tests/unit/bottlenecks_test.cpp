// The labelled slow answers, the lessons that diagnoses name, and how a verdict quotes one.
#include <algorithm>
#include <set>

#include "backends/host/backend.hpp"
#include "backends/models.hpp"
#include "course/corpus.hpp"
#include "grading/profiling.hpp"
#include "profile/profile.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

TEST(Bottlenecks, EverySlowAnswerIsLabelledAndEveryCauseHasTwo) {
  std::set<fs::path> labelled;
  std::map<std::string, int> counts;
  for (const fs::path& file : entries_of(source_folder() / "grader/tests/bottlenecks")) {
    const Strings rows = file.extension() == ".tsv" ? lines_of(read_file(file)) : Strings();
    for (std::size_t i = 1; i < rows.size(); ++i) {
      const Strings fields = split(rows[i], '\t');
      EXPECT_TRUE(fs::exists(source_folder() / fields.at(0)) && bottleneck_named(fields.at(2)))
          << rows[i];
      labelled.insert(source_folder() / fields[0]);
      ++counts[fields[2]];
    }
  }
  for (const std::string& name : bottleneck_names()) {
    EXPECT_TRUE(counts[name] >= 2 || name == "unknown") << name;
  }
  for (const Exercise& exercise : load_exercises(source_folder(), model_names())) {
    for (const KnownAnswer& known : known_answers(exercise)) {
      const bool is_slow = std::ranges::count(known.expected, Verdict::too_slow) +
                               std::ranges::count(known.expected_on_gpu, Verdict::too_slow) >
                           0;
      EXPECT_TRUE(!is_slow || labelled.contains(known.file)) << known.file;
    }
  }
}

class DiagnosingBackend : public HostBackend {
 public:
  explicit DiagnosingBackend(Bottleneck found) : found_(found) {}

  Diagnosis diagnose(const ProfileRequest& request) const override {
    return {found_, "It is this.", "Try that.", {request.context.answer.files[0].name, 1}};
  }

 private:
  Bottleneck found_;
};

Finding slow_finding_with(Bottleneck found) {
  const Exercise exercise =
      select_exercises(load_exercises(source_folder(), model_names()), {"cpu-matmul"}).at(0);
  Model model = resolve_model("serial", this_machine());
  model.backend = std::make_shared<DiagnosingBackend>(found);
  Programs programs(this_machine(), model, exercise, single_file_answer("a.cpp", "slow();\n"));
  Result result{
      .checks = {concluded(Check::speed, {{.verdict = Verdict::too_slow, .advice = "Tile it."}})}};
  explain_slowness(result, programs, [](const std::string&) {});
  return result.checks[0].findings.at(0);
}

TEST(Bottlenecks, AnExercisesAdviceStaysOnlyWhereItFits) {
  EXPECT_EQ(slow_finding_with(Bottleneck::memory_bandwidth).advice, "It is this. Tile it.");
  EXPECT_EQ(slow_finding_with(Bottleneck::unknown).advice, "Tile it.");
  const Finding other = slow_finding_with(Bottleneck::not_vectorised);
  EXPECT_EQ(other.advice, "It is this. Try that.");
  EXPECT_EQ(other.places.at(0).code, "slow();");
}

}  // namespace
}  // namespace forkjoin
