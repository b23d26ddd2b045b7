// The translation of CUDA for the simulator, and the readers of what GPU tools report.
#include <algorithm>

#include "backends/gpu/memcheck.hpp"
#include "backends/simulator/launch_log.hpp"
#include "gpusim/translate/translate.hpp"
#include "gpusim/translate/unsupported.hpp"
#include "support/tokens.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

TEST(Translation, KeepsEveryLineWhereItWas) {
  const std::string source = R"(# 1 "a.cu"
template <int N> __global__ void __launch_bounds__(N,
    2) kernel(int* p) {
  __shared__ alignas(16) struct { int a; } one[N], *other;
#pragma unroll
  extern __shared__ float rest[];
  static int calls = (1, 2); asm("");
}
__device__ int (*pointer)(int) = nullptr; __device__ int function(int);
void launch() { kernel<2><<<f('>'),
# 10 "a.cu" 3 4
  __null
# 10 "a.cu"
  >>>(0); }
)";
  for_mutations_of(source, [](const std::string& input) {
    EXPECT_EQ(std::ranges::count(gpusim::translate(input), '\n'), std::ranges::count(input, '\n'));
    gpusim::find_unsupported(input);
  });
  const std::string translated = gpusim::translate(source);
  for (const char* cuda : {"<<<", "__global__", "__shared__", "__device__", "__launch_bounds__"}) {
    EXPECT_FALSE(contains(translated, cuda)) << translated;
  }
  EXPECT_TRUE(contains(translated, "launch(f('>'),   __null")) << translated;
}

TEST(Translation, DoesNotChangePlainCxx) {
  const std::string source =
      "friend S& operator<<<T>(S&, T);\nA<B<C<int>>> (x);\nauto s = \"k<<<1, 1>>>() __shared__\";\n"
      "__attribute__((__noinline__)) static int f();\n";
  EXPECT_EQ(gpusim::translate(source), source);
}

std::set<std::string> names_in(const Strings& command, bool called_only) {
  const TemporaryFolder folder;
  write_file(folder.path() / "empty.cu", "");
  const Outcome outcome = run(plain_command(command + Strings{"-E", "empty.cu"}, folder.path()));
  std::set<std::string> names;
  for (const SourceSpan& span : source_spans_of(outcome.output)) {
    const std::vector<Token> tokens = tokenize(span.text);
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
      if (!called_only || (tokens[i + 1].text == "(" && contains(span.file, "cuda"))) {
        names.insert(tokens[i].text);
      }
    }
  }
  return names;
}

// Else a student without nvcc would be told that their code does not compile.
TEST(Translation, NoCudaFunctionIsReportedAsATypo) {
  const Toolchain& tools = this_machine().tools();
  NEEDS(tools.nvcc_version.starts_with("13.0"),
        "the simulator's list of what it lacks (no CUDA 13.0)");
  const std::set<std::string> known =
      names_in({tools.compiler, "-std=c++20", "-include", "stdio.h", "-I", tools.simulator_headers,
                "-include", "cuda_runtime.h", "-x", "c++"},
               false);
  const std::set<std::string> real = names_in({tools.nvcc, "-arch=sm_90"}, true);
  ASSERT_GT(real.size(), 500);
  Strings missed;
  std::ranges::copy_if(real, std::back_inserter(missed), [&](const std::string& name) {
    // The others are parameters, keywords and old short forms that the toolkit marks as deprecated.
    const bool is_official = name.starts_with("__") || name.starts_with("cuda") ||
                             name.starts_with("make_") || name.starts_with("atomic");
    return is_official && !known.contains(name) && !gpusim::may_be_part_of_cuda(name, known);
  });
  EXPECT_EQ(join(missed, " "), "");
}

TEST(Memcheck, ItsReportNamesTheLineAndTheThread) {
  const std::string output = R"(========= COMPUTE-SANITIZER
========= Invalid __global__ read of size 4 bytes
=========     at saxpy_kernel(float, const float *, float *, unsigned long)+0x130 in saxpy.cu:8
=========     by thread (209,0,0) in block (11718,0,0)
=========     Access to 0x7fe079371b44 is out of bounds
========= ERROR SUMMARY: 1 error
)";
  const Finding finding =
      parse_memcheck_report(output, single_file_answer("saxpy.cu", "")).finding.value();
  EXPECT_EQ(finding.message, "compute-sanitizer finds an invalid global read of size 4 bytes");
  EXPECT_EQ(finding.places.at(0).line, 8);
  EXPECT_EQ(finding.places.at(0).note, "thread (209,0,0) in block (11718,0,0)");
  for_mutations_of(output, [](const std::string& input) {
    const MemcheckReport report = parse_memcheck_report(input, single_file_answer("saxpy.cu", ""));
    EXPECT_TRUE(!report.finding || report.finding->verdict == Verdict::memory_error);
  });
}

TEST(Memcheck, AFailureOfTheToolIsNeitherAFindingNorAPass) {
  EXPECT_TRUE(
      parse_memcheck_report("========= ERROR SUMMARY: 0 errors\n", single_file_answer("a.cu", ""))
          .has_worked);
  const MemcheckReport refused = parse_memcheck_report(
      "========= Error: Device not supported\n========= ERROR SUMMARY: 0 errors\n",
      single_file_answer("a.cu", ""));
  EXPECT_FALSE(refused.has_worked || refused.finding);
}

TEST(LaunchLog, AddsUpLinesAndSurvivesAnyRecords) {
  const std::string channel =
      "launch\tk\tk<<<1, 32>>>\t1\t1\t1\t32\t1\t1\ntraffic\ta.cu\t3\t3\t2\t9\t2\tlane\t0\n"
      "traffic\ta.cu\t4\t4\t1\t4\t1\ntransfer\t1\t64\n";
  const LaunchLog log = read_launch_log(parse_records(channel));
  EXPECT_EQ(log.launches.at(0).bank_conflicts(), 10);
  EXPECT_EQ(log.bytes_copied[1], 64);
  for_mutations_of(channel, [](const std::string& input) {
    EXPECT_NO_THROW(read_launch_log(parse_records(input)));
  });
}

}  // namespace
}  // namespace forkjoin
