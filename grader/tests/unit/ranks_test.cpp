// How the records of several ranks become one transcript.
#include "backends/mpi/ranks.hpp"

#include "checks/transcript.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

// Three ranks in one test. `more` is what follows its start.
std::string job_with(const std::string& more) {
  std::string text;
  for (const std::string rank : {"0", "1", "2"}) {
    for (const char* record : {"boot", "mpi-started", "plan 1", "start First", "team 3"}) {
      text += "rank " + rank + " " + record + "\n";
    }
  }
  return text + more + "launcher-log\n";
}

Transcript transcript_of_job(const std::string& text) {
  std::vector<Strings> records;
  for (const std::string& line : lines_of(text)) {
    records.push_back(words_of(line));
  }
  return read_transcript(merge_ranks(records));
}

const std::string two_failures =
    "rank 2 fail late\nrank 2 end failed\nrank 2 finished\nrank 1 fail early\nrank 1 end failed\n"
    "rank 1 finished\nrank 0 end passed\nrank 0 finished\nrank-ended 2\n";

TEST(Ranks, TheLowestFailedRankIsReportedInAnyOrder) {
  const Transcript transcript = transcript_of_job(job_with(two_failures));
  EXPECT_TRUE(transcript.finished);
  EXPECT_EQ(transcript.passed, 0);
  ASSERT_EQ(transcript.failures.size(), 1);
  EXPECT_EQ(transcript.failures[0].advice, "early");
}

TEST(Ranks, ARankThatDiesOutranksOneThatFinishes) {
  const Transcript transcript =
      transcript_of_job(job_with("rank 0 end passed\nrank 0 finished\nrank-ended 1\n"));
  EXPECT_FALSE(transcript.finished);
  EXPECT_EQ(transcript.last_test.facts.at(1).text, "1");
}

TEST(Ranks, DamagedRecordsDoNotCrash) {
  for_mutations_of(job_with(two_failures),
                   [](const std::string& text) { EXPECT_NO_THROW(transcript_of_job(text)); });
}

}  // namespace
}  // namespace forkjoin
