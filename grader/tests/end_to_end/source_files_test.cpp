// Source files as editors save them, and the errors that beginners make in them.
#include "tests/end_to_end/answers.hpp"

namespace forkjoin {
namespace {

std::string as_utf16(const std::string& latin1, bool little_endian) {
  std::string bytes;
  for (const char letter : latin1) {
    bytes += little_endian ? std::string{letter, '\0'} : std::string{'\0', letter};
  }
  return bytes;
}

TEST(SourceFiles, EveryEncodingGivesTheCleanFilesResult) {
  const std::string latin1 = product_answer("c[n * n] = 0;  // d\xE9j\xE0 vu");
  const std::string utf8 = product_answer("c[n * n] = 0;  // déjà vu");
  const CliFixture cli;
  const Json clean = first_finding(cli.grade("product", utf8, {"--seed", "1"}));
  EXPECT_CONTAINS(clean.dump(), "déjà vu");
  for (const std::string& bytes :
       {replace_all(utf8, "\n", "\r\n"), replace_all(utf8, "\n", "\r"), "\xEF\xBB\xBF" + utf8,
        latin1, "\xFF\xFE" + as_utf16(latin1, true), "\xFE\xFF" + as_utf16(latin1, false),
        as_utf16(latin1, true)}) {
    EXPECT_EQ(first_finding(cli.grade("product", bytes, {"--seed", "1"})), clean);
  }
}

TEST(SourceFiles, AFullWidthSemicolonIsReported) {
  const Json result = grade_product("multiply(a, b, c, n)；");
  EXPECT_VERDICT(result, "compile-error");
  EXPECT_EQ(quoted_code(result), "multiply(a, b, c, n)；\n");
  EXPECT_CONTAINS(first_finding(result)["advice"], "'；'");
}

TEST(SourceFiles, AnErrorInsideTheLibraryPointsAtTheStudentsLine) {
  const Json result = grade_product("std::sort(a, a + n);", "#include <algorithm>");
  EXPECT_VERDICT(result, "compile-error");
  EXPECT_EQ(quoted_code(result), "std::sort(a, a + n);\n");
  EXPECT_EQ(first_finding(result)["file"], "answer.cpp");
}

TEST(SourceFiles, AWrongSignatureOrAnEmptyFileIsExplained) {
  for (const char* source : {"void product(float*, float*, float*, int) {}\n", ""}) {
    const Json result = CliFixture().grade("product", source);
    EXPECT_VERDICT(result, "compile-error");
    EXPECT_CONTAINS(first_finding(result)["advice"], "exactly as in product.hpp");
  }
}

TEST(SourceFiles, ABrokenCourseIsNotTheStudentsFault) {
  const TemporaryFolder course;
  fs::copy(fixture_course(), course.path(), fs::copy_options::recursive);
  const fs::path tests = course.path() / "exercises/01-fixtures/product/test.cpp";
  CliFixture cli(course.path());
  cli.environment = {"FORKJOIN_CACHE=" + (cli.folder() / "cache").string()};
  for (const char* text : {"not C++", "void absent();\nint unused = (absent(), 0);"}) {
    write_file(tests, text);
    const Json result = cli.grade("product", product_answer("multiply(a, b, c, n);"));
    EXPECT_VERDICT(result, "grader-error");
    EXPECT_EQ(result["unassessed"], 10);
  }
}

}  // namespace
}  // namespace forkjoin
