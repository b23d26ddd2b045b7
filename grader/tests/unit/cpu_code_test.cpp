// The CPU profiler's parsers: of instructions, of its own recordings, and of the tools' output.
#include <cstring>

#include "profile/cpu/samples.hpp"
#include "profile/cpu/tool_output.hpp"
#include "tests/support.hpp"

namespace forkjoin::cpu {
namespace {

TEST(Instructions, ArithmeticIsCountedByLanes) {
  const std::vector<std::tuple<std::string, int, int>> cases = {
      {"vfmadd231ps zmm1,zmm2,DWORD BCST [rax+0x40]", 64, 32},
      {"vfnmadd132sd xmm0,xmm1,QWORD PTR [rip+0x10]        # 4020 <c>", 0, 2},
      {"vaddpd ymm0,ymm0,ymm1", 32, 4},
      {"mulss  xmm0,xmm1", 0, 1},
      {"vsqrtps zmm0{k1}{z},zmm1", 64, 16},
      {"vpaddd zmm0,zmm0,zmm1", 64, 0},
      {"vpminsd ymm0,ymm0,ymm1", 32, 0},
      {"vbroadcastss zmm3,DWORD PTR [rsi]", 64, 0},
      {"add    rax,0x8", 0, 0}};
  for (const auto& [text, vector_bytes, flops] : cases) {
    EXPECT_EQ(decode_instruction(text).vector_bytes, vector_bytes) << text;
    EXPECT_EQ(decode_instruction(text).flops, flops) << text;
  }
}

TEST(Instructions, OperandsHaveTheirRoles) {
  const Instruction increment = decode_instruction("lock add QWORD PTR [rcx+rdx*8-0x10],0x1");
  EXPECT_TRUE(increment.is_atomic && increment.loads && increment.stores);
  EXPECT_EQ(increment.memory.value().address({0, 1000, 5}, 0), 1024);

  const Instruction global = decode_instruction("mov    DWORD PTR [rip+0x2f],eax   # 4020 <x>");
  EXPECT_TRUE(global.stores && !global.loads && global.callee.empty());
  EXPECT_EQ(global.memory.value().address({}, 0x10000), 0x14020);

  EXPECT_FALSE(decode_instruction("lea    rax,[rdi+rsi*4]").memory);
  EXPECT_FALSE(decode_instruction("cmp    DWORD PTR [rsp+0x10],ebx").stores);
  EXPECT_FALSE(decode_instruction("vgatherdps zmm0{k1},DWORD PTR [rax+zmm1*4]").memory->is_known);
  EXPECT_EQ(decode_instruction("vxorps xmm0,xmm0,xmm0").reads, 0);
  EXPECT_TRUE(decode_instruction("vmovaps ZMMWORD PTR [rsp+0x88],zmm4").is_spill());
  EXPECT_FALSE(decode_instruction("vmovaps ZMMWORD PTR [rsp+rax*1],zmm4").is_spill());
  EXPECT_EQ(decode_instruction("call   1050 <GOMP_barrier@plt>").callee, "GOMP_barrier");
}

TEST(Instructions, AnyTextGivesAnInstruction) {
  for_mutations_of("lock vfmadd231ps zmm1{k1}{z},zmm2,DWORD BCST [r15+rax*8-0x40] # 40 <a>",
                   [](const std::string& text) {
                     const Instruction instruction = decode_instruction(text);
                     EXPECT_LE(instruction.flops, 32);
                     EXPECT_TRUE(instruction.memory || !(instruction.loads || instruction.stores));
                     if (instruction.memory) {
                       EXPECT_LT(std::max(instruction.memory->base, instruction.memory->index), 16);
                     }
                   });
}

const std::string small_disassembly =
    "0000000000001000 <f>:\n"
    "    1000:\tcall   500 <pthread_mutex_lock@plt>\n"
    "    1005:\tlock inc QWORD PTR [rax]\n"
    "    1009:\tcall   510 <_ZN8forkjoin4showEv>\n"
    "    100e:\tcall   rbx\n"
    "    1010:\tret\n"
    "    2000:\tvaddsd xmm0,xmm0,xmm1\n"
    "    2004:\tret\n";
const std::string small_positions =
    "0x1000\nlock\n/usr/include/c++/12/bits/std_mutex.h:100\nf\n/x/forkjoin-answer/a.cpp:2\n"
    "0x1005\nf\n/x/forkjoin-answer/a.cpp:3 (discriminator 2)\n"
    "0x1009\nf\n/x/forkjoin-answer/a.cpp:4\n"
    "0x100e\nf\n/x/forkjoin-answer/a.cpp:5\n"
    "0x2000\nscore\n/course/bench.cpp:9\n";

std::vector<ThreadSample> small_samples(const std::string& disassembly,
                                        const std::string& positions) {
  ProgramCode code(disassembly);
  code.add_positions(positions, single_file_answer("a.cpp", ""));
  Recording recording{.calls = {{.start = 0, .end = 1}}};
  for (const auto& [place, caller] : std::vector<std::pair<std::uint32_t, std::uint32_t>>{
           {0, 0x1005}, {0x1009, 0}, {0, 0x100e}, {0x2004, 0x1010}, {0, 0}}) {
    recording.samples.push_back({0.5, 0.01, 0.01, 0, 0, place, {caller}});
  }
  return classify_samples(recording, code);
}

TEST(CpuSamples, EachHasAnActivityAndALine) {
  std::vector<std::pair<Activity, int>> found;
  for (const ThreadSample& sample : small_samples(small_disassembly, small_positions)) {
    found.emplace_back(sample.activity, sample.line.line);
  }
  // The third has `join` in its name.
  EXPECT_EQ(found, (std::vector<std::pair<Activity, int>>{{Activity::locking, 2},
                                                          {Activity::atomic, 3},
                                                          {Activity::library, 4},
                                                          {Activity::given_code, 5},
                                                          {Activity::waiting, 0}}));
}

TEST(CpuSamples, DamagedOutputOfBinutilsIsHarmless) {
  for_mutations_of(small_disassembly, [](const std::string& text) {
    EXPECT_EQ(small_samples(text, small_positions).size(), 5);
  });
  for_mutations_of(small_positions, [](const std::string& text) {
    EXPECT_EQ(small_samples(small_disassembly, text).size(), 5);
  });
}

template <typename Record>
std::string bytes_of_record(const Record& record) {
  std::string bytes(sizeof record, '\0');
  std::memcpy(bytes.data(), &record, sizeof record);
  return bytes;
}

TEST(Recordings, ADamagedOneIsRefusedOrConsistent) {
  const std::string whole = bytes_of_record(RecordingHeader{.calls = 1, .samples = 1}) +
                            bytes_of_record(RecordedCall{.start = 1, .end = 2}) +
                            bytes_of_record(RecordedSample{.time = 1.5, .seconds = 0.25});
  EXPECT_EQ(read_recording(whole).samples.size(), 1);
  EXPECT_THROW(read_recording(whole.substr(0, whole.size() - 1)), std::runtime_error);
  for_mutations_of(whole, [](const std::string& bytes) {
    try {
      const Recording recording = read_recording(bytes);
      EXPECT_GT(seconds_of(recording.fastest_call()), 0);
      for (const RecordedSample& sample : recording.samples) {
        EXPECT_LT(sample.call, recording.calls.size());
      }
    } catch (const std::runtime_error& error) {
      EXPECT_CONTAINS(error.what(), "no usable record");
    }
  });
}

const std::string callgrind_sample =
    "positions: instr\nevents: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw Bc Bcm Bi Bim\n"
    "ob=/tmp/run/program\nfn=f\n0x4b40 100 100 0 1 25\ncob=/lib/libm.so.6\ncfn=exp\n"
    "calls=7 0x900\n0x4b40 7000 20\n0x4b43 40\n"
    "ob=/lib/libm.so.6\nfn=exp\n0x4b40 7000 20\n"
    "totals: 7140 120 80 1 25 25 0 10 0 50 5\n";

TEST(ToolOutput, CallgrindCountsOnlyTheProgramsOwnInstructions) {
  const CallgrindCounts counts = read_callgrind(callgrind_sample, "/program");
  EXPECT_EQ(counts.executions, (std::map<CodePlace, double>{{0x4b40, 100}, {0x4b43, 40}}));
  const std::vector<Figure> figures = simulated_miss_figures(counts.totals);
  ASSERT_EQ(figures.size(), 3);
  EXPECT_EQ(figures[0].value, 25);
  EXPECT_EQ(figures[2].value, 10);
}

const std::string perf_sample =
    "# started on Fri\n\n<not supported>,,cycles:u,0,100.00,,\n"
    "600,,cpu_core/branches/u,10,100.00,,\n400,,cpu_atom/branches/u,10,100.00,,\n"
    "20,,branch-misses:u,10,100.00,2.00,of all branches\n<not "
    "counted>,,L1-dcache-load-misses,0,0,,\n";

TEST(ToolOutput, AnEventThatPerfDidNotCountHasNoFigure) {
  const std::vector<Figure> figures = measured_miss_figures(read_perf_stat(perf_sample));
  ASSERT_EQ(figures.size(), 1);
  EXPECT_EQ(figures[0].key, "branch_miss_rate");
  EXPECT_EQ(figures[0].value, 2);
}

TEST(ToolOutput, DamagedOutputGivesNoImpossibleFigure) {
  const auto expect_rates = [](const std::vector<Figure>& figures) {
    for (const Figure& figure : figures) {
      EXPECT_TRUE(figure.value >= 0 && (figure.value <= 100 || figure.unit != "%"));
    }
  };
  for_mutations_of(callgrind_sample, [&](const std::string& text) {
    expect_rates(simulated_miss_figures(read_callgrind(text, "/program").totals));
  });
  for_mutations_of(perf_sample, [&](const std::string& text) {
    expect_rates(measured_miss_figures(read_perf_stat(text)));
  });
  const std::string summary =
      "Iterations:        100\nTotal Cycles:      412\nBlock RThroughput: 0.8\n";
  EXPECT_EQ(read_llvm_mca(summary).value().cycles, 4.12);
  for_mutations_of(summary, [](const std::string& text) {
    EXPECT_GT(read_llvm_mca(text).value_or(LoopPrediction{1}).cycles, 0);
  });
}

}  // namespace
}  // namespace forkjoin::cpu
