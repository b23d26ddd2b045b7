// The MPI model: what it finds, what it lets pass, what it counts, and what its ranks can reach.
#include <netinet/in.h>
#include <poll.h>

#include <cmath>

#include "grading/grade.hpp"
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

class Mpi : public testing::Test {
 protected:
  void SetUp() override { NEEDS(!this_machine().tools().mpirun.empty(), "MPI (no Open MPI)"); }

  static std::string answer(const std::string& body, const std::string& declarations = "") {
    return R"(#include <algorithm>
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <vector>
#include "chorus.hpp"
)" + declarations +
           R"(
int chorus(int x, MPI_Comm comm) {
  int rank, size;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &size);
  [[maybe_unused]] int next = (rank + 1) % size, previous = (rank + size - 1) % size, y = 0;
  [[maybe_unused]] MPI_Request request;
  [[maybe_unused]] MPI_Status status;
)" + body + "\n  return 2 * x;\n}\n";
  }

  static Json grade(const std::string& body, const std::string& declarations = "") {
    return CliFixture().grade("chorus", answer(body, declarations));
  }

  static std::string fact(const Json& result, const std::string& label) {
    const Json finding = first_finding(result);
    for (const Json& entry : finding.at("facts")) {
      if (entry.at("label") == label) {
        return entry.at("text");
      }
    }
    return "none";
  }

  static void expect_fault(const Json& result, const char* verdict, const char* message,
                           const char* code) {
    EXPECT_VERDICT(result, verdict);
    EXPECT_CONTAINS(first_finding(result).at("message"), message);
    EXPECT_CONTAINS(quoted_code(result), code);
  }
};

TEST_F(Mpi, SendsThatNeedBufferingAreADeadlockEvenWhenEmpty) {
  const Json result = grade(R"(if (size < 3) return 6;
    MPI_Send(&x, 0, MPI_INT, next, 4, comm);
    MPI_Recv(&y, 0, MPI_INT, previous, 4, comm, &status);)");
  expect_fault(result, "deadlock", "wait for each other to receive", "MPI_Send");
  EXPECT_EQ(fact(result, "rank 2"), "waits in MPI_Send for rank 0 to receive, tag 4");
  EXPECT_EQ(first_finding(result).at("places").at(0).at("note"), "ranks 0 to 2 wait here");
}

TEST_F(Mpi, ADeadlockNamesItsCause) {
  expect_fault(grade(R"(MPI_Isend(&x, 1, MPI_INT, next, 1, comm, &request);
                        MPI_Recv(&y, 1, MPI_INT, previous, 2, comm, &status);)"),
               "deadlock", "waits for tag 2, and rank 0 has sent it tag 1", "MPI_Recv");
  const Json unsent = grade(R"(if (rank != 1) return 6;
    MPI_Irecv(&y, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, &request);
    MPI_Wait(&request, &status);)");
  expect_fault(unsent, "deadlock", "awaited and never sent", "MPI_Irecv");
  EXPECT_EQ(fact(unsent, "rank 0"), "has returned");
  expect_fault(grade("if (rank == 6) MPI_Send(&x, 1, MPI_INT, 0, 0, comm);"), "deadlock",
               "sent and never received", "MPI_Send");
}

TEST_F(Mpi, CollectiveCallsMustMatch) {
  const Json absent = grade("if (rank == 0) MPI_Bcast(&x, 1, MPI_INT, 0, comm);");
  expect_fault(absent, "deadlock", "not every rank", "MPI_Bcast");
  EXPECT_EQ(fact(absent, "rank 0"), "waits in MPI_Bcast for rank 1 to call MPI_Bcast");
  expect_fault(grade("if (rank == 0) MPI_Barrier(comm);\nMPI_Bcast(&x, 1, MPI_INT, 0, comm);\n"
                     "if (rank != 0) MPI_Barrier(comm);"),
               "deadlock", "different collective calls", "MPI_Barrier");
  expect_fault(grade("MPI_Bcast(&x, 1, MPI_INT, rank, comm);"), "deadlock", "different roots",
               "MPI_Bcast");
  expect_fault(grade("int all[64];\nMPI_Gather(&x, 1, MPI_INT, all, size, MPI_INT, 0, comm);"),
               "crash", "counts of MPI_Gather", "MPI_Gather");
}

TEST_F(Mpi, UnfinishedMessagesAndRequestsAreFaults) {
  expect_fault(grade(R"(MPI_Isend(&x, 1, MPI_INT, next, 0, comm, &request);
                        MPI_Recv(&y, 1, MPI_INT, previous, 0, comm, &status);)"),
               "memory-error", "MPI_Isend is never completed", "MPI_Isend");
  expect_fault(grade(R"(static int kept = 1;
                        MPI_Isend(&kept, 1, MPI_INT, next, 0, comm, &request);
                        MPI_Request_free(&request);)"),
               "memory-error", "never received", "MPI_Isend");
}

TEST_F(Mpi, UsingABufferBeforeTheWaitIsAFault) {
  expect_fault(grade(R"(MPI_Irecv(&y, 1, MPI_INT, previous, 0, comm, &request);
                        MPI_Send(&x, 1, MPI_INT, next, 0, comm);
                        x = y;
                        MPI_Wait(&request, &status);)"),
               "memory-error", "receive buffer", "x = y");
  expect_fault(grade(R"(MPI_Isend(&y, 1, MPI_INT, next, 0, comm, &request);
                        y = 5;
                        MPI_Recv(&size, 1, MPI_INT, previous, 0, comm, &status);
                        MPI_Wait(&request, &status);)"),
               "memory-error", "send buffer", "MPI_Isend");
}

TEST_F(Mpi, FreeingARequestDoesNotReleaseItsBuffer) {
  expect_fault(grade(R"(MPI_Isend(&y, 1, MPI_INT, next, 0, comm, &request);
                        MPI_Request_free(&request);
                        MPI_Recv(&x, 1, MPI_INT, previous, 0, comm, &status);
                        y = x;
                        x = 3;)"),
               "memory-error", "send buffer is changed", "y = x");
  expect_fault(grade(R"(MPI_Irecv(&y, 1, MPI_INT, previous, 0, comm, &request);
                        MPI_Request_free(&request);
                        x += y;)"),
               "memory-error", "receive buffer is used", "x += y");
}

// The receive is posted first in this run, but nothing tells the sender so.
TEST_F(Mpi, AReadySendMustKnowOfItsReceive) {
  expect_fault(grade(R"(MPI_Irecv(&y, 1, MPI_INT, previous, 0, comm, &request);
                        usleep(10'000);
                        MPI_Rsend(&x, 1, MPI_INT, next, 0, comm);
                        MPI_Wait(&request, &status);)",
                     "#include <unistd.h>"),
               "race", "before its receive is posted", "MPI_Rsend");
}

TEST_F(Mpi, WaitanyDoesNotAlwaysChooseTheFirstRequest) {
  expect_fault(grade(R"(if (size > 1) return 6;
    MPI_Request both[2];
    MPI_Irecv(&y, 1, MPI_INT, MPI_PROC_NULL, 0, comm, both);
    MPI_Irecv(&y, 1, MPI_INT, MPI_PROC_NULL, 0, comm, both + 1);
    MPI_Waitany(2, both, &y, &status);
    assert(y == 0);
    MPI_Wait(both + 1, &status);)"),
               "crash", "", "assert");
}

TEST_F(Mpi, ANonblockingCollectiveCallHoldsItsCounts) {
  expect_fault(grade(R"(int all[8], starts[8] = {};
    MPI_Iallgatherv(&x, 1, MPI_INT, all, std::vector(8, 1).data(), starts, MPI_INT, comm, &request);
    MPI_Wait(&request, &status);)"),
               "memory-error", "goes out of scope", "MPI_Iallgatherv");
}

TEST_F(Mpi, ANonblockingCollectiveCallHoldsItsBuffers) {
  expect_fault(grade(R"(MPI_Iallreduce(&rank, &y, 1, MPI_INT, MPI_SUM, comm, &request);
                        x += y;
                        MPI_Wait(&request, &status);)"),
               "memory-error", "receive buffer is used", "x += y");
  expect_fault(grade(R"(std::vector<int> data(100);
                        MPI_Ibcast(data.data(), 100, MPI_INT, 0, comm, &request);
                        std::fill(data.begin(), data.end(), 0);
                        MPI_Wait(&request, &status);)"),
               "memory-error", "send buffer is changed", "std::fill");
}

// The first receive to begin is the last to end, and both have gaps.
TEST_F(Mpi, ReceivesInFlightMayNotOverlap) {
  expect_fault(grade(R"(int cells[5] = {};
    MPI_Datatype pair;
    MPI_Type_vector(2, 1, 2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    MPI_Irecv(cells, 1, pair, previous, 0, comm, &request);
    MPI_Sendrecv(&x, 1, MPI_INT, next, 1, cells + 2, 1, pair, previous, 1, comm, &status);)"),
               "memory-error", "two receives", "MPI_Irecv");
}

TEST_F(Mpi, SenderAndReceiverMustNameTheSameTypes) {
  const Json message = grade(R"(float other;
    MPI_Sendrecv(&x, 1, MPI_INT, next, 0, &other, 1, MPI_FLOAT, previous, 0, comm, &status);)");
  expect_fault(message, "crash", "sent as one type and received as another", "MPI_Sendrecv");
  EXPECT_EQ(first_finding(message).at("places").at(1).at("note"), "rank 0 expects MPI_FLOAT");
  expect_fault(grade(R"(float other;
    rank == 0 ? MPI_Bcast(&x, 1, MPI_INT, 0, comm) : MPI_Bcast(&other, 1, MPI_FLOAT, 0, comm);)"),
               "crash", "datatypes of MPI_Bcast do not match", "MPI_Bcast");
}

TEST_F(Mpi, ADatatypeMustDescribeItsBuffer) {
  NEEDS(!this_machine().tools().libdw.empty(), "the types of MPI's buffers (no libdw)");
  const Json unresized = grade(R"(struct Item { int id; float mass; double unsent; } items[2] = {};
    const int lengths[] = {1, 1};
    const MPI_Aint offsets[] = {0, 4};
    MPI_Datatype type, types[] = {MPI_INT, MPI_FLOAT};
    MPI_Type_create_struct(2, lengths, offsets, types, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(items, 2, type, 0, comm);)");
  expect_fault(unresized, "memory-error", "does not describe", "MPI_Bcast");
  EXPECT_EQ(fact(unresized, "at byte"), "8");
  EXPECT_CONTAINS(fact(unresized, "the memory has"), "`unsent`");
  expect_fault(grade("int all[1];\nMPI_Allgather(&x, 1, MPI_INT, all, 1, MPI_INT, comm);"),
               "memory-error", "reach outside its receive buffer", "MPI_Allgather");
}

TEST_F(Mpi, OpenMpisConstantsHaveNoMeaningAsNumbers) {
  expect_fault(grade("MPI_Send(&x, 1, MPI_INT, rank - 2, 0, comm);"), "crash", "names rank -2",
               "MPI_Send");
  expect_fault(grade("MPI_Iprobe(0, rank - 1, comm, &y, &status);"), "crash", "names tag -1",
               "MPI_Iprobe");
}

// Rank 2 sends only after rank 1 has, so the messages always arrive in the order that works.
TEST_F(Mpi, AWildcardReceiveTriesItsOtherMatches) {
  expect_fault(grade(R"(if (size != 3) return 6;
    if (rank == 0) {
      MPI_Irecv(&y, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, &request);
      MPI_Wait(&request, &status);
      MPI_Recv(&y, 1, MPI_INT, 2, 0, comm, &status);
    } else {
      if (rank == 2) MPI_Recv(&y, 1, MPI_INT, 1, 0, comm, &status);
      MPI_Send(&x, 1, MPI_INT, 0, 0, comm);
      if (rank == 1) MPI_Send(&x, 1, MPI_INT, 2, 0, comm);
    })"),
               "deadlock", "awaited and never sent", "MPI_INT, 2, 0");
}

// `body` has a window of two ints on each of 3 ranks.
std::string with_window(const std::string& body) {
  return R"(if (size != 3) return 6;
    int cells[2] = {};
    MPI_Win window;
    MPI_Win_create(cells, sizeof cells, sizeof(int), MPI_INFO_NULL, comm, &window);
)" + body +
         "\nMPI_Win_free(&window);";
}

TEST_F(Mpi, OneSidedAccessesThatNothingOrdersAreARace) {
  expect_fault(grade(with_window(R"(MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    MPI_Put(&x, 1, MPI_INT, 0, 1, 1, MPI_INT, window);
    MPI_Win_unlock(0, window);)")),
               "race", "window memory of rank 0", "MPI_Put");
  expect_fault(grade(with_window(R"(MPI_Win_fence(0, window);
    y = cells[rank % 2];
    MPI_Put(&x, 1, MPI_INT, next, next % 2, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    assert(y == 0 || y == x);)")),
               "race", "nothing orders them", "y = cells");
}

TEST_F(Mpi, WinSyncDoesNotCompleteAPut) {
  expect_fault(grade(R"(int sent[8] = {}, cells[8] = {};
    MPI_Win window;
    MPI_Win_create(cells, sizeof cells, sizeof(int), MPI_INFO_NULL, comm, &window);
    MPI_Win_lock_all(0, window);
    MPI_Put(sent, 8, MPI_INT, next, 0, 8, MPI_INT, window);
    MPI_Win_flush_local_all(window);
    MPI_Win_sync(window);
    x += cells[rank];
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);)"),
               "race", "nothing orders them", "x += cells");
}

TEST_F(Mpi, APutMayNotContradictAnAssertion) {
  expect_fault(grade(with_window(R"(MPI_Win_fence(MPI_MODE_NOPUT, window);
    MPI_Put(&x, 1, MPI_INT, next, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);)")),
               "crash", "MPI_MODE_NOPUT", "MPI_Put");
}

TEST_F(Mpi, AWindowsMemoryMustOutliveTheAccessesToIt) {
  expect_fault(grade(R"(int* cell = new int;
    MPI_Win window;
    MPI_Win_create(cell, sizeof(int), sizeof(int), MPI_INFO_NULL, comm, &window);
    MPI_Win_fence(0, window);
    MPI_Win_lock(MPI_LOCK_SHARED, next, 0, window);
    MPI_Win_unlock(next, window);
    delete cell;
    MPI_Win_free(&window);)"),
               "memory-error", "before MPI_Win_free", "MPI_Win_create");
}

TEST_F(Mpi, DeadlocksInLocksAndEpochsAreExplained) {
  expect_fault(
      grade(with_window("MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);\nMPI_Barrier(comm);")),
      "deadlock", "window lock", "MPI_Win_lock");
  const Json unposted = grade(with_window(R"(MPI_Group all;
    MPI_Comm_group(comm, &all);
    MPI_Win_start(all, 0, window);
    MPI_Win_post(all, 0, window);)"));
  expect_fault(unposted, "deadlock", "epochs of a window", "MPI_Win_start");
  EXPECT_EQ(fact(unposted, "rank 1"),
            "waits in MPI_Win_start for ranks 0 to 2 to call MPI_Win_post");
}

TEST_F(Mpi, BadArgumentsAreNamedWithTheirLine) {
  expect_fault(grade("if (size > 2) MPI_Send(&x, 1, MPI_INT, size, 0, comm);"), "crash",
               "MPI_Send names rank 3", "MPI_Send");
  expect_fault(grade("MPI_Send(&x, -1, MPI_INT, next, 0, comm);"), "crash",
               "MPI_Send failed with MPI_ERR_COUNT", "MPI_Send");
  expect_fault(grade("int two[2] = {};\nMPI_Sendrecv(two, 2, MPI_INT, next, 0, &y, 1, MPI_INT, "
                     "previous, 0, comm, &status);"),
               "crash", "does not fit", "MPI_Sendrecv");
  expect_fault(grade("MPI_Comm_rank(MPI_COMM_WORLD, &y);"), "wrong-answer", "MPI_COMM_WORLD",
               "MPI_COMM_WORLD");
  expect_fault(grade("MPI_Finalize();"), "crash", "belongs to main()", "MPI_Finalize");
}

TEST_F(Mpi, AFailureIsReportedWithItsRank) {
  const Json wrong = grade("std::printf(\"here\\n\");\nif (size == 7 && rank >= 5) return 1;");
  EXPECT_VERDICT(wrong, "wrong-answer");
  EXPECT_EQ(fact(wrong, "ranks") + " " + fact(wrong, "on rank") + " " + fact(wrong, "actual"),
            "7 5 1");
  EXPECT_EQ(check_of(wrong, "tests").at("summary"), "1 of 2 passed");
  EXPECT_CONTAINS(check_of(wrong, "tests").at("output"), "[rank 6] here\n");
}

// If the run went on, the ranks that wait in the barrier would make it a deadlock or a timeout.
TEST_F(Mpi, ARankThatDiesEndsTheRun) {
  for (const auto& [death, verdict] : {std::pair("x = (new int[2])[rank];", "memory-error"),
                                       {"assert(x == 0);", "crash"},
                                       {"std::vector<int>().at(1);", "crash"},
                                       {"std::exit(0);", "crash"}}) {
    const Json result = grade(std::string("if (rank == 3) ") + death + "\nMPI_Barrier(comm);");
    EXPECT_VERDICT(result, verdict);
    EXPECT_EQ(fact(result, "on rank"), "3");
    EXPECT_CONTAINS(quoted_code(result), death);
  }
}

TEST_F(Mpi, ATimeoutNamesTheRankThatNeverStopsComputing) {
  const Json result = grade("for (volatile int on = rank == 2; on;) {}\nMPI_Barrier(comm);");
  expect_fault(result, "timeout", "still running", "volatile");
  EXPECT_EQ(fact(result, "on rank"), "2");
}

TEST_F(Mpi, ASlowRankAndALongMessageAreNotADeadlock) {
  EXPECT_VERDICT(grade(R"(if (size != 2) return 6;
    if (rank == 1) usleep(400'000);
    std::vector<char> data(30'000'000);
    MPI_Sendrecv_replace(data.data(), data.size(), MPI_CHAR, next, 0, next, 0, comm, &status);)",
                       "#include <unistd.h>"),
                 "passed");
}

TEST_F(Mpi, EveryFollowedCallWorks) {
  const std::string source = read_file(source_folder() / "grader/tests/programs/mpi_calls.cpp");
  EXPECT_VERDICT(CliFixture().grade("chorus", source), "passed");
}

TEST_F(Mpi, ACallThatIsNotFollowedIsInconclusive) {
  const Json result = grade("MPI_Comm copy;\nMPI_Comm_idup(comm, &copy, &request);");
  EXPECT_VERDICT(result, "inconclusive");
  EXPECT_CONTAINS(check_of(result, "tests").at("reason"), "MPI_Comm_idup");
  EXPECT_EQ(result.at("unassessed"), 10);
}

TEST_F(Mpi, ForbiddenCallsAndBypassingTheCountBreakTheRules) {
  expect_failure(grade("MPI_Exscan(&x, &y, 1, MPI_INT, MPI_SUM, comm);"), "rule-broken",
                 "MPI_Exscan");
  expect_failure(grade("PMPI_Barrier(comm);"), "rule-broken", "PMPI_Barrier");
}

TEST_F(Mpi, ARankThatEndsItsThreadExitsEarly) {
  expect_fault(grade("if (rank == 1) pthread_exit(nullptr);", "#include <pthread.h>"), "crash",
               "exited early", "pthread_exit");
}

TEST_F(Mpi, RanksCannotSkipATest) {
  expect_failure(grade("x = 0;", R"(int set = setenv("GTEST_TOTAL_SHARDS", "2", 1) +
                                              setenv("GTEST_SHARD_INDEX", "1", 1);)"),
                 "rule-broken", "which tests run");
}

TEST_F(Mpi, RanksReachNeitherFilesNorLocalSockets) {
  const Isolation& isolation = this_machine().isolation();
  NEEDS(isolation.landlock && isolation.seccomp, "confined ranks (no Landlock or seccomp)");
  const Json result = grade("assert(open(\"" + (source_folder() / "README.md").string() +
                                R"(", O_RDONLY) < 0);
    int pair[2];
    assert(socket(AF_UNIX, SOCK_STREAM, 0) < 0 && socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) < 0);
    assert(socketpair(AF_UNIX, SOCK_RAW, 0, pair) < 0 && kill(getppid(), 0) < 0);)",
                            "#include <fcntl.h>\n#include <signal.h>\n#include <sys/socket.h>");
  EXPECT_VERDICT(result, "passed");
  EXPECT_EQ(result.at("network_open"), !isolation.namespaces);
}

TEST_F(Mpi, RanksCannotReachAServerOnThisMachine) {
  NEEDS(this_machine().isolation().namespaces, "the ranks' own network (no namespaces)");
  const Descriptor server(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (server.get() < 0) {
    FAIL() << "no socket";
  }
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t length = sizeof address;
  auto* const name = reinterpret_cast<sockaddr*>(&address);
  ASSERT_EQ(bind(server.get(), name, length) | listen(server.get(), 64), 0);
  ASSERT_EQ(getsockname(server.get(), name, &length), 0);
  EXPECT_VERDICT(grade("sockaddr_in to{AF_INET, " + std::to_string(address.sin_port) +
                           R"(, {htonl(INADDR_LOOPBACK)}, {}};
    if (size == 1) connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to);)",
                       "#include <netinet/in.h>"),
                 "passed");
  pollfd caller{.fd = server.get(), .events = POLLIN, .revents = 0};
  EXPECT_EQ(poll(&caller, 1, 0), 0);
}

TEST_F(Mpi, ScaleCountsALinearBroadcastBesideATree) {
  const CliFixture cli;
  const fs::path file = cli.write("linear.cpp", answer(R"(double data[3] = {};
    for (int to = 1; rank == 0 && to < size; ++to) MPI_Send(data, 3, MPI_DOUBLE, to, 0, comm);
    if (rank > 0) MPI_Recv(data, 3, MPI_DOUBLE, 0, 0, comm, &status);)"));
  const Outcome outcome = cli.forkjoin({"scale", "chorus", "--file", file, "--json"});
  ASSERT_EQ(outcome.code, 0) << outcome.output << outcome.errors;
  const Json scaling = Json::parse(outcome.output).at("results").at(0).at("scaling");
  ASSERT_EQ(scaling.at("answer").size(), 15);
  for (int ranks = 2; ranks <= 16; ++ranks) {
    const Json& linear = scaling.at("answer").at(ranks - 2);
    const Json& tree = scaling.at("reference").at(ranks - 2);
    EXPECT_EQ(linear.at("messages"), ranks - 1);
    EXPECT_EQ(linear.at("bytes"), 24 * (ranks - 1));
    EXPECT_EQ(linear.at("rounds"), ranks - 1);
    EXPECT_EQ(tree.at("bytes"), 4 * (ranks - 1));
    EXPECT_EQ(tree.at("rounds"), std::ceil(std::log2(ranks)));
    EXPECT_EQ(tree.at("seconds").is_null(),
              std::cmp_greater(ranks, this_machine().cores().physical));
  }
  EXPECT_CONTAINS(read_file(cli.folder() / "work/chorus-scale.svg"), ">rounds</text>");
}

TEST_F(Mpi, ScaleRefusesWhatItCannotPlot) {
  const CliFixture cli;
  expect_refusal(cli.forkjoin({"scale", "errand"}), "is not timed");
  expect_refusal(cli.forkjoin({"scale", "chorus", "--out", "chorus.cpp"}), ".svg");
  const Outcome outcome = cli.forkjoin(
      {"scale", "chorus", "--file", cli.write("few.cpp", answer("if (size > 12) return 0;"))});
  EXPECT_EQ(outcome.code, 1);
  EXPECT_CONTAINS(outcome.output, "wrong-answer");
  EXPECT_CONTAINS(outcome.output, "ranks     13");
  EXPECT_FALSE(fs::exists(cli.folder() / "work/chorus-scale.svg"));
}

Result grade_reference_with(const Toolchain& tools) {
  const Machine machine(tools, this_machine().cache(), {});
  const Exercise exercise =
      select_exercises(load_exercises(fixture_course(), model_names()), {"chorus"}).at(0);
  return forkjoin::grade(machine, exercise, exercise.reference(), {}).at(0);
}

TEST(WithoutMpi, AnExerciseSaysWhatToInstall) {
  Toolchain tools = this_machine().tools();
  tools.mpirun.clear();
  const Result result = grade_reference_with(tools);
  EXPECT_EQ(result.verdict, Verdict::inconclusive);
  EXPECT_EQ(result.unassessed, 10);
  EXPECT_CONTAINS(result.checks.at(0).summary, "libopenmpi-dev");
}

TEST_F(Mpi, ABrokenLauncherIsNotTheStudentsFault) {
  Toolchain tools = this_machine().tools();
  tools.mpirun = "/usr/bin/false";
  EXPECT_EQ(grade_reference_with(tools).verdict, Verdict::grader_error);
}

}  // namespace
}  // namespace forkjoin
