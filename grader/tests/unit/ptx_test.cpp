// The way from a kernel's source to PTX: nvcc's steps, the added checks, and the parser.
#include <fmt/format.h>

#include <algorithm>

#include "backends/simulator/nvcc_steps.hpp"
#include "gpusim/ptx/speculated_loads.hpp"
#include "gpusim/ptx/syntax.hpp"
#include "gpusim/translate/checks.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

// The arrays whose indices get a check, in order.
std::string checked_arrays(const std::string& code) {
  const std::string text =
      gpusim::add_checks("# 1 \"a.cu\"\n__device__ int a[4], b[4][4];\n" + code + "\n");
  Strings arrays;
  for (std::string_view rest = text; !(rest = after(rest, "checked_index<decltype(")).empty();) {
    arrays.push_back(replace_all(std::string(before(rest, "), ")), " ", ""));
  }
  return join(arrays, " ");
}

TEST(AddedChecks, CoverIndicesInExpressions) {
  for (const auto& [code, arrays] : std::vector<std::pair<std::string, std::string>>{
           {"a[i] = b[i][j];", "a b b[i]"},
           {"return x * a[i];", "a"},
           {"x = y & a[i];", "a"},
           {"f(x, &a[i], a[j]);", "a a"},
           {"if (x > a[i]) a[j] = 0; else a[k] = 1;", "a a a"},
           {"x = p->a[i] + s.b[i][j];", "p->a s.b s.b[i]"},
           {"x = c ? a[i] : a[a[j]];", "a a a"},
           {"x = (float)a[i];", "a"},
           {"x += 2 * a[i] * a[j];", "a a"},
           {"x = pointer[i];", ""}}) {
    EXPECT_EQ(checked_arrays("void f() { " + code + " }"), arrays) << code;
  }
}

TEST(AddedChecks, LeaveDeclarationsAlone) {
  for (const char* code : {"int a[3];",
                           "T a[3][3], b[2][2];",
                           "T* a[3];",
                           "const T* a[3] = {};",
                           "int *p, *a[3];",
                           "Pair<int, 2> a[3];",
                           "Pair<T, U>* a[3];",
                           "ns::T a[3];",
                           "decltype(x) a[3];",
                           "T __attribute__((aligned(16))) a[3];",
                           "struct { int x; } a[3];",
                           "union U { int x; } a[3];",
                           "int (*a)[3][3];",
                           "int (*a[3])(int);",
                           "typedef T a[3][3];",
                           "using A = T[3][3];",
                           "using A = float[3][3];",
                           "p = new T[n][3];",
                           "p = new ns::T[n][3];",
                           "auto [a, b] = pair;",
                           "void g(T a[3], T* b[3][3]);",
                           "void g(T (&a)[3][3]);",
                           "for (T a[2] = {};;) {}",
                           "n = sizeof(T[3][3]);",
                           "Box<T[3][3]> box;",
                           "[[maybe_unused]] T a[3];"}) {
    EXPECT_EQ(checked_arrays(fmt::format("template <class T> void f() {{ {} }}", code)), "")
        << code;
  }
}

TEST(AddedChecks, KeepLoadsFromConstantSharedAddressesConditional) {
  const auto is_kept = [](const std::string& code) {
    return contains(gpusim::add_checks(
                        "# 1 \"a.cu\"\nvoid f() { __attribute__((shared)) int cells[8], total; " +
                        code + " }\n"),
                    "keep_conditional");
  };
  for (const char* code : {"x = c ? total : 0;", "x += cells[0];", "f(&total);"}) {
    EXPECT_TRUE(is_kept(code)) << code;
  }
  for (const char* code : {"x = cells[i];", "x = s.total;", "{ int total; }", "{ T cells[2]; }",
                           "decltype(total) x;"}) {
    EXPECT_FALSE(is_kept(code)) << code;
  }
}

TEST(AddedChecks, KeepEveryLineWhereItWas) {
  const std::string source = R"(# 1 "a.cu"
__attribute__((global)) void kernel(int* p) {
  __attribute__((shared)) int tile[4][8], flag;
  for (int i = 0; i < tile[0][
      p[0]]; ++i) { __syncthreads(); }
  do { __syncthreads(); } while (flag);
  while (!flag);
  asm volatile("shl.b32 %0, %0, 1;" : "+r"(tile[1]
                                           [2]));
}
)";
  for_mutations_of(source, [](const std::string& input) {
    EXPECT_EQ(std::ranges::count(gpusim::add_checks(input), '\n'), std::ranges::count(input, '\n'));
  });
}

constexpr const char* sample_ptx = R"(.version 9.0
.file 1 "/a \303\251.cu"
.global .attribute(.managed) .align 8 .u64 table[2] = {generic(table)+8, 0xFF00(f)};
.extern .func (.param .b32 result) f(.param .align 8 .b8 bytes[16]);
.visible .entry kernel(.param .u64 .ptr .align 1 p) .maxntid 32, 2, 1 {
  .reg .b32 %r<9>, x; /* A comment. */
  .loc 1 7 3, function_name $name+2, inlined_at 1 9 1
  .pragma "used_bytes_mask 4095";
  ld.global.v2.f32 {%r1, _}, [%rd1+-8];
  ld.shared.u32 %r2, [cell+4];
  setp.lt.f32 %p1|%p2, %r1, 0f3F800000;
  selp.b32 %r3, %r2, (1 << 4) / 2, %p1;
targets: .branchtargets again, again;
again: @!%p1 bra again;
  { .param .b32 r; call.uni (r), f, (x); mov.f64 x, -1.5e+3; }
}
)";

TEST(PtxSyntax, MutatedTextIsParsedOrRefused) {
  const auto parse = [](const std::string& text) {
    std::size_t statements = 0;
    for (const auto& [name, function] : gpusim::ptx::parse_module(text).functions) {
      gpusim::ptx::Body body = gpusim::ptx::parse_body(function.body.value_or(""));
      gpusim::ptx::guard_speculated_loads(body.statements);
      statements += body.statements.size();
    }
    return statements;
  };
  EXPECT_EQ(parse(sample_ptx), 9);
  for_mutations_of(sample_ptx, [&](const std::string& input) {
    try {
      EXPECT_LE(parse(input), input.size());
    } catch (const gpusim::ptx::Unsupported& error) {
      EXPECT_CONTAINS(error.what(), "PTX");
    }
  });
}

TEST(PtxSyntax, DeepNestingIsRefused) {
  for (const char opening : {'(', '[', '{', '-', '!'}) {
    EXPECT_THROW(gpusim::ptx::parse_body("mov.b32 x, " + std::string(100'000, opening) + "1;"),
                 gpusim::ptx::Unsupported);
  }
}

TEST(PtxSyntax, ConstantExpressionsHaveThePrecedenceOfC) {
  const gpusim::ptx::Body body = gpusim::ptx::parse_body(
      "op 1 + 2 * 3 << 1, 9 - 2 - 3, (0xF0 & 0xCC) | ~0 & 1, [p + 4 * 8 - 2];");
  const std::vector<gpusim::ptx::Term>& terms = body.statements.at(0).operands;
  EXPECT_EQ(terms.at(0).value, 14);
  EXPECT_EQ(terms.at(1).value, 4);
  EXPECT_EQ(terms.at(2).value, 0xC1);
  EXPECT_EQ(terms.at(3).items.at(0).value, 30);
}

// Of the load in the statements, which are preceded by it.
std::string guard_of_load(const std::string& statements) {
  const std::string text = "ld.shared.u32 %v, [cell]; " + statements;
  gpusim::ptx::Body body = gpusim::ptx::parse_body(text);
  gpusim::ptx::guard_speculated_loads(body.statements);
  const auto& guard =
      std::ranges::find(body.statements, "ld.shared.u32", &gpusim::ptx::Statement::opcode)->guard;
  return guard ? (guard->is_negated ? "!" : "") + std::string(guard->name) : "";
}

TEST(SpeculatedLoads, AreGuardedOnlyIfOneConditionDecidesEveryUse) {
  EXPECT_EQ(guard_of_load("selp.b32 %r, %v, 0, %p;"), "%p");
  EXPECT_EQ(guard_of_load("setp.eq.s32 %p, %t, 0; add.s32 %w, %v, 1; selp.b32 %r, 0, %w, %p;"),
            "!%p");
  EXPECT_EQ(guard_of_load("setp.eq.s32 %q, %v, 0; and.pred %r, %p, %q;"), "%p");
  EXPECT_EQ(guard_of_load("selp.b32 %r, %v, 0, %p; st.global.u32 [%a], %v;"), "");
  EXPECT_EQ(guard_of_load("selp.b32 %r, %v, 0, %p; selp.b32 %s, %v, 0, %q;"), "");
  EXPECT_EQ(guard_of_load("setp.gt.s32 %p, %v, 0; selp.b32 %r, %v, 0, %p;"), "");
  EXPECT_EQ(guard_of_load("bar.sync 0; selp.b32 %r, %v, 0, %p;"), "");
}

// As nvcc prints it, with `file` as it stands between the quotes.
std::string dry_run_for(const std::string& file) {
  return fmt::format(R"(#$ _SPACE_= 
#$ CICC_PATH=/my cuda/nvvm/bin
#$ PATH=/my cuda/bin:/usr/bin
#$ INCLUDES="-I/my cuda/include"
#$ "/usr/bin"/g++ -D__CUDA_ARCH_LIST__=900 -E "{0}" -o "a.cpp4.ii"
#$ cudafe++ --c++20 --orig_src_file_name "{0}" "a.cpp4.ii"
#$ "/usr/bin"/g++ -E -D__CUDA_ARCH__=900 "{0}" -o "a.cpp1.ii"
#$ "$CICC_PATH/cicc" --orig_src_file_name "{0}" "a.cpp1.ii" -o "a.ptx"
#$ fatbinary "--image3=kind=ptx,file=a.ptx"
#$ rm a.fatbin
#$ "/usr/bin"/g++ -c "a.cudafe1.cpp" -o "a.o"
)",
                     file);
}

TEST(NvccSteps, KeepAnyFileNameAsOneArgument) {
  const Strings pieces = {"a", " ", "'", "\"", "\\", "$", "`", "=", "#", "é", "並列", "--x", ";"};
  std::mt19937 random(5 + testing::GTEST_FLAG(random_seed));
  for (int trial = 0; trial < 500; ++trial) {
    std::string name;
    std::string quoted;
    for (unsigned i = random() % 8; i < 8; ++i) {
      const std::string& piece = pieces[random() % pieces.size()];
      name += piece;
      quoted += contains("\"\\$`", piece) ? "\\" + piece : piece;
    }
    const std::optional<NvccSteps> steps = parse_nvcc_steps(dry_run_for(quoted));
    ASSERT_TRUE(steps) << name;
    EXPECT_EQ(steps->compile_device,
              (Strings{"/usr/bin/env", "PATH=/my cuda/bin:/usr/bin", "/my cuda/nvvm/bin/cicc",
                       "--orig_src_file_name", name, "a.cpp1.ii", "-o", "a.ptx"}));
    EXPECT_EQ(steps->embed.size(), 1);
  }
}

TEST(NvccSteps, MutatedOutputGivesWholeStepsOrNothing) {
  for_mutations_of(dry_run_for("a b.cu"), [](const std::string& input) {
    if (const std::optional<NvccSteps> steps = parse_nvcc_steps(input)) {
      EXPECT_FALSE(steps->embed.empty());
      EXPECT_GT(steps->compile_host.size(), 2);
    }
  });
}

}  // namespace
}  // namespace forkjoin
