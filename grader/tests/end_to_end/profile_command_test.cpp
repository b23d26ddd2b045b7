// The command `profile`, its key in watch mode, and its page in a browser.
#include "report/profile/page.hpp"
#include "study/progress.hpp"
#include "tests/end_to_end/answers.hpp"
#include "tests/end_to_end/terminal.hpp"
#include "tests/sample_profile.hpp"

namespace forkjoin {
namespace {

// What profile_page_probe.js saw.
Json probe_in_browser(const std::string& page) {
  const TemporaryFolder folder;
  const std::string probe =
      read_file(source_folder() / "grader/tests/end_to_end/profile_page_probe.js");
  write_file(folder.path() / "page.html",
             replace_all(page, "</body>", "<script>" + probe + "</script></body>"));
  Command command = plain_command(
      {find_program("chromium"), "--headless", "--no-sandbox", "--disable-gpu",
       "--disable-dev-shm-usage", "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1200,900",
       "--user-data-dir=" + (folder.path() / "browser").string(), "--dump-dom",
       "file://" + (folder.path() / "page.html").string()},
      folder.path());
  command.environment.push_back("HOME=" + folder.path().string());
  const Outcome outcome = run(command);
  const std::string_view body = before(after(outcome.output, "<body>"), "</body>");
  EXPECT_TRUE(Json::accept(body)) << outcome.errors;
  return Json::accept(body) ? Json::parse(body) : Json::object();
}

TEST(ProfilePage, WorksInABrowserAndKeepsTextAsText) {
  NEEDS(!find_program("chromium").empty(), "the profile's page (no chromium)");
  const std::string text =
      R"(</script><script>attacked = 1</script><img src=x onerror="attacked = 1"> &lt; <!--)";
  Json seen = probe_in_browser(
      format_profile_page(sample_report(source_folder(), text, 2560), source_folder()));
  for (const auto& [key, value] : {std::pair<std::string, Json>("attacked", false),
                                   {"injected", 0},
                                   {"line", text},
                                   {"comments", 2},
                                   {"points", 2},
                                   {"canvases", 2},
                                   {"brokenLinks", 0},
                                   {"requests", 0},
                                   {"overflows", false},
                                   {"whole", "5.12 s in view; messages shown: 569 of 10240"},
                                   {"zoomed", "5 ms in view; messages shown: 13"}}) {
    EXPECT_EQ(seen[key], value) << key;
  }
  EXPECT_GT(seen.value("painted", 0.0), 0.4);
  EXPECT_CONTAINS(seen.value("tooltip", ""), "rank 0: wait for 1.6 ms");
  EXPECT_CONTAINS(seen.value("tooltip", ""), text + " wait\nring.cpp:2");
}

TEST(ProfileCommand, RefusesBadInputBeforeItRuns) {
  const CliFixture cli;
  cli.write("mine/profile.html", "mine");
  for (const auto& [arguments, reason] : {std::pair("profile prodcut", "'product'"),
                                          {"profile 1", "name one exercise"},
                                          {"profile product --file none.cpp", "no file"},
                                          {"profile product --seed x", "whole number"},
                                          {"profile product --out mine", "new or empty folder"},
                                          {"profile product --solution", "--solution --yes"},
                                          {"profile product --reference", "--reference --yes"}}) {
    expect_refusal(cli.forkjoin(words_of(arguments)), reason);
  }
  EXPECT_EQ(read_file(cli.folder() / "mine/profile.html"), "mine");
  EXPECT_FALSE(fs::exists(cli.folder() / "work"));
}

TEST(ProfileCommand, SavesAPageAndAProgramOnlyForARightAnswer) {
  const CliFixture cli;
  cli.write("work/product/product.cpp", product_answer("multiply(a, b, c, n);"));
  const Outcome outcome = cli.forkjoin({"profile", "product", "--json"});
  ASSERT_EQ(outcome.code, 0) << outcome.output << outcome.errors;
  const Json profile = Json::parse(outcome.output)["results"][0]["profile"];
  const fs::path folder = cli.folder() / "work/product/build/profile";
  EXPECT_EQ(profile["hot_lines"][0]["file"], "product.cpp");
  EXPECT_EQ(profile["page"], (folder / "profile.html").string());
  EXPECT_EQ(profile["reference_code"], false);
  EXPECT_TRUE(profile["reference"]["hot_lines"].empty());
  EXPECT_CONTAINS(read_file(folder / "profile.html"), "multiply(a, b, c, n);");
  EXPECT_CONTAINS(profile["command"].dump(), (folder / "bin").string());
  EXPECT_TRUE(load_progress(cli.folder() / "work").empty());

  cli.write("work/product/product.cpp", product_answer("missing_name();"));
  const Outcome wrong = cli.forkjoin({"profile", "product"});
  EXPECT_EQ(wrong.code, 1);
  EXPECT_CONTAINS(wrong.output, "missing_name");
  EXPECT_CONTAINS(wrong.output, "Only a right answer");
  EXPECT_EQ(entries_of(folder), Paths());
}

TEST(ProfileCommand, AKeyInWatchModeAsksBeforeItShowsTheReference) {
  NEEDS(fs::exists("/dev/ptmx"), "watch mode (no pseudo-terminals)");
  const CliFixture cli;
  cli.write("work/product/product.cpp", product_answer("missing_name();"));
  Terminal terminal(cli.command({"watch", "product", "--no-timing"}));
  ASSERT_TRUE(terminal.shows("compile-error"));
  terminal.type("P");
  ASSERT_TRUE(terminal.shows("Show the solution?"));
  terminal.type("n");
  cli.write("work/product/product.cpp", product_answer("multiply(a, b, c, n);"));
  ASSERT_TRUE(terminal.shows("Done!"));
  terminal.type("p");
  ASSERT_TRUE(terminal.shows("of the time"));
  EXPECT_CONTAINS(read_file(cli.folder() / "work/product/build/profile/profile.html"),
                  "reference-0-1");
  terminal.type("q");
  EXPECT_EQ(terminal.finish(), 0);
}

}  // namespace
}  // namespace forkjoin
