// Every parser of ours: known inputs, then thousands of seeded mutations of them.
#include "checks/diagnostics.hpp"
#include "checks/own_code.hpp"
#include "checks/sanitizer_report.hpp"
#include "checks/transcript.hpp"
#include "report/json_reader.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/schedule.hpp"
#include "support/tokens.hpp"
#include "tests/support.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/symbols.hpp"

namespace forkjoin {
namespace {

bool is_clean(const std::string& text) {
  return printable(text) == text;
}

TEST(Records, ATranscriptFollowsTheTests) {
  const std::string channel =
      "boot\nplan\t3\nstart\tFirst\nend\tpassed\n"
      "start\tNeeds64Bits\ninput\tn\t1\ninput\tn\t2\nmismatch\texpected\t4\nfail\tHm"
      ".\n"
      "end\tfailed\nstart\tLast\ninput\tn\t9\nfault\tdeadlock\tstuck\tlook\n";
  const Transcript transcript = read_transcript(parse_records(channel));
  EXPECT_EQ(transcript.passed, 1);
  ASSERT_EQ(transcript.failures.size(), 1);
  EXPECT_EQ(transcript.failures[0].test, "needs 64 bits");
  EXPECT_EQ(transcript.failures[0].facts.at(0).text, "2");
  EXPECT_EQ(transcript.last_test.test, "last");
  EXPECT_EQ(transcript.fault.value_or(Finding()).verdict, Verdict::deadlock);
  for_mutations_of(channel, [](const std::string& input) {
    const Transcript read = read_transcript(parse_records(input));
    EXPECT_FALSE(read.finished);
    EXPECT_TRUE(!read.fault || read.fault->verdict != Verdict::passed);
    EXPECT_TRUE(is_clean(read.last_test.test));
  });
}

constexpr const char* race_report = R"(some output
WARNING: ThreadSanitizer: data race (pid=7)
  Write of size 8 at 0x7ffc by thread T3:
    #0 operator+= /usr/include/c++/12/my_sum.cpp:99 (program+0x1)
    #1 operator() /x/sum.cpp:14 (program+0x2)
    #2 run /x/sum.cpp:30 (program+0x3)

  Previous read of size 8 at 0x7ffc by main thread:
    #0 f /x/sum.cpp:20 (program+0x4)

  Location is heap block of size 8 at 0x7ffc allocated by main thread:
    #0 f /x/sum.cpp:9 (program+0x6)

  Thread T3 (tid=9, running) created by main thread at:
    #0 f /x/sum.cpp:12 (program+0x5)
)";

TEST(SanitizerReports, ARaceGivesTheInnermostOwnLineOfBothAccesses) {
  const Finding finding = parse_sanitizer_report(race_report, single_file_answer("sum.cpp", ""))
                              .finding.value_or(Finding());
  EXPECT_EQ(finding.verdict, Verdict::race);
  ASSERT_EQ(finding.places.size(), 2);
  EXPECT_EQ(std::pair(finding.places[0].line, finding.places[0].note),
            std::pair(14, std::string("one thread writes")));
  EXPECT_EQ(std::pair(finding.places[1].line, finding.places[1].note),
            std::pair(20, std::string("the calling thread read")));
}

TEST(SanitizerReports, AnyTextGivesAFaultOrNothing) {
  for (const char* report :
       {race_report, "sum.cpp:3:9: runtime error: shift exponent 40 is too large\n",
        "==1==ERROR: AddressSanitizer: bad-free on 0x1\n #0 0x1 in f sum.cpp:4\n"}) {
    for_mutations_of(report, [](const std::string& input) {
      const SanitizerReport parsed =
          parse_sanitizer_report(input, single_file_answer("sum.cpp", ""));
      EXPECT_TRUE(!parsed.finding ||
                  (exit_code(parsed.finding->verdict) == 1 && is_clean(parsed.finding->message)));
      EXPECT_TRUE(
          std::ranges::all_of(parsed.stacks, [](const Place& place) { return place.line > 0; }));
    });
  }
}

TEST(CompilerMessages, AFailedBuildAlwaysHasACleanFinding) {
  const Exercise exercise{.file_name = "sum.cu"};
  const std::string errors =
      "sum.cu(2): error: identifier \"x\" is undefined\nsum.cu:1:5: error: no\n";
  const auto explain = [&](const std::string& text) {
    return explain_build({.ending = Ending::exited, .code = 1, .errors = text}, exercise,
                         single_file_answer("sum.cu", "a\nb；\n"));
  };
  EXPECT_EQ(explain(errors).findings.at(0).places.at(0).line, 2);
  for_mutations_of(errors, [&](const std::string& input) {
    const CheckResult result = explain(input);
    EXPECT_EQ(result.verdict, Verdict::compile_error);
    EXPECT_TRUE(is_clean(result.findings.at(0).message));
  });
}

constexpr const char* valid_manifest =
    "title: T\norder: 1\nmodel: serial\nstub: too-slow\npoints:\n  parallelism: 0\n  speed: 7.5\n"
    "speed:\n  pass_mark: 0.7\n  points_from: 0.2\nforbidden:\n  std::sort: No.\n";

std::string manifest_error(const std::string& text) {
  try {
    parse_manifest(text, "m.yaml", {"serial"});
    return "";
  } catch (const UsageError& error) {
    return error.what();
  }
}

TEST(Manifests, AreReadAsWindowsSavesThem) {
  const Manifest manifest = parse_manifest(
      "\xEF\xBB\xBF" + replace_all(valid_manifest, "\n", "\r\n"), "m.yaml", {"serial"});
  EXPECT_EQ(manifest.title, "T");
  EXPECT_EQ(manifest.max_score(), 7.5);
  EXPECT_EQ(manifest.deciding_check(), Check::speed);
  EXPECT_EQ(manifest.forbidden.at("std::sort"), "No.");
}

TEST(Manifests, EachMistakeIsNamed) {
  for (const auto& [from, to, expected] :
       {std::tuple("pass_mark", "passmark",
                   "m.yaml:9: unknown key 'passmark'; did you mean 'pass_mark'?"),
        {"too-slow", "slow", "did you mean 'too-slow'?"},
        {"0.7", "0,7", "must be a number"},
        {"0.7", ".nan", "must be a number"},
        {"0.2", "0.9", "below 'pass_mark'"},
        {"order: 1", "order: 1\norder: 2", "appears twice"},
        {"title: T\n", "", "no 'title'"},
        {"parallelism: 0", "parallelism: 1", "the stub would earn"},
        {"7.5", "0", "give that check points"},
        {"title: T", "title: a: b", "not valid YAML"}}) {
    EXPECT_PRED2(contains, manifest_error(replace_all(valid_manifest, from, to)), expected);
  }
}

TEST(Manifests, AnyTextIsValidOrGetsAOneLineError) {
  for_mutations_of(valid_manifest, [](const std::string& input) {
    const std::string complaint = manifest_error(input);
    if (complaint.empty()) {
      EXPECT_GT(parse_manifest(input, "m.yaml", {"serial"}).max_score(), 0);
    } else {
      EXPECT_TRUE(complaint.starts_with("m.yaml:") && !contains(complaint, "\n") &&
                  is_clean(complaint));
    }
  });
}

TEST(Tokens, OnlyTheStudentsCodeCounts) {
  const std::string text =
      "# 0 \"a.cpp\"\n# 1 \"/usr/h\" 1 3\nhidden\n# 2 \"a.cpp\" 2\nstd::x 1'000 '\"' /* c\n */ y\n"
      "# 50 \"renamed\"\nR\"z(\n)\")z\" \"s\\\"s\" z\n";
  const Answer answer = single_file_answer("a.cpp", "");
  std::string seen;
  for (const Token& token : read_preprocessed({{"a.cpp", text}}, answer).own_tokens) {
    seen += token.text + "@" + std::to_string(token.line) + " ";
  }
  EXPECT_EQ(seen, "std@2 ::@2 x@2 1'000@2 y@3 z@51 ");
  for_mutations_of(text, [&](const std::string& input) {
    for (const Token& token : read_preprocessed({{"a.cpp", input}}, answer).own_tokens) {
      EXPECT_TRUE(!token.text.empty() && contains(input, token.text));
    }
  });
}

TEST(Encodings, AnyBytesBecomeValidText) {
  EXPECT_EQ(printable("é\t\xC2\x9B\xED\xA0\x80\xC0\x80"), "é\t\\xc2\\x9b\\xed\\xa0\\x80\\xc0\\x80");
  for_mutations_of("int größe = 1;  // 😀\r\n", [](const std::string& input) {
    EXPECT_NO_THROW(std::ignore = Json(decode_text(input)).dump());
    EXPECT_NO_THROW(std::ignore = Json(printable(input)).dump());
    EXPECT_TRUE(is_clean(printable(input)));
  });
}

TEST(Dependencies, MakefileEscapesAreDecoded) {
  EXPECT_EQ(parse_dependencies("out.o: /my\\ course/a.cpp \\\n /b$$\\#.h\n"),
            (Strings{"/my course/a.cpp", "/b$#.h"}));
  for_mutations_of("out.o: a\\ b \\\n c$$\n", [](const std::string& input) {
    EXPECT_EQ(std::ranges::count(parse_dependencies(input), ""), 0);
  });
}

TEST(Symbols, OnlyReplacementsOfLibraryFunctionsAreHidden) {
  const std::string listing =
      "_Z3sumPKfi T 0 1\nclock_gettime W 0 1\n_ZNSt6chrono3_V212steady_clock3nowEv T 0 1\n"
      "_ZNSt6vectorIiSaIiEED2Ev W 0 1\n_ZN7testing4TestC2Ev W 0 1\nprintf U\nDW.ref.x V 0 1\n";
  EXPECT_EQ(
      symbols_to_hide(parse_symbols(listing), ""),
      (Strings{"clock_gettime", "_ZNSt6chrono3_V212steady_clock3nowEv", "_ZN7testing4TestC2Ev"}));
  for_mutations_of(listing, [](const std::string& input) {
    for (const std::string& name : symbols_to_hide(parse_symbols(input), "")) {
      EXPECT_TRUE(contains(input, name));
    }
  });
}

TEST(Symbols, OnlyAResolverThatIsNotTheCompilersIsMarked) {
  const std::vector<Symbol> symbols =
      parse_symbols("_Z1fv i 10 2c\n_Z1fv.resolver W 10 2c\n_ZL6choosev t 0 8\n_ZL1gv i 0 8\n");
  ASSERT_EQ(symbols.size(), 3);
  EXPECT_FALSE(symbols[0].has_own_resolver);
  EXPECT_TRUE(symbols[2].has_own_resolver);
}

TEST(JsonText, OnlyBracketsOutsideStringsCountAsDepth) {
  const auto nested = [](int depth, const std::string& inside) {
    return std::string(depth, '[') + inside + std::string(depth, ']');
  };
  const std::string text = nested(deepest_json - 1, R"({"a\"[[[": "\\", "b": "{{{"})");
  EXPECT_TRUE(parse_json(text).is_array());
  EXPECT_TRUE(parse_json(nested(1, text)).is_discarded());
  for_mutations_of(nested(3, R"({"a\"[[[": "\\", "b": ["{{{"]})"), [](const std::string& input) {
    EXPECT_EQ(parse_json(input).is_discarded(), !Json::accept(input));
  });
}

TEST(Schedules, WhatIsReadIsWrittenAndReadAgainAlike) {
  const std::string text = "40.3-0.12.3-2.0.1";
  EXPECT_EQ(schedule_text(parse_schedule(text).value_or(Schedule())), text);
  for (const char* bad : {"", "40", "40.4", "40.0-", "40.0-1.2", "40.0--1.2.3", "9999999999.0"}) {
    EXPECT_FALSE(parse_schedule(bad)) << bad;
  }
  for_mutations_of(text, [](const std::string& input) {
    if (const std::optional<Schedule> read = parse_schedule(input)) {
      EXPECT_EQ(input.find_first_not_of("0123456789.-"), std::string::npos);
      EXPECT_EQ(parse_schedule(schedule_text(*read)).value_or(Schedule()).deviations,
                read->deviations);
    }
  });
}

TEST(SanitizerReports, AProgramsOwnSeparatorLineIsNotAReport) {
  const std::string rule = std::string(65, '=') + "\n";
  const std::string own = rule + "== results ==\n" + rule;
  EXPECT_EQ(before_sanitizer_report(own), own);
  EXPECT_EQ(before_sanitizer_report(own + rule + "==7==ERROR: AddressSanitizer: SEGV\n"), own);
}

}  // namespace
}  // namespace forkjoin
