// Rank 0 reads a number. From the last rank down, each prints it and passes on its double.
#include <forkjoin/program.hpp>

TEST(Relay, ThreeRanks) {
  forkjoin::expect_output({.input = "5", .ranks = 3}, "2: 5\n1: 10\n0: 20\n");
}

TEST(Relay, NoInput) {
  forkjoin::expect_output({.ranks = 2, .exit_code = 3}, "no input\n");
}
