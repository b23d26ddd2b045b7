// `profile` for MPI. The assertions are on counts, which a busy machine does not change.
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

Json profile_of_ranks(const CliFixture& user, const std::string& exercise, const fs::path& file) {
  const Outcome outcome =
      user.forkjoin({"profile", exercise, "--file", file, "--json", "--out", "out"});
  const Json result = Json::parse(outcome.output).at("results").at(0);
  EXPECT_TRUE(result.at("profile").is_object()) << outcome.output << outcome.errors;
  return result.at("profile");
}

void expect_command_to_run(const CliFixture& user, const Json& profile) {
  const Outcome outcome = run(plain_command(profile.at("command").get<Strings>(), user.folder()));
  EXPECT_TRUE(outcome.succeeded()) << outcome.errors;
}

double sum_over_calls(const Json& profile, const std::string& column) {
  double sum = 0;
  for (const Json& row : profile.at("tables").at("calls").at("rows")) {
    sum += row.at(column).get<double>();
  }
  return sum;
}

TEST(MpiProfile, NamesTheLineWithManySmallMessages) {
  NEEDS(!this_machine().tools().mpirun.empty(), "profiles of MPI (no Open MPI)");
  const CliFixture user(source_folder());
  const Json profile = profile_of_ranks(
      user, "halo-exchange",
      source_folder() / "solutions/10-collectives/halo-exchange/mistakes/cell_by_cell.cpp");
  EXPECT_EQ(profile.at("bottleneck"), "communication");
  EXPECT_CONTAINS(profile.at("sentence"), "1220 messages where the reference sends 20");
  EXPECT_CONTAINS(profile.at("hot_lines").at(0).at("code"), "MPI_Sendrecv");
  EXPECT_EQ(sum_over_calls(profile, "messages"), 1220);
  EXPECT_EQ(profile.at("timeline").at("tracks").size(), 8);
  EXPECT_EQ(profile.at("timeline").at("messages"), 1220);
  expect_command_to_run(user, profile);
}

TEST(MpiProfile, TracesAWholeHybridProgram) {
  NEEDS(!this_machine().tools().mpirun.empty(), "profiles of MPI (no Open MPI)");
  const TemporaryFolder course;
  const CliFixture user(course.path());
  const std::string source = R"(#include <mpi.h>
#include <cstdio>
int main() {
  int rank, number = 0;
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0 && std::scanf("%d", &number) != 1) MPI_Abort(MPI_COMM_WORLD, 1);
#pragma omp parallel num_threads(3)
#pragma omp master
  MPI_Bcast(&number, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (rank == 1) std::printf("%d\n", number);
  MPI_Finalize();
}
)";
  const fs::path task = course.path() / "exercises/01-programs/echo";
  const fs::path solution = course.path() / "solutions/01-programs/echo";
  for (const fs::path& folder : {task, solution}) {
    fs::create_directories(folder);
    write_file(folder / "echo.cpp", source);
  }
  write_file(task / "exercise.yaml",
             "title: Echo\norder: 1\nmodel: hybrid\nprogram: true\nstub: wrong-answer\n"
             "points:\n  tests: 10\n");
  write_file(task / "test.cpp", R"(#include <forkjoin/program.hpp>
TEST(Scale, OneNumber) { forkjoin::expect_output({.input = "5", .ranks = 2}, "5\n"); }
)");
  const Json profile = profile_of_ranks(user, "echo", user.write("echo.cpp", source));
  EXPECT_EQ(profile.at("input"), "the test Scale.OneNumber, on 8 ranks");
  EXPECT_EQ(profile.at("figures").at("threads").at("value"), 3);
  EXPECT_EQ(profile.at("figures").at("bytes").at("value"), 28);
  EXPECT_EQ(sum_over_calls(profile, "bytes"), 28);
  EXPECT_EQ(profile.at("tables").at("calls").at("rows").at(0).at("line"), "echo.cpp:10");
  expect_command_to_run(user, profile);
}

}  // namespace
}  // namespace forkjoin
