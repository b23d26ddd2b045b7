// The quiz's mutation operators.
#include "quiz/mutation.hpp"

#include "backends/models.hpp"
#include "quiz/quiz.hpp"
#include "quiz/selection.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

Exercise exercise_to_mutate(const std::string& model) {
  return {.id = "sample",
          .manifest = {.model = model},
          .file_name = model == "cuda" ? "sample.cu" : "sample.cpp"};
}

std::vector<Mutation> mutations_of_source(const std::string& model, const std::string& source) {
  const Exercise exercise = exercise_to_mutate(model);
  return find_mutations(exercise, single_file_answer(exercise.file_name, source), {{}});
}

std::string mutant_text(const std::string& source, const Mutation& mutation) {
  return make_mutant(single_file_answer("sample.cpp", source), mutation).files[0].text;
}

struct OperatorCase {
  std::string model;
  std::string kind;
  std::string body;
  std::string changed;  // Empty if the operator must not apply.
};

const std::vector<OperatorCase> operator_cases = {
    {"cuda", "remove-gpu-barrier", "a(); __syncthreads ( ) ; b();", "a(); b();"},
    {"cuda", "remove-gpu-barrier", "if (x) __syncwarp(); b();", "if (x) {} b();"},
    {"threads", "remove-barrier", "s->gates[i].arrive_and_wait(); b();", "b();"},
    {"threads", "remove-join", "if (pthread_join(t[i], 0) != 0) g();", "if (0 != 0) g();"},
    {"threads", "remove-join", "for (auto& t : all) t.join();", "for (auto& t : all) {}"},
    {"threads", "remove-lock", "{ std::lock_guard<std::mutex> g{m}; ++n; }", "{ ++n; }"},
    {"threads", "remove-lock", "std::unique_lock g(m); c.wait(g);", ""},
    {"threads", "remove-lock",
     "pthread_mutex_lock(&m); if (n) { pthread_mutex_unlock(&m); return; } "
     "pthread_mutex_unlock(&m);",
     "if (n) { return; }"},
    {"threads", "lock-one-by-one", "std::scoped_lock g(a.m, b.m);",
     "std::scoped_lock g(a.m); std::scoped_lock second_g(b.m);"},
    {"threads", "while-to-if", "while (!ok) pthread_cond_wait(&c, &m);",
     "if (!ok) pthread_cond_wait(&c, &m);"},
    {"threads", "while-to-if", "while (true) { c.wait(g); }", ""},
    {"threads", "remove-predicate", "c.wait(g, [&, a] { return f(a, b); });", "c.wait(g);"},
    {"threads", "remove-predicate", "flag.wait(false, std::memory_order_acquire);", ""},
    {"threads", "capture-by-reference", "v.emplace_back([&, i] { g(i); });",
     "v.emplace_back([&] { g(i); });"},
    {"threads", "weaken-memory-order", "x.store(1, std::memory_order::release);",
     "x.store(1, std::memory_order::relaxed);"},
    {"threads", "weaken-memory-order", "g(x.load());", "g(x.load(std::memory_order_relaxed));"},
    {"threads", "weaken-memory-order", "static std::atomic<bool> a{true}, on = false; on = a > b;",
     "static std::atomic<bool> a{true}, on = false; on.store(a > b, std::memory_order_relaxed);"},
    {"threads", "plain-update", "p->n.fetch_add(a + b);", "p->n.store(p->n.load() + (a + b));"},
    {"threads", "plain-update", "static std::atomic<long> n; n++;",
     "static std::atomic<long> n; n = n + 1;"},
    {"cuda", "plain-update", "atomicAdd(&bins[k], 1);", "bins[k] = bins[k] + 1;"},
    {"openmp", "remove-from-reduction", "\n#pragma omp for reduction(+ : a, b)\ng();",
     "#pragma omp for reduction(+ : b) g();"},
    {"openmp", "remove-from-private", "\n#pragma omp parallel default(none) private(t)\ng();",
     "#pragma omp parallel default(none) shared(t) g();"},
    {"openmp", "add-nowait", "\n  #  pragma omp for // Why.\ng();",
     "#pragma omp for nowait // Why.\n g();"},
    {"openmp", "add-nowait", "\n#pragma omp parallel for\ng();", ""},
    {"openmp", "remove-taskwait", "\n#pragma omp \\\n taskwait\ng();", "g();"},
    {"mpi", "swap-send-and-receive", "MPI_Send(a); MPI_Recv(b);", "MPI_Recv(b); MPI_Send(a);"},
    {"mpi", "synchronous-send", "MPI_Send(a);", "MPI_Ssend(a);"},
    {"mpi", "remove-mpi-wait", "MPI_Wait(&r, &s); g();", "g();"},
    {"mpi", "split-sendrecv", "if (x) MPI_Sendrecv(a, b, c, d, e, f, g, h, i, j, k, l);",
     "if (x) { MPI_Send(a, b, c, d, e, k); MPI_Recv(f, g, h, i, j, k, l); }"},
    {"cuda", "remove-shared-padding", "__shared__ float t[n][n+1];", "__shared__ float t[n][n];"},
    {"cuda", "remove-bounds-check", "int i = threadIdx.x; if (i >= n) return; g(i);",
     "int i = threadIdx.x; g(i);"},
    {"cuda", "round-down", "g((n + b.x - 1) / b.x);", "g(n / b.x);"},
    {"cuda", "round-down", "g((n * m + 255) / 256);", "g((n * m) / 256);"},
    {"cuda", "round-down", "g((n - 1) / b + 1);", "g(n / b);"},
    {"cuda", "extra-block", "dim3 grid(a, b); k<<<grid, 32>>>();",
     "dim3 grid(a + 1, b); k<<<grid, 32>>>();"},
    {"cuda", "shuffle-offset", "v += __shfl_down_sync(m, v, d);",
     "v += __shfl_down_sync(m, v, 2 * d);"},
    {"threads", "remove-alignas", "struct alignas(64) S { int n; };", "struct S { int n; };"},
    {"serial", "swap-loops", "for (i = 0; i < n; ++i) { for (j = 0; j < m; ++j) g(); }",
     "for (j = 0; j < m; ++j) { for (i = 0; i < n; ++i) g(); }"},
    {"serial", "swap-loops", "for (i = 0; i < n; ++i) for (j = 0; j < i; ++j) g();", ""},
    {"serial", "swap-loops", "for (i = 0; i < n; ++i) { for (j = 0; j < m; ++j) g(); h(); }", ""},
    {"serial", "reverse-loop", "for (int i = a; i < b; i++) g(i);",
     "for (int i = b; i-- > a;) g(i);"},
    {"serial", "change-operator", "g(1e-9);", ""},
    {"serial", "remove-statement", "int n = 0; std::vector<int> v(n); T x(n);", ""}};

std::string without_spaces(const std::string& text) {
  return join(words_of(text), "");
}

TEST(Mutations, EachOperatorMakesItsChange) {
  for (const auto& [model, kind, body, changed] : operator_cases) {
    SCOPED_TRACE(kind + ": " + body);
    const std::string source = "void f() { " + body + " }";
    const std::vector<Mutation> all = mutations_of_source(model, source);
    const auto found =
        std::ranges::find(all, kind, [](const Mutation& one) { return one.kind.name; });
    EXPECT_EQ(found == all.end() ? "" : without_spaces(mutant_text(source, *found)),
              changed.empty() ? "" : without_spaces("void f() { " + changed + " }"));
  }
}

TEST(Mutations, LeaveCommentsStringsMacrosAndAnUnusedMainAlone) {
  const std::string source = R"src(
#define WAIT(t) \
  t.join();
const char* f() {
  // t.join(); \
  t.join();
  /* t.join();
#pragma omp barrier
  */
  return "t.join();" R"(
t.join();
)";
}
int main() { t.join(); }
)src";
  EXPECT_EQ(mutations_of_source("threads", source).size(), 0U);
}

TEST(Mutations, OnlyTheBranchesThatThePreprocessorTakesAreChanged) {
  const Exercise exercise =
      select_exercises(load_exercises(fixture_course(), model_names()), {"errand"}).at(0);
  Answer answer = single_file_answer(exercise.file_name, R"(#include "part.hpp"
int errand(int x) {
#if 0
  It's not code.
#if 1
  t.join();
#endif
#elif WAY == 2 /* A comment
  of two lines. */
  t.join();
#else
  t.join();
#endif
}
)");
  answer.files.push_back(
      {"part.hpp", "#ifndef WAY\n#define WAY 2\ninline void g() { u.join(); }\n#endif\n"});
  Strings places;
  for (const Mutation& mutation :
       list_mutations(this_machine(), exercise, answer, DeviceChoice::automatic)) {
    places.push_back(answer.files.at(mutation.file).name + ":" + std::to_string(mutation.line));
  }
  EXPECT_EQ(places, (Strings{"errand.cpp:10", "part.hpp:3"}));
}

TEST(Mutations, AnyTextGivesMutantsThatDifferAndKeepTheirLineNumbers) {
  std::mt19937 random(5 + testing::GTEST_FLAG(random_seed));
  for (int trial = 0; trial < 600 && !HasFailure(); ++trial) {
    const OperatorCase& sample = operator_cases[trial % operator_cases.size()];
    const std::string source =
        mutated("void f() {\n" + replace_all(sample.body, ", ", ",\n") + "\n}\n", random);
    SCOPED_TRACE(source);
    for (const Mutation& mutation : mutations_of_source(sample.model, source)) {
      const std::vector<ChangedLine> lines =
          changed_lines(single_file_answer("sample.cpp", source), mutation);
      ASSERT_FALSE(lines.empty());
      EXPECT_EQ(lines[0].line, mutation.line);
      EXPECT_EQ(std::ranges::count(mutant_text(source, mutation), '\n'),
                std::ranges::count(source, '\n'));
    }
  }
}

TEST(Mutations, ASurvivorCanBeCalledHarmlessOnlyWhereTheCodeGivesAReason) {
  const auto has_reason = [](const std::string& model, const std::string& kind,
                             const std::string& source) {
    const std::vector<Mutation> all = mutations_of_source(model, source);
    const auto found =
        std::ranges::find(all, kind, [](const Mutation& one) { return one.kind.name; });
    return !all.at(found - all.begin()).kind.if_harmless.empty();
  };
  EXPECT_TRUE(has_reason("cuda", "remove-gpu-barrier", "__global__ void k() { __syncthreads(); }"));
  EXPECT_FALSE(has_reason("cuda", "remove-gpu-barrier",
                          "__global__ void k() { for (;;) { g(); __syncthreads(); } }"));
  const std::string region = "void f() {\n#pragma omp parallel\n{\n#pragma omp for\nfor (;;) g();";
  EXPECT_TRUE(has_reason("openmp", "add-nowait", region + "} }"));
  EXPECT_FALSE(has_reason("openmp", "add-nowait", region + "h(); } }"));
  EXPECT_FALSE(has_reason("threads", "weaken-memory-order",
                          "std::atomic<int> x; void f() { x.load(std::memory_order_acquire); }"));
}

TEST(Mutations, TheSeedDecidesTheDrawAndABarrierOutweighsManyLoops) {
  std::string source = "void f() {\n__syncthreads();\n";
  for (int i = 0; i < 30; ++i) {
    source += "for (i = 0; i < n; ++i) {}\n";
  }
  source += "}\n";
  const auto first_line = [&](std::uint64_t seed) {
    return MutationDraw(mutations_of_source("cuda", source), exercise_to_mutate("cuda"),
                        single_file_answer("sample.cu", source), seed)
        .next(false)
        .value()
        .line;
  };
  std::multiset<int> lines;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    lines.insert(first_line(seed));
  }
  EXPECT_EQ(first_line(7), first_line(7));
  EXPECT_GT(lines.count(2), 25U);
  EXPECT_LT(lines.count(2), 40U);
}

TEST(Mutations, EveryLessonOfAnOperatorExists) {
  int lessons = 0;
  for (const fs::path& file : code_files_below(source_folder() / "grader/quiz")) {
    for (const std::string& text : split(read_file(file), '"')) {
      if (leading_number<int>(text) && contains(text, "#")) {
        const std::string anchor(after(text, "#"));
        const fs::path page = lesson_page(source_folder() / "chapters" / before(text, "#"), anchor);
        EXPECT_EQ(std::ranges::count(anchors_of(read_file(page)), anchor), 1) << text;
        ++lessons;
      }
    }
  }
  EXPECT_GT(lessons, 40);
}

}  // namespace
}  // namespace forkjoin
