// Precompiled headers save time, and change no compilation's result.
#include "toolchain/precompiled.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <future>

#include "tests/support.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/preamble.hpp"

namespace forkjoin {
namespace {

std::string preamble_of(std::string_view source) {
  static const std::map<std::string, LocalHeader> headers = {
      {"task.hpp", {"#pragma once\n#include <span>\nint task();\n", true}},
      {"macros.hpp", {"#include <span>\nint task();\n#define NDEBUG\n", true}},
      {"all.hpp", {"#pragma once\n#include <set>\n"}},
      {"own.hpp", {"#include <map>\nstd::vector<int> forgot_its_header;\n"}},
      {"loop.hpp", {"#include <list>\n#include \"loop.hpp\"\n"}}};
  const auto find = [](const std::string& name) {
    return headers.contains(name) ? std::optional(headers.at(name)) : std::nullopt;
  };
  return join(preamble_headers(source, find), " ");
}

TEST(Preamble, IsTheLibraryHeadersAtTheTop) {
  EXPECT_EQ(preamble_of("// Me\n/* and\nyou */ #include<vector>\n\n # include <array> // Why\n"),
            "array vector");
  EXPECT_EQ(preamble_of("#include <vector>\r\n#include <array>\r\n#include <vector>"),
            "array vector");
  EXPECT_EQ(preamble_of("#include \"task.hpp\"\n#include \"all.hpp\"\n#include <thrust/sort.h>\n"),
            "set span thrust/sort.h");
  EXPECT_EQ(preamble_of("#include \"macros.hpp\"\n#include <cassert>\n"), "span");
  EXPECT_EQ(preamble_of("#include \"own.hpp\"\n#include <vector>\n"), "map");
  EXPECT_EQ(preamble_of("#include \"loop.hpp\"\n#include <vector>\n"), "list");
}

TEST(Preamble, EndsAtWhateverCouldChangeOrHideALaterHeader) {
  for (const std::string between : {"#define NDEBUG\n",
                                    "#undef __STRICT_ANSI__\n",
                                    "#if 0\n",
                                    "#pragma GCC optimize(\"O0\")\n",
                                    "#pragma pack(1)\n",
                                    "using namespace std;\n",
                                    "namespace mine {\n",
                                    "// ",
                                    "/*\n",
                                    "/*/\n",
                                    "// joined \\\n",
                                    "// joined \\ \n",
                                    "// joined ?\?/\n",
                                    "// old Mac\r#define NDEBUG\n",
                                    "#include <complex.h>\n",
                                    "#include <../../etc/passwd>\n",
                                    "#include <thrust/../x.h>\n",
                                    "#include \"unknown.hpp\"\n",
                                    "#include HEADER\n",
                                    "#include_next <set>\n",
                                    "#include <set> /*\n*/ ",
                                    "%:define NDEBUG\n"}) {
    EXPECT_EQ(preamble_of("#include <array>\n" + between + "#include <vector>\n"), "array")
        << between;
  }
}

TEST(Preamble, MutatedFilesGiveOnlyPlainNamesThatTheyHold) {
  for_mutations_of("/* a */ #include <vector> // b\n#pragma once\n#include <thrust/sort.h>\nint x;",
                   [](const std::string& source) {
                     for (const std::string& name : words_of(preamble_of(source))) {
                       EXPECT_TRUE(contains(source, "<" + name + ">"));
                       EXPECT_FALSE(contains(name, "..") || name.starts_with('/'));
                     }
                   });
}

// Compiles confined, with a cache of its own and a library header that is cheap to precompile.
class Precompiling : public testing::Test {
 protected:
  struct Compiled {
    Outcome outcome;
    bool used_header = false;
    std::string object;
  };

  void SetUp() override {
    NEEDS(fs::space(folder_.path()).available > 5120 * megabyte, "precompiled headers: disk space");
    fs::permissions(folder_.path(), static_cast<fs::perms>(0755));
    write_library("big", 1);
    write_library("other", 2);
  }

  fs::path library() const { return folder_.path() / "include"; }

  void write_library(const std::string& name, int value) const {
    std::string text = fmt::format("#pragma once\nconstexpr int {} = {};\n", name, value);
    for (int i = 0; i < 3000; ++i) {
      text += fmt::format("int {}_function_number_{}(int, long, double);\n", name, i);
    }
    write_file(library() / "forkjoin" / (name + ".hpp"), text);
    for (const fs::path& path : {library(), library() / "forkjoin"}) {
      fs::permissions(path, static_cast<fs::perms>(0755));
    }
    fs::permissions(library() / "forkjoin" / (name + ".hpp"), static_cast<fs::perms>(0644));
  }

  Preamble preamble(const std::string& source) const {
    // Thrust's command names the language too.
    return {
        .command = {machine_.tools().compiler, "-std=c++20", "-Wall", "-I", library(), "-x", "c++"},
        .headers = preamble_headers(source, [](const std::string&) { return std::nullopt; })};
  }

  Compiled compile(const std::string& source,
                   std::uintmax_t cache_bytes = precompiled_header_bytes) const {
    const TemporaryFolder folder;
    write_file(folder.path() / "a.cpp", source);
    fs::permissions(folder.path() / "a.cpp", static_cast<fs::perms>(0644));
    Compiled compiled;
    const Preamble wanted = preamble(source);
    const auto run_compiler = [&](const PrecompiledHeader& header) {
      compiled.used_header = !header.flags.empty();
      Command command =
          machine_.tool(wanted.command + header.flags + Strings{"-c", "a.cpp"}, folder.path());
      command.readable.push_back(library());
      std::ranges::copy(header.readable, std::back_inserter(command.readable));
      return run(command);
    };
    compiled.outcome = PrecompiledHeaders(machine_, cache_bytes).compile(wanted, run_compiler);
    compiled.object = try_read_file(folder.path() / "a.o").value_or("");
    return compiled;
  }

  void warm_up(const std::string& source,
               std::uintmax_t cache_bytes = precompiled_header_bytes) const {
    EXPECT_FALSE(compile(source, cache_bytes).used_header);
    EXPECT_FALSE(compile(source, cache_bytes).used_header);
    EXPECT_TRUE(compile(source, cache_bytes).used_header);
  }

  Paths cached_headers() const {
    Paths headers;
    for (const auto& entry : fs::recursive_directory_iterator(machine_.cache())) {
      if (entry.path().extension() == ".gch") {
        headers.push_back(entry.path());
      }
    }
    return headers;
  }

  const std::string big_ = "#include <forkjoin/big.hpp>\n";
  const std::string other_ = "#include <forkjoin/other.hpp>\n";
  const std::string uses_big_ = big_ + "int answer() {\n  int unused;\n  return big;\n}\n";
  TemporaryFolder folder_;
  Machine machine_{this_machine().tools(), folder_.path() / "cache", {}};
};

TEST_F(Precompiling, TheThirdCompilationMakesAHeaderAndGetsTheSameObjectAndWarnings) {
  const Compiled plain = compile(uses_big_);
  compile(uses_big_);
  EXPECT_EQ(cached_headers().size(), 0);
  const Compiled fast = compile(uses_big_);
  EXPECT_TRUE(fast.used_header);
  EXPECT_FALSE(fast.object.empty());
  EXPECT_EQ(fast.object, plain.object);
  EXPECT_PRED2(contains, fast.outcome.errors, "a.cpp:3:");
  EXPECT_EQ(fast.outcome.errors, plain.outcome.errors);
}

TEST_F(Precompiling, PreamblesThatDifferShareWhatTheyHaveInCommon) {
  compile(big_ + "#include <cstddef>\n");
  compile("#include <climits>\n" + big_);
  EXPECT_TRUE(compile(big_ + "#include <cstdint>\n").used_header);
  for (int i = 0; i < 4; ++i) {  // So little more is not worth a second header.
    EXPECT_TRUE(compile(big_ + "#include <climits>\n").used_header);
  }
  EXPECT_EQ(cached_headers().size(), 1);
}

TEST_F(Precompiling, AHeaderThatAddsLittleIsLeftOutSoThatMoreFilesMatch) {
  warm_up(big_ + "#include <climits>\n");
  const Compiled without = compile(big_ + "constexpr int INT_MAX = 1;\n");
  EXPECT_TRUE(without.used_header);
  EXPECT_TRUE(without.outcome.succeeded());
}

TEST_F(Precompiling, AForgottenIncludeStillFailsAndAFreeNameStaysFree) {
  warm_up(big_ + other_);
  EXPECT_PRED2(contains, compile(big_ + "int x = other;\n").outcome.errors,
               "'other' was not declared");
  EXPECT_TRUE(compile(big_ + "double other;\n").outcome.succeeded());
  EXPECT_TRUE(compile(big_ + "#define other renamed\n" + other_ + "int x = renamed;\n")
                  .outcome.succeeded());
}

TEST_F(Precompiling, ErrorsReadAsWithoutAHeaderAndLeaveItInTheCache) {
  const std::string wrong = big_ + "double big;\n";
  const Compiled plain = compile(wrong);
  compile(wrong);
  EXPECT_PRED2(contains, plain.outcome.errors, "included from a.cpp:1");
  EXPECT_EQ(compile(wrong).outcome.errors, plain.outcome.errors);
  EXPECT_EQ(cached_headers().size(), 1);
}

TEST_F(Precompiling, AnEditedLibraryIsReadAgain) {
  warm_up(uses_big_);
  write_library("big", 7);
  warm_up(big_ + "static_assert(big == 7);\n");
}

TEST_F(Precompiling, ACachedObjectDependsOnWhatItsHeaderHeld) {
  warm_up(uses_big_);
  const fs::path source = folder_.path() / "test.cpp";
  write_file(source, uses_big_);
  const auto build = [&] {
    return cached_object(machine_, preamble(uses_big_).command, source, preamble(uses_big_));
  };
  const fs::path first = build();
  const auto built_at = fs::last_write_time(first);
  EXPECT_EQ(fs::last_write_time(build()), built_at);
  write_library("big", 7);
  EXPECT_NE(read_file(build()), read_file(first));
}

TEST_F(Precompiling, ADamagedHeaderFailsNoFile) {
  warm_up(uses_big_);
  const std::string object = compile(uses_big_).object;
  const fs::path header = cached_headers().at(0);
  fs::permissions(header, static_cast<fs::perms>(0644));
  fs::resize_file(header, 1000);
  warm_up(uses_big_);

  // Damage that its size and time do not show.
  const auto written = fs::last_write_time(header);
  fs::permissions(header, static_cast<fs::perms>(0644));
  std::fstream(header, std::ios::in | std::ios::out) << std::string(100'000, '\0');
  fs::last_write_time(header, written);
  for (int i = 0; i < 4; ++i) {
    EXPECT_EQ(compile(uses_big_).object, object);
    EXPECT_EQ(cached_headers().size(), 0);
  }
}

TEST_F(Precompiling, ACacheThatCannotBeWrittenFailsNoFile) {
  write_file(machine_.cache() / "precompiled", "not a folder");
  EXPECT_TRUE(compile(uses_big_).outcome.succeeded());
}

TEST_F(Precompiling, TheLeastRecentlyUsedHeaderIsEvicted) {
  warm_up(big_);
  warm_up(other_, fs::file_size(cached_headers().at(0)) * 3 / 2);
  EXPECT_EQ(cached_headers().size(), 1);
  EXPECT_FALSE(compile(big_).used_header);
}

TEST_F(Precompiling, GradersThatRunAtOnceShareOneHeader) {
  const std::string object = compile(uses_big_).object;
  std::vector<std::future<Compiled>> graders(6);
  for (auto& grader : graders) {
    grader = std::async(std::launch::async, [&] { return compile(uses_big_); });
  }
  for (auto& grader : graders) {
    EXPECT_EQ(grader.get().object, object);
  }
  EXPECT_TRUE(compile(uses_big_).used_header);
  EXPECT_EQ(cached_headers().size(), 1);
}

TEST_F(Precompiling, AConfinedToolCannotChangeAHeader) {
  NEEDS(machine_.isolation().landlock, "the cache's safety from the compiler: Landlock");
  warm_up(big_);
  const std::string content = read_file(cached_headers().at(0));
  const TemporaryFolder folder;
  PrecompiledHeaders(machine_).compile(preamble(big_), [&](const PrecompiledHeader& header) {
    Command command = machine_.tool(
        {"/bin/sh", "-c", R"(test -r "$0" && echo read; chmod u+w "$0"; echo x >>"$0"; true)",
         header.flags.back() + ".gch"},
        folder.path());
    std::ranges::copy(header.readable, std::back_inserter(command.readable));
    Outcome outcome = run(command);
    EXPECT_EQ(outcome.output, "read\n");
    return outcome;
  });
  EXPECT_TRUE(read_file(cached_headers().at(0)) == content);
}

}  // namespace
}  // namespace forkjoin
