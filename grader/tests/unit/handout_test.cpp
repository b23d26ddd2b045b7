// A handout's practice targets for speed, and what its pages say.
#include "backends/models.hpp"
#include "checks/speed_practice.hpp"
#include "course/practice_target.hpp"
#include "grading/score.hpp"
#include "packaging/handout_pages.hpp"
#include "packaging/pages.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/markdown.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

constexpr const char* practice_manifest = R"(title: T
order: 1
model: threads
stub: too-slow
points: {speed: 10}
speed:
  practice_targets:
    - {source: minimum, speedup_over_stub: 1.2}
    - {source: measured, speedup_over_stub: 3, seconds: 0.01, cores: 4, machine: Big}
    - {source: measured, speedup_over_stub: 6, seconds: 0.01, cores: 8, machine: Big}
)";

Manifest parse_practice(const std::string& text) {
  return parse_manifest(text, "m.yaml", model_names());
}

Speed speedup_of(Estimate ratio, Judgement judgement) {
  return {.comparison = {.judgement = judgement, .ratio = ratio}, .against_stub = true};
}

std::string front_page_for(const std::string& keys) {
  const TemporaryFolder folder;
  write_file(folder.path() / "hw.yaml", "exercises: [errand]\n" + keys);
  return front_page(
      load_assignment(folder.path() / "hw.yaml", load_exercises(fixture_course(), model_names())));
}

TEST(PracticeTargets, AMachineGetsTheOneWithTheMostCoresThatItHas) {
  const Manifest manifest = parse_practice(practice_manifest);
  for (const auto& [cores, speedup] : {std::pair(2, 1.2), {4, 3}, {7, 3}, {8, 6}, {64, 6}}) {
    EXPECT_EQ(target_for_timing(manifest, cores).value().speedup, speedup) << cores;
  }
  EXPECT_FALSE(estimated_target(manifest));
}

TEST(PracticeTargets, AChangedManifestIsRefusedOrHasUsableTargets) {
  EXPECT_THROW(parse_practice(replace_all(practice_manifest, ", machine: Big", "")), UsageError);
  for_mutations_of(practice_manifest, [](const std::string& text) {
    std::optional<PracticeTarget> target;
    try {
      target = target_for_timing(parse_practice(text), 8);
    } catch (const UsageError& error) {
      EXPECT_CONTAINS(error.what(), "m.yaml");
    }
    EXPECT_TRUE(!target || target->speedup > 0 || target->seconds > 0);
  });
}

TEST(PracticeTargets, AMinimumNeverLetsASlowStubPass) {
  EXPECT_DOUBLE_EQ(minimum_target(Verdict::too_slow, 0.6, 0.2).value().speedup, 3);
  EXPECT_EQ(minimum_target(Verdict::too_slow, 0.1, 0.2).value().speedup, least_clear_speedup);
  EXPECT_EQ(minimum_target(Verdict::too_slow, 0.6, 0).value().speedup, least_clear_speedup);
  EXPECT_FALSE(minimum_target(Verdict::wrong_answer, 0.6, 0.2));
}

TEST(PracticeTargets, MeetingOnePassesButEarnsNoPoints) {
  const Manifest manifest = parse_practice(practice_manifest);
  const PracticeTarget target = target_for_timing(manifest, 4).value();
  Result result{.speed = speedup_of({4, 3.9, 4.1}, Judgement::fast_enough)};
  result.checks = {conclude_practice(*result.speed, target, "Big")};
  compute_verdict_and_score(result, manifest);
  EXPECT_EQ(result.verdict, Verdict::passed);
  EXPECT_EQ(result.score, 0);
  EXPECT_EQ(result.unassessed, 10);
  EXPECT_CONTAINS(result.checks[0].summary,
                  "3.00x the stub is met. The target is measured on Big, with 4 cores. This is");
  EXPECT_CONTAINS(conclude_practice(*result.speed, target, "Small").summary, "on your hardware");
}

TEST(PracticeTargets, NoiseLetsAFastAnswerPassButNotTheStub) {
  const PracticeTarget target{.speedup = 1.2};
  const auto verdict = [&](Estimate ratio) {
    return conclude_practice(speedup_of(ratio, Judgement::too_noisy), target, "").verdict;
  };
  EXPECT_EQ(verdict({1.6, 1.1, 2.2}), Verdict::passed);
  EXPECT_EQ(verdict({1.25, 0.7, 1.9}), Verdict::inconclusive);
}

TEST(PracticeTargets, ATimeIsOnlyComparedOnItsOwnHardwareAndNeverFails) {
  const PracticeTarget target{.source = TargetSource::measured, .seconds = 0.01, .machine = "Big"};
  const Speed fast{.comparison = {.judgement = Judgement::fast_enough, .answer_seconds = 0.005}};
  const Speed slow{.comparison = {.judgement = Judgement::too_slow, .answer_seconds = 0.05}};
  EXPECT_EQ(conclude_practice_time(fast, target, "Big").status, Status::passed);
  EXPECT_EQ(conclude_practice_time(fast, target, "Small").status, Status::skipped);
  EXPECT_EQ(conclude_practice_time(slow, target, "Big").status, Status::skipped);
  EXPECT_CONTAINS(conclude_practice_time(slow, target, "Big").summary, "was not met");
}

TEST(FrontPage, StatesEachKindOfLatePolicy) {
  const std::string deadline = "deadline: 2027-07-01 17:00 America/New_York\n";
  for (const auto& [keys, sentence] : std::vector<std::pair<std::string, std::string>>{
           {"", "Your instructor announces the deadline."},
           {deadline, "**2027-07-01 17:00 America/New_York (UTC-04:00)**"},
           {deadline, "Late work does not count."},
           {"deadline: 2027-07-01 17:00 +05:30", "**2027-07-01 17:00 UTC+05:30**"},
           {"late_penalty: 20%", "Late work loses 20% of its score."},
           {deadline + "late_penalty: {flat: 5%, per_day: 10%, cap: 50%}",
            "loses 5%, plus 10% of its score for each full or partial 24 hours after the "
            "deadline, up to 50% in total."},
           {deadline + "deducted_by: canvas", "late policy in Canvas"},
           {deadline + "grace: 2 hours", "at most 2 hours late"},
           {deadline + "late_penalty: 20%\ncutoff: 2027-07-04 09:00",
            "after 2027-07-04 09:00 America/New_York (UTC-04:00) does not count"}}) {
    EXPECT_CONTAINS(front_page_for(keys), sentence);
  }
}

TEST(FrontPage, StatesTheRubricAndThePartialCredit) {
  const std::string page = front_page_for(R"(race_penalty: 40%
rubric:
  - {id: why, points: 6, question: "Why?", file: why.md}
  - {id: extra, kind: bonus, points: 1}
  - {id: untidy, kind: deduction, points: 2, exercise: errand}
)");
  for (const char* part : {"loses 40% of that score", "why (6 points)\n\nWhy?", "**why.md**",
                           "a bonus of up to 1 point)", "a deduction of up to 2 points)"}) {
    EXPECT_CONTAINS(page, part);
  }
}

TEST(HandoutPages, AnInstructorsTextStaysText) {
  for_mutations_of("1. a*b*c <b>[x](y)</b> `z` | &amp; ~~u~~ ![i](j) \\ # - _e_", [](auto& text) {
    const MarkdownNode page = parse_markdown(markdown_literal(text));
    EXPECT_EQ(page.plain_text(), join(words_of(printable(text)), " "));
  });
  const MarkdownNode lines = parse_markdown(markdown_literal_lines("a\n===\n- b\n\n    c"));
  EXPECT_EQ(lines.find_all({Markup::paragraph}).size(), 2U);
  EXPECT_EQ(lines.children.size(), 2U);
}

TEST(HandoutPages, APassageIsASectionAParagraphOrARow) {
  const std::string page = "# A\n\none\n\n## B\n\n1. Two and\n   more\n\n| x |\n|---|\n| y z |\n";
  EXPECT_EQ(with_passage_replaced(page, "A", "new"), replace_all(page, "one", "new"));
  EXPECT_EQ(with_passage_replaced(page, "Two", "new"),
            replace_all(page, "Two and\n   more", "new"));
  EXPECT_EQ(with_passage_replaced(page, "y", "| new |"), replace_all(page, "y z", "new"));
  EXPECT_EQ(with_passage_replaced(page, "absent", "new"), page);
}

}  // namespace
}  // namespace forkjoin
