// Which linker gets an answer.
#include "toolchain/linker.hpp"

#include "tests/support.hpp"
#include "toolchain/cache.hpp"

namespace forkjoin {
namespace {

std::string object_of(const std::string& source) {
  const TemporaryFolder folder;
  const Machine machine(this_machine().tools(), folder.path() / "cache", {});
  write_file(folder.path() / "a.cpp", source);
  return read_file(cached_object(machine, {machine.tools().compiler, "-g1", "-fsanitize=address"},
                                 folder.path() / "a.cpp"));
}

// The flags of each attempt, where gold works or does not.
std::vector<Strings> link_attempts(const std::string& object, bool gold_works) {
  const TemporaryFolder folder;
  write_file(folder.path() / "a.o", object);
  std::vector<Strings> attempts;
  const Outcome outcome = link_with_fastest(folder.path() / "a.o", [&](const Strings& flags) {
    attempts.push_back(flags);
    return Outcome{.ending = Ending::exited, .code = flags.empty() || gold_works ? 0 : 1};
  });
  EXPECT_TRUE(outcome.succeeded());
  return attempts;
}

constexpr const char* ordinary_code = R"(
int start();
int global = start();
thread_local int zero, one = 1;
inline int twice(int x) { try { return 2 * start() + x; } catch (...) { return zero + one; } }
int answer() { return twice(global); }
)";

TEST(Linker, TheDefaultTakesOverWhereGoldFails) {
  const std::string object = object_of(ordinary_code);
  const Strings gold = {"-fuse-ld=gold", "-fno-use-linker-plugin", "-Wl,--build-id=none"};
  EXPECT_EQ(link_attempts(object, true), (std::vector<Strings>{gold}));
  EXPECT_EQ(link_attempts(object, false), (std::vector<Strings>{gold, {}}));
}

TEST(Linker, GoldGetsNoAnswerWithUnusualSections) {
  for (const std::string section :
       {R"(.preinit_array.x, \"aw\")", R"(.data.x, \"aw\", %preinit_array)",
        R"(.hidden, \"\", %preinit_array)", R"(.interp, \"a\")", R"(.ctors, \"aw\")"}) {
    const std::string object = object_of("asm(\".section " + section + "\\n.quad 0\\n.text\");");
    EXPECT_EQ(link_attempts(object, true), std::vector<Strings>{{}}) << section;
  }
}

TEST(Linker, DamagedObjectsAreReadWithinTheirBounds) {
  const std::string object = object_of(ordinary_code);
  const Strings gold = {"-fuse-ld=gold", "-fno-use-linker-plugin", "-Wl,--build-id=none"};
  for (std::size_t size = 0; size < object.size(); ++size) {
    ASSERT_FALSE(has_only_usual_sections(object.substr(0, size))) << size;
  }
  for_mutations_of(object, [](const std::string& bytes) {
    EXPECT_TRUE(!has_only_usual_sections(bytes) || bytes.starts_with("\177ELF"));
  });
}

}  // namespace
}  // namespace forkjoin
