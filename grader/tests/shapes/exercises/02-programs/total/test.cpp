// `total THREADS [FILE]` prints the sum of the numbers in FILE or on standard input.
#include <forkjoin/program.hpp>

TEST(Total, Examples) {
  forkjoin::expect_output_files("cases", {.arguments = {"2"}});
}

TEST(Total, NoArguments) {
  forkjoin::expect_output({.exit_code = 1}, "");
}

// Reading a number is far more work than adding it.
TEST(Parallelism, ManyNumbers) {
  const std::vector<int> values(100'000, 123'456);
  forkjoin::expect_output({.arguments = {"4"}, .input = forkjoin::as_text(values)}, "12345600000");
}
