// The traces of MPI ranks: how they are read, replayed and diagnosed.
#include <fmt/format.h>

#include "profile/mpi/job_profile.hpp"
#include "profile/mpi/rules.hpp"
#include "tests/support.hpp"

namespace forkjoin::ranks {
namespace {

// The fields are between semicolons.
std::optional<RankTrace> try_trace(const std::string& fields) {
  return read_rank_trace(Strings{"rank-trace", "t"} + split(fields, ';'));
}

RankTrace trace_of(const std::string& fields) {
  return try_trace(fields + (fields.empty() ? "" : ";") + "e 0 1 0 0 0")
      .value_or(RankTrace{.pass = '?'});
}

JobSummary summary_of(const JobTrace& trace, Counts counts = {}) {
  return summarise(trace, {{1, {"a.cpp", 1}}, {2, {"a.cpp", 2}}}, counts, false);
}

// Each rank works for that many microseconds, and then joins `calls` all-reduces of 8 bytes.
JobSummary work_and_reduce(const std::vector<int>& microseconds, int calls = 1) {
  JobTrace trace;
  for (const int work : microseconds) {
    std::string fields = "x 1 0 1";
    for (int call = 0; call < calls; ++call) {
      fields += fmt::format(";c {} 2 MPI_Allreduce;j 16 {} 4 2 16 24 2 16;l 0 {}",
                            call == 0 ? 1000 * work : 0, call, call);
    }
    trace.push_back(trace_of(fields));
  }
  return summary_of(trace, {6.0 * calls, 48.0 * calls, 2.0 * calls});
}

TEST(RankReplay, ALateSenderIsWaitedFor) {
  const JobSummary job = summary_of(
      {trace_of("c 100000 1 MPI_Send;s 1 8000;w 0 1"), trace_of("c 30000 2 MPI_Recv;r 0 1")});
  EXPECT_NEAR(job.replayed.seconds, 110e-6, 1e-12);
  EXPECT_NEAR(job.seconds_on_free_network, 100e-6, 1e-12);
  EXPECT_NEAR(job.seconds_without_work, 10e-6, 1e-12);
  ASSERT_EQ(job.waits.size(), 1);
  EXPECT_EQ(std::tuple(job.waits[0].rank, job.waits[0].awaited, job.waits[0].place.line),
            std::tuple(1, 0, 2));
  EXPECT_NEAR(job.waits[0].seconds, 70e-6, 1e-12);
}

TEST(RankReplay, WorkHidesAMessageInFlight) {
  const JobSummary job = summary_of({trace_of("c 0 1 MPI_Isend;s 1 8000;c 50000 1 MPI_Wait;w 0 1"),
                                     trace_of("c 50000 2 MPI_Wait;r 0 1")});
  EXPECT_NEAR(job.replayed.seconds, 50e-6, 1e-12);
  EXPECT_NEAR(job.communication_share(), 0, 1e-9);
}

TEST(RankReplay, ARankReceivesOneMessageAtATime) {
  const RankTrace sender = trace_of("c 0 1 MPI_Send;s 0 0");
  const JobSummary job =
      summary_of({trace_of("c 0 2 MPI_Waitall;r 1 1;r 2 1;r 3 1"), sender, sender, sender});
  EXPECT_NEAR(job.replayed.seconds, 6e-6, 1e-12);
  EXPECT_EQ(std::pair(job.hub, job.share_of_hub), std::pair(std::size_t{0}, 1.0));
}

TEST(RankReplay, ACollectiveCallWaitsForItsLastRank) {
  const JobSummary job = work_and_reduce({10, 10, 90, 10});
  EXPECT_NEAR(job.replayed.seconds, 94.016e-6, 1e-12);
  ASSERT_EQ(job.waits.size(), 3);
  EXPECT_EQ(std::ranges::count(job.waits, 2, &WaitForRank::awaited), 3);
  EXPECT_EQ(job.replayed.messages.size(), 3);
}

TEST(RankTraces, EachStretchOfWorkKeepsItsLeastTime) {
  const JobTrace combined =
      combine_passes({{trace_of("c 9000 1 MPI_Send;s 1 8;c 1000 2 MPI_Send;s 1 8")},
                      {trace_of("c 2000 1 MPI_Send;s 1 8;c 7000 2 MPI_Send;s 1 8")},
                      {trace_of("c 0 1 MPI_Send;s 2 8;c 99000 2 MPI_Send;s 1 8")}});
  EXPECT_NEAR(combined.at(0).work(), 3e-6, 1e-12);
}

TEST(RankRules, NameWhatLosesTheTime) {
  const JobSummary even = work_and_reduce({200, 200, 200, 200});
  const auto bottleneck = [&](const JobSummary& job) {
    return diagnose_job(job, &even).bottleneck;
  };
  EXPECT_EQ(bottleneck(even), Bottleneck::unknown);
  EXPECT_EQ(bottleneck(work_and_reduce({220, 180, 210, 190})), Bottleneck::unknown);
  EXPECT_EQ(bottleneck(work_and_reduce({440, 120, 120, 120})), Bottleneck::imbalance);
  EXPECT_EQ(bottleneck(work_and_reduce({800, 1, 1, 1})), Bottleneck::too_few_threads);
  EXPECT_EQ(bottleneck(work_and_reduce({200, 200, 200, 200}, 50)), Bottleneck::communication);
  EXPECT_EQ(diagnose_job(work_and_reduce({800, 1, 1, 1}), nullptr).place.line, 1);
  EXPECT_EQ(diagnose_job(work_and_reduce({9, 9, 9, 9}, 50), nullptr).place.line, 2);
}

TEST(RankRules, WorkNearTheNoiseIsNoImbalance) {
  EXPECT_EQ(diagnose_job(work_and_reduce({20, 1, 1, 1}), nullptr).bottleneck, Bottleneck::unknown);
}

TEST(RankRules, SlowWorkIsRepeatedOnlyIfFewerRanksHaveLessOfIt) {
  JobSummary reference = work_and_reduce({200, 200, 200, 200});
  JobSummary job = work_and_reduce({800, 800, 800, 800});
  ASSERT_TRUE(may_repeat_work(job, reference));
  reference.work_on_half = 400e-6;
  job.work_on_half = 1600e-6;
  EXPECT_EQ(diagnose_job(job, &reference).bottleneck, Bottleneck::unknown);
  job.work_on_half = 800e-6;
  EXPECT_EQ(diagnose_job(job, &reference).bottleneck, Bottleneck::too_few_threads);
}

void expect_spans_in_order(const TimelineTrack& track) {
  double clock = 0;
  for (const TimelineSpan& span : track.spans) {
    EXPECT_TRUE(clock <= span.start && span.start < span.end);
    clock = span.end;
  }
}

TEST(RankTraces, AnyRecordGivesAnOrderlyProfileOrNothing) {
  const std::string fields =
      "c 500 1 MPI_Sendrecv;s 1 80;p 1 1;r 1 1;w 0 1;c 70000 2 MPI_Bcast;j 0 7 2 1 8 0 0 0;l 0 7;"
      "x 20000 0 9 1;e 300 1 0 0 0";
  ASSERT_TRUE(try_trace(fields));
  const RankTrace other =
      trace_of("c 9 1 MPI_Sendrecv;s 0 8;r 0 1;c 0 2 MPI_Bcast;j 0 7 2 1 8 8 1 8;l 1 7");
  const JobSummary reference = work_and_reduce({1, 1, 1, 1});
  for_mutations_of(fields, [&](const std::string& input) {
    const std::optional<RankTrace> trace = try_trace(input);
    if (!trace) {
      return;
    }
    const JobSummary job = summary_of({*trace, other}, {99, 99, 99});
    const RunProfile profile = profile_of_job(job, single_file_answer("a.cpp", "one\n"));
    std::ranges::for_each(profile.timeline.tracks, expect_spans_in_order);
    double share = 0;
    for (const HotLine& line : profile.hot_lines) {
      share += line.share;
    }
    EXPECT_LE(share, 1.000001);
    EXPECT_FALSE(diagnose_job(job, &reference).sentence.empty());
  });
}

}  // namespace
}  // namespace forkjoin::ranks
