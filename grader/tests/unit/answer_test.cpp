// Which files make an answer, and how they are known again in what a tool says.
#include "course/answer.hpp"

#include "checks/own_code.hpp"
#include "course/definitions.hpp"
#include "tests/support.hpp"
#include "toolchain/header_driver.hpp"

namespace forkjoin {
namespace {

using Folder = std::map<std::string, std::string>;

Answer gathered(const std::string& main_file, const Folder& folder, const Manifest& manifest = {}) {
  const Exercise exercise{.id = "sum", .manifest = manifest, .file_name = "sum.cpp"};
  const auto read = [&](const std::string& name) {
    return folder.contains(name) ? std::optional(folder.at(name)) : std::nullopt;
  };
  return gather_answer(exercise, main_file, read, [&] {
    std::vector<SourceFile> sources;
    sources.reserve(folder.size());
    for (const auto& [name, text] : folder) {
      sources.push_back({name, text});
    }
    return sources;
  });
}

std::string refusal_of(const std::string& main_file, const Folder& folder,
                       const Manifest& manifest = {}) {
  try {
    gathered(main_file, folder, manifest);
  } catch (const AnswerRefused& refused) {
    return name_of(refused.verdict) + ": " + refused.what();
  }
  return "";
}

TEST(Answers, IncludedHeadersAndTheirSourcesJoinAndNothingElse) {
  const Answer answer =
      gathered("#include \"lib/a.h\"\n// #include \"old.hpp\"\n#include <b.hpp>\n",
               {{"lib/a.h", "#  include \"../top.hpp\"\n#include \"c.tpp\""},
                {"lib/a.cc", "#include \"lib/a.h\""},
                {"lib/c.tpp", ""},
                {"top.hpp", "#include \"top.cpp\""},
                {"top.cpp", ""},
                {"old.hpp", ""},
                {"b.hpp", ""},
                {"main.cpp", ""}});
  EXPECT_EQ(answer.names(), words_of("sum.cpp lib/a.h top.hpp lib/c.tpp lib/a.cc top.cpp"));
  EXPECT_EQ(answer.translation_units, words_of("sum.cpp lib/a.cc"));
}

TEST(Answers, NoFileComesFromOutsideTheFolderOrReplacesAGivenOne) {
  for (const std::string& name :
       words_of("../a.hpp /etc/a.hpp x/../../a.hpp .hidden.hpp -a.hpp a.hpp.gch a.txt given.hpp")) {
    const Folder folder = {{name, ""}, {fs::path(name).lexically_normal(), ""}};
    EXPECT_EQ(gathered("#include \"" + name + "\"", folder, {.given = {"given.hpp"}}).names(),
              Strings{"sum.cpp"})
        << name;
  }
}

TEST(Answers, ASourceJoinsIfItAloneDefinesWhatIsDeclared) {
  const std::string main_file = "extern long total;\nint part(int);\nint sum() { return part(1); }";
  Folder folder = {{"globals.cpp", "long total = 0;"},
                   {"src/impl.cpp", "int deep();\nint part(int x) { return deep(); }"},
                   {"deep.cpp", "int deep() { return 1; }"},
                   {"old.cpp", "int part(int) { return 0; }\nint sum() { return 0; }"},
                   {"driver.cpp", "long total;\nint main() {}"},
                   {"unused.cpp", "int other() { return 0; }"}};
  EXPECT_EQ(gathered(main_file, folder).translation_units,
            words_of("sum.cpp globals.cpp src/impl.cpp deep.cpp"));
  folder["globals_2.cpp"] = "long total = 1;";
  EXPECT_EQ(gathered(main_file, folder).translation_units,
            words_of("sum.cpp src/impl.cpp deep.cpp"));
}

TEST(Answers, AHeaderOutsideTheFolderIsSoughtInsideIt) {
  const Answer answer = gathered("#include \"../include/a.h\"\n", {{"a.h", ""}});
  EXPECT_EQ(answer.names(), words_of("sum.cpp a.h"));
  EXPECT_EQ(answer.files[0].text, "#include \"a.h\"\n");
}

TEST(Answers, AListedSourceMayComeInTheOtherLanguage) {
  EXPECT_EQ(gathered("", {{"pool.c", ""}}, {.files = {"sum.cpp", "pool.cpp"}}).translation_units,
            words_of("sum.cpp pool.cpp"));
}

TEST(Definitions, OnlyNamesForTheLinkerAreListed) {
  const std::string source = R"(#define F(x) int x() {
    extern "C" { int c_call(void); extern int count; }
    namespace { int hidden() { return 0; } }
    namespace lib { struct Node; class Pool { public: int take(); int size() { return n; } int n; }; }
    static int own(void) { int local; return 0; }
    template <typename T> T twice(T x) { return x; }
    typedef struct { int x; } point;
    int table[] = {1, 2};
    int lib::Pool::give(int x) { return x; })";
  const LinkedNames names = linked_names_in(source);
  EXPECT_EQ(Strings(names.declared.begin(), names.declared.end()),
            words_of("Pool::take c_call count"));
  EXPECT_EQ(Strings(names.defined.begin(), names.defined.end()),
            words_of("Pool::give Pool::size table"));
  for_mutations_of(source, [](const std::string& text) {
    for (const std::string& name : linked_names_in(text).defined) {
      EXPECT_CONTAINS(replace_all(text, "\\\n", ""), name.substr(name.rfind(':') + 1));
    }
  });
}

TEST(Answers, ALinkToAnotherFolderIsNotFollowed) {
  const TemporaryFolder folder;
  write_file(folder.path() / "secret.hpp", "");
  write_file(folder.path() / "work/sum.cpp", "#include \"link.hpp\"");
  fs::create_symlink("../secret.hpp", folder.path() / "work/link.hpp");
  EXPECT_EQ(read_answer({.file_name = "sum.cpp"}, folder.path() / "work/sum.cpp").names(),
            Strings{"sum.cpp"});
}

TEST(Answers, AMissingFileAndTooMuchAreRefused) {
  EXPECT_CONTAINS(refusal_of("", {}, {.files = {"sum.cpp", "pool.cpp"}}),
                  "missing: there is no file pool.cpp");
  const std::string half(most_source_bytes / 2, ' ');
  EXPECT_CONTAINS(refusal_of(half + "#include \"a.h\"", {{"a.h", half}}), "larger than 1 MB");
  Folder chain;
  for (std::size_t i = 0; i < most_source_files; ++i) {
    chain[std::to_string(i) + ".h"] = "#include \"" + std::to_string(i + 1) + ".h\"";
  }
  EXPECT_CONTAINS(refusal_of("#include \"0.h\"", chain), "64 files at most");
  EXPECT_EQ(refusal_of("#include \"1.h\"", chain), "");
}

TEST(Answers, AnyTextGivesOnlyFilesOfItsFolder) {
  const Folder folder = {{"a.hpp", "#include \"b/c.h\"\n#define A"}, {"b/c.h", "#undef B"}};
  for_mutations_of("#include \"a.hpp\"\n/* c */ #include \"./b/c.h\"\n#define X(y) y\n",
                   [&](const std::string& text) {
                     for (const std::string& name : gathered(text, folder).names()) {
                       EXPECT_TRUE(name == "sum.cpp" || folder.contains(name));
                     }
                     for (const std::string& macro : macros_changed_by(text)) {
                       EXPECT_EQ(macro.find_first_of("\"\n"), std::string::npos);
                     }
                   });
}

std::string place_named_in(const std::string& text) {
  const Answer answer{.files = {{"sum.cpp"}, {"mutex.h"}, {"lib/mutex.h"}, {"my util.hpp"}}};
  const std::optional<Place> place = place_in(text, answer);
  return place ? place->file + ":" + std::to_string(place->line) : "";
}

TEST(Places, AnOwnHeaderIsNotConfusedWithAnotherOfItsName) {
  EXPECT_EQ(place_named_in("#0 lock /usr/include/mutex.h:7 sum.cpp:3"), "sum.cpp:3");
  EXPECT_EQ(place_named_in("#0 lock /tmp/a b/forkjoin-answer/mutex.h:7 sum.cpp:3"), "mutex.h:7");
  EXPECT_EQ(place_named_in("#0 lock /tmp/x/forkjoin-answer/./lib/mutex.h:8"), "lib/mutex.h:8");
  EXPECT_EQ(place_named_in("lib/../mutex.h(9): error"), "mutex.h:9");
  EXPECT_EQ(place_named_in("In file included from my util.hpp:2,"), "my util.hpp:2");
  EXPECT_EQ(place_named_in("checksum.cpp:3 spin_mutex.h:4 mutex.h:x"), "");
}

TEST(Places, AnyTextGivesAPlaceInTheAnswerOrNone) {
  for_mutations_of("#0 f /t/forkjoin-answer/lib/mutex.h:8:2\nsum.cpp(3)",
                   [](const std::string& text) {
                     const std::string place = place_named_in(text);
                     EXPECT_TRUE(place.empty() ||
                                 contains(text, fs::path(before(place, ":")).filename().string()));
                   });
}

}  // namespace
}  // namespace forkjoin
