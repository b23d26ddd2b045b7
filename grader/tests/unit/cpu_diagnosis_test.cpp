// The rules that name a bottleneck on a CPU, given made-up traces and samples.
#include <fmt/format.h>

#include "profile/cpu/hot_loop.hpp"
#include "tests/support.hpp"

namespace forkjoin::cpu {
namespace {

struct Iteration {
  std::uint64_t rax = 0;  // The loop's pointer.
  bool skips = false;     // Whether a `jle` jumps over the next instruction.
};
using IterationOf = std::function<Iteration(std::uint64_t thread, std::uint64_t number)>;

constexpr std::uint64_t array_start = 1 << 30;

// A loop that keeps each of the cores busy. Each instruction has 2 bytes, and a line of its own.
class MadeUpLoop {
 public:
  MadeUpLoop(const std::string& body, const IterationOf& iteration_of, int cores = 1)
      : body_(split(body + ";add rax,r8;cmp rax,rdx;jne 100", ';')), code_(disassembly()) {
    std::string positions;
    for (std::size_t i = 0; i < body_.size(); ++i) {
      positions += fmt::format("0x{:x}\nf\na.cpp:{}\n", place(i), i + 1);
    }
    code_.add_positions(positions, answer_);
    Recording recording;
    for (std::uint32_t burst = 0; burst < 8; ++burst) {
      add_burst(recording.bursts.emplace_back(0, burst % cores), burst * 5000, iteration_of);
    }
    evidence = {.cores = cores,
                .call = {.end = 1},
                .sampled_seconds = 1,
                .trace = trace_of(recording, code_)};
    evidence.samples.assign(
        100, {.seconds = 0.01 * cores, .activity = Activity::own_code, .place = place(0)});
  }

  Diagnosis diagnosis() const { return diagnose(evidence, code_, answer_); }
  std::string bottleneck() const { return name_of(diagnosis().bottleneck); }
  HotLoop hot_loop() const { return find_hot_loop(evidence, code_); }

  Evidence evidence;

 private:
  static CodePlace place(std::size_t index) { return 0x100 + (2 * index); }

  std::string disassembly() const {
    std::string text;
    for (std::size_t i = 0; i < body_.size(); ++i) {
      text += fmt::format(" {:x}:\t{}\n", place(i), body_[i]);
    }
    return text;
  }

  void add_burst(RecordedBurst& burst, std::uint64_t number,
                 const IterationOf& iteration_of) const {
    for (; burst.length + body_.size() < burst.steps.size(); ++number) {
      const Iteration iteration = iteration_of(burst.thread, number);
      for (std::size_t i = 0; i < body_.size(); ++i) {
        burst.steps.at(burst.length++) = {place(i),
                                          {array_start + iteration.rax, 0, 0, 0, 1 << 20}};
        i += iteration.skips && body_[i].starts_with("jle") ? 1 : 0;
      }
    }
  }

  Strings body_;
  Answer answer_ = single_file_answer("a.cpp", "");
  ProgramCode code_;
};

IterationOf steps_of(std::uint64_t bytes, std::uint64_t range = ~std::uint64_t{0}) {
  return [=](std::uint64_t, std::uint64_t number) { return Iteration{number * bytes % range}; };
}

std::uint64_t scrambled(std::uint64_t number) {
  return std::mt19937(number)();
}

TEST(CpuDiagnosis, TheSameSumHasALimitForEachWayThroughMemory) {
  const std::string sum = "vaddss xmm0,xmm0,DWORD PTR [rax]";
  const auto anywhere = [](auto, std::uint64_t n) { return Iteration{scrambled(n) % (1 << 24)}; };
  EXPECT_EQ(MadeUpLoop(sum, steps_of(4)).bottleneck(), "dependency-chain");
  EXPECT_EQ(MadeUpLoop(sum, steps_of(4096)).bottleneck(), "access-pattern");
  EXPECT_CONTAINS(MadeUpLoop(sum, steps_of(4096)).diagnosis().sentence, "line 1 moves through");
  EXPECT_EQ(MadeUpLoop(sum, anywhere).bottleneck(), "memory-latency");
  EXPECT_EQ(MadeUpLoop("mov rax,QWORD PTR [rax]", anywhere).bottleneck(), "memory-latency");
  // 64 lines that all fall into two sets of the cache.
  EXPECT_EQ(MadeUpLoop(sum, steps_of(2048, 64 * 2048)).bottleneck(), "access-pattern");
  EXPECT_EQ(MadeUpLoop(sum, steps_of(256, 64 * 256)).bottleneck(), "dependency-chain");
}

TEST(CpuDiagnosis, AnUnalignedStreamUsesItsWholeLines) {
  EXPECT_EQ(MadeUpLoop("vpaddq zmm0,zmm1,ZMMWORD PTR [rax+0x30]", steps_of(64)).bottleneck(),
            "memory-bandwidth");
}

TEST(CpuDiagnosis, OnlyABranchWithNoPatternIsBlamed) {
  const std::string body = "test ecx,ecx;jle 106;inc rbx";
  EXPECT_EQ(MadeUpLoop(body, [](auto, auto n) { return Iteration{0, scrambled(n) % 2 == 0}; })
                .bottleneck(),
            "branch-misses");
  EXPECT_EQ(MadeUpLoop(body, [](auto, auto n) { return Iteration{0, n % 7 < 3}; }).bottleneck(),
            "compute");
}

TEST(CpuDiagnosis, SpillsAreFoundAndCounted) {
  const MadeUpLoop loop(
      "vmovaps zmm0,ZMMWORD PTR [rsp+0x40];vfmadd231ps zmm0,zmm1,zmm2;"
      "vmovaps ZMMWORD PTR [rsp+0x40],zmm0",
      steps_of(0));
  EXPECT_EQ(loop.bottleneck(), "register-spills");
  const HotLoop hot = loop.hot_loop();
  EXPECT_EQ(hot.vector_bits, 512);
  EXPECT_EQ(hot.mix.fmas, 1);
  EXPECT_EQ(hot.mix.spill_loads + hot.mix.spill_stores, 2);
}

TEST(CpuDiagnosis, ComparesBetweenFmasAreNamed) {
  std::string body = "vmovss xmm9,DWORD PTR [rax]";
  for (int sum = 0; sum < 8; ++sum) {
    body += fmt::format(";cmp ecx,ebx;jle 0;vfmadd231ss xmm{},xmm9,xmm10", sum);
  }
  const Diagnosis diagnosis = MadeUpLoop(body, steps_of(4)).diagnosis();
  EXPECT_EQ(diagnosis.bottleneck, Bottleneck::not_vectorised);
  EXPECT_CONTAINS(diagnosis.sentence, "compares and branches between one and the next");
}

TEST(CpuDiagnosis, VectorInstructionsOnOneLaneAreScalar) {
  MadeUpLoop loop("vmovd xmm0,DWORD PTR [rax];vpabsd xmm0,xmm0;vmovd ecx,xmm0", steps_of(4));
  loop.evidence.wants_vectors = true;
  EXPECT_EQ(loop.bottleneck(), "not-vectorised");
}

TEST(CpuDiagnosis, FalseSharingNeedsOneLineAndOtherBytes) {
  const auto counters = [](std::uint64_t apart) {
    return MadeUpLoop(
               "inc QWORD PTR [rax]",
               [=](std::uint64_t thread, auto) { return Iteration{thread * apart}; }, 2)
        .bottleneck();
  };
  EXPECT_EQ(counters(8), "false-sharing");
  EXPECT_NE(counters(64), "false-sharing");
  EXPECT_NE(counters(0), "false-sharing");
  const auto round_robin = [](std::uint64_t thread, std::uint64_t n) {
    return Iteration{8 * ((2 * n) + thread)};
  };
  EXPECT_EQ(MadeUpLoop("mov QWORD PTR [rax],rcx", round_robin, 2).bottleneck(), "false-sharing");
}

// One call on two cores. Each letter is a sample of a thread: it runs line 1 (a) or line 2 (b) of
// the answer, waits (.), is in a lock (L), or has lost its core (x).
std::string bottleneck_of_threads(const Strings& threads) {
  constexpr int repeats = 20;
  const double length = threads[0].size() * repeats;
  Evidence evidence{.cores = 2, .call = {.end = length}, .sampled_seconds = length};
  for (int time = 0; time < length; ++time) {
    for (std::uint32_t thread = 0; thread < threads.size(); ++thread) {
      const char letter = threads[thread][time / repeats];
      const Activity busy = letter == 'L' ? Activity::locking : Activity::given_code;
      evidence.samples.push_back({.time = time + 1.0,
                                  .seconds = letter == 'x' ? 0.0 : 1.0,
                                  .lost_seconds = letter == 'x' ? 1.0 : 0.0,
                                  .thread = thread,
                                  .activity = letter == '.' ? Activity::waiting : busy,
                                  .line = {"a.cpp", letter == 'b' ? 2 : 1}});
    }
  }
  evidence.core_use = measure_core_use(evidence.samples, {.calls = {evidence.call}}, 2);
  return name_of(diagnose(evidence, ProgramCode(""), single_file_answer("a.cpp", "")).bottleneck);
}

TEST(CpuDiagnosis, IdleCoresAreToldApart) {
  EXPECT_EQ(bottleneck_of_threads({"aaaaaaaa", "a......."}), "imbalance");
  EXPECT_EQ(bottleneck_of_threads({"aaaaaaaa", "........"}), "too-few-threads");
  EXPECT_EQ(bottleneck_of_threads({"abbbbbbb", "a......."}), "too-few-threads");
  EXPECT_EQ(bottleneck_of_threads({"aaaa....", "....aaaa"}), "too-few-threads");
  EXPECT_EQ(bottleneck_of_threads({"aLLaLLaL", "LaLLaLLa"}), "lock-contention");
  EXPECT_EQ(bottleneck_of_threads({"aaaaaaaa", "aaaaaaaa"}), "compute");
}

TEST(CpuDiagnosis, ABusyMachineIsNotTakenForImbalance) {
  EXPECT_EQ(bottleneck_of_threads({"aaa.....", "axxxxxaa"}), "compute");
}

}  // namespace
}  // namespace forkjoin::cpu
