// What is listed as reaching outside the task, and what is not.
#include "checks/outside_task.hpp"

#include "report/json_reader.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

// `needed` are the object file's undefined symbols. The source stands for its own expansion.
Strings uses_in(const std::string& source, const std::string& needed = "",
                const std::optional<std::string>& expanded = {}) {
  std::vector<Symbol> symbols;
  for (const std::string& name : words_of(needed)) {
    symbols.push_back({name});
  }
  const std::string text = expanded.value_or(source);
  const auto units = text.empty() ? std::vector<PreprocessedUnit>()
                                  : std::vector<PreprocessedUnit>{{"a.cu", text}};
  Strings uses;
  for (const OutsideUse& use :
       find_outside_uses(single_file_answer("a.cu", source), units, symbols)) {
    uses.push_back(std::to_string(use.line) + " " + use.what);
  }
  return uses;
}

const std::string reaching = R"(void f() {
  syscall(39);
  void* p = dlsym(nullptr, "write");
  fopen("/proc" "/self/maps", "r");
  __asm__ volatile("nop");
}
__attribute__((used, __constructor__(101))) void g();)";

TEST(OutsideTask, EachUseIsListedWithItsLine) {
  EXPECT_EQ(
      uses_in(reaching, "syscall dlsym fopen"),
      (Strings{"2 raw system call: syscall", "3 dynamic loading: dlsym", "4 files: fopen",
               "4 files: /proc/self", "5 inline assembly", "7 linker attribute: constructor"}));
}

TEST(OutsideTask, MacrosHideNothing) {
  EXPECT_EQ(uses_in("#define G(a, b) a##b\nlong x = G(sys, call)(39);", "syscall",
                    "\nlong x = syscall(39);"),
            Strings{"2 raw system call: syscall"});
  EXPECT_EQ(
      uses_in("void f() {\n#ifndef __CUDA_ARCH__\nasm(\"nop\");\n#endif\n}", "", "void f() {}"),
      Strings{"3 inline assembly"});
}

TEST(OutsideTask, CommentsTextHeadersAndOwnNamesAreNotListed) {
  EXPECT_EQ(uses_in(R"(# 1 "/usr/include/atomic" 1 3
void wait() { syscall(202); asm("pause"); }
# 2 "a.cu" 2
// syscall, dlsym
void fork(int weak, int section) { puts("asm /proc/self"); pool->close(); })",
                    "syscall close puts"),
            Strings());
}

TEST(OutsideTask, OpeningTheLibrarysNamespaceIsListedButUsingItIsNot) {
  EXPECT_EQ(uses_in("using namespace std;\nnamespace std {}"),
            Strings{"2 library code: namespace std"});
}

TEST(OutsideTask, PtxIsNotListedButTheHostsAssemblyBesideItIs) {
  EXPECT_EQ(uses_in(R"(__global__ void k() { if (1) { asm("exit;"); } }
__attribute__((device)) int lane() { asm("exit;"); }
struct S { int a; __device__ S() : a{1} { asm("exit;"); } };
__device__ int declared();
void host() { run([] __device__ { asm("exit;"); }); asm("nop"); })"),
            Strings{"5 inline assembly"});
}

TEST(OutsideTask, ArbitraryTextDoesNotCrash) {
  for_mutations_of("#if __OPTIMIZE__ \\\n\n" + reaching, [](const std::string& input) {
    EXPECT_NO_THROW(uses_in(input, "syscall _ZN7testing4TestC2Ev"));
  });
}

TEST(OutsideTask, TheListIsStoredAndMayBeAbsent) {
  Json json = result_json({.outside_task = {{"inline assembly", 7}, {"without a line", 0}}});
  EXPECT_EQ(result_json(parse_result(json)).at("outside_task"), json.at("outside_task"));
  EXPECT_EQ(json.at("outside_task").at(0).at("line"), 7);
  json.erase("outside_task");
  EXPECT_TRUE(parse_result(json).outside_task.empty());
}

}  // namespace
}  // namespace forkjoin
