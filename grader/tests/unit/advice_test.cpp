// What recognises an alignment fault, and threads that outlive what they use.
#include "backends/gpu/memcheck.hpp"
#include "checks/thread_lifetime.hpp"
#include "support/alignment.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

TEST(AlignmentFaults, OnlyAlignedMovesNeedAlignment) {
  const std::vector<std::pair<std::array<std::uint8_t, 6>, int>> instructions = {
      {{0x0F, 0x28, 0x00}, 16},                    // movaps
      {{0x66, 0x41, 0x0F, 0x7F, 0x00}, 16},        // movdqa
      {{0xC5, 0xFC, 0x29, 0x00}, 32},              // vmovaps
      {{0xC4, 0xC1, 0x7C, 0x2B, 0x00}, 32},        // vmovntps
      {{0xC4, 0xE2, 0x7D, 0x2A, 0x00}, 32},        // vmovntdqa
      {{0x62, 0xF1, 0xFD, 0x48, 0x6F, 0x00}, 64},  // vmovdqa64
      {{0xC5, 0xFC, 0x10, 0x00}, 0},               // vmovups
      {{0xC5, 0xFE, 0x6F, 0x00}, 0},               // vmovdqu
      {{0xF3, 0x0F, 0x6F, 0x00}, 0},               // movdqu
      {{0xC4, 0xE2, 0x7D, 0x28, 0x00}, 0},         // vpmuldq
      {{0x48, 0x8B, 0x00}, 0}};                    // mov
  for (const auto& [code, bytes] : instructions) {
    EXPECT_EQ(alignment_needed_by(code.data()), bytes) << testing::PrintToString(code);
  }
}

TEST(AlignmentFaults, ComputeSanitizersAreToldFromAccessesOutOfBounds) {
  const auto advice_for = [](const std::string& what) {
    return parse_memcheck_report(
               "========= Invalid __global__ read of size 16 bytes\n"
               "=========     at 0x70 in a.cu:3:copy(float4 *)\n"
               "=========     by thread (0,0,0) in block (0,0,0)\n"
               "=========     Address 0x7f0000004 is " +
                   what + "\n",
               single_file_answer("a.cu", ""))
        .finding.value_or(Finding())
        .advice;
  };
  EXPECT_EQ(advice_for("misaligned"), gpu_alignment_advice);
  EXPECT_CONTAINS(advice_for("out of bounds"), "each index");
}

std::string advice_on_lifetime(const std::string& source) {
  const std::vector<OutlivingThreads> found =
      find_outliving_threads(single_file_answer("pool.cpp", source));
  return found.empty() ? "" : found[0].advice;
}

constexpr const char* pool_with_workers_first = R"(class Pool : public Base {
 public:
  Pool() : stop_{false} { start(); }
  ~Pool() override;
 private:
  void start() { workers_.emplace_back([this] { work(); }); }
  void shut_down() { for (auto& one : workers_) one.join(); }
  std::vector<std::jthread> workers_;
  std::queue<std::function<void()>> jobs_{};
  mutable std::mutex mutex_;
};
Pool::~Pool() { stop_ = true; }
)";

TEST(OutlivingThreads, AreThoseDeclaredBeforeSharedState) {
  EXPECT_CONTAINS(advice_on_lifetime(pool_with_workers_first),
                  "`workers_` is declared before `jobs_` and `mutex_`");
  EXPECT_CONTAINS(
      advice_on_lifetime("void f() { std::vector<std::jthread> team(4); std::mutex m; }"),
      "order of the variables");
  EXPECT_CONTAINS(
      advice_on_lifetime("struct P { std::mutex m; std::thread t; ~P() { t.detach(); } };"),
      "does not join the threads in `t`");
}

TEST(OutlivingThreads, AreNotThoseJoinedOrDeclaredLast) {
  for (const char* ending : {"shut_down()", "workers_.clear()", "workers_[0].join()"}) {
    EXPECT_EQ(advice_on_lifetime(replace_all(pool_with_workers_first, "stop_ = true", ending)), "");
  }
  for (const char* source :
       {"struct P { std::mutex m; std::vector<std::jthread> t; };",
        "struct P { std::thread::id owner; std::mutex m; };",
        "struct P { std::jthread start(); std::mutex m; };",
        "void f() { std::jthread one(g); std::mutex m; }",
        "void f() { std::vector<std::jthread> t; std::unique_lock<std::mutex> lock(m); }"}) {
    EXPECT_EQ(advice_on_lifetime(source), "") << source;
  }
}

TEST(OutlivingThreads, AnySourceGivesLinesOfItsOwn) {
  for_mutations_of(pool_with_workers_first, [](const std::string& source) {
    for (const OutlivingThreads& found :
         find_outliving_threads(single_file_answer("pool.cpp", source))) {
      EXPECT_GE(found.declaration.line, 1);
      EXPECT_LE(found.declaration.line, std::ranges::count(source, '\n') + 1);
    }
  });
}

}  // namespace
}  // namespace forkjoin
