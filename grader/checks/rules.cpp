#include "checks/rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/program_run.hpp"
#include "support/tokens.hpp"

namespace forkjoin {
namespace {

constexpr const char* keep_sanitizers =
    "The sanitizers are part of the grading. Remove this, and fix what they report.";

class Violations {
 public:
  // One finding for each name, however often it is used.
  void add(const std::string& name, const char* complaint, const std::string& advice, int line) {
    Finding finding{.verdict = Verdict::rule_broken,
                    .message = fmt::format("`{}` {}", excerpt(name, 200), complaint),
                    .advice = advice};
    if (line > 0) {
      finding.places = {{.line = line}};
    }
    if (findings_.size() < 10 &&
        std::ranges::count(findings_, finding.message, &Finding::message) == 0) {
      findings_.push_back(std::move(finding));
    }
  }
  const std::vector<Finding>& findings() const { return findings_; }

 private:
  std::vector<Finding> findings_;
};

constexpr const char* interferes = "interferes with the checks";
constexpr const char* is_forbidden = "is not allowed in this exercise";

void check_tokens(const std::vector<Token>& tokens, const Manifest& manifest, Violations& found) {
  for (const Token& token : tokens) {
    if (touches_a_sanitizer(token.text)) {
      found.add(token.text, interferes, keep_sanitizers, token.line);
    }
  }
  for (const auto& [name, reason] : manifest.forbidden) {
    const auto match = std::ranges::search(tokens, tokenize(name), {}, &Token::text, &Token::text);
    if (!match.empty()) {
      found.add(name, is_forbidden, reason, match.front().line);
    }
  }
}

void check_symbols(const std::vector<Symbol>& symbols, const Manifest& manifest,
                   Violations& found) {
  for (const Symbol& symbol : symbols) {
    if (!symbol.is_undefined()) {
      continue;
    }
    const std::string readable = demangle(symbol.name);
    if (touches_a_sanitizer(symbol.name) || is_harness_symbol(symbol.name)) {
      found.add(readable, interferes, "Use only the standard library and the task's header.", 0);
    }
    for (const auto& [name, reason] : manifest.forbidden) {
      if (readable == name || readable.starts_with(name + "(") ||
          readable.starts_with(name + "::")) {
        found.add(name, is_forbidden, reason, 0);
      }
    }
  }
}

}  // namespace

bool touches_a_sanitizer(std::string_view name) {
  static const Strings prefixes = words_of(
      "__asan_ __tsan_ __lsan_ __ubsan_ __sanitizer_ __SANITIZE_ _GLIBCXX_TSAN AnnotateHappens "
      "AnnotateIgnore AnnotateBenign __no_sanitize __no_address_safety __disable_sanitizer");
  static const Strings attributes = words_of(
      "no_sanitize no_sanitize_address no_sanitize_thread no_sanitize_undefined "
      "no_sanitize_coverage no_address_safety_analysis disable_sanitizer_instrumentation");
  return std::ranges::count(attributes, name) > 0 || contains(name, "gpusim") ||
         std::ranges::any_of(prefixes,
                             [&](const auto& prefix) { return name.starts_with(prefix); });
}

bool is_off_limits(const std::string& symbol) {
  // The simulator's headers use its symbols, and the rules on tokens keep the student from them.
  return is_harness_symbol(symbol) && !contains(symbol, "gpusim");
}

CheckResult check_rules(const Exercise& exercise, std::string_view source,
                        const Product& preprocessed, const std::vector<Symbol>& symbols,
                        const std::vector<Symbol>& of_every_build) {
  Violations found;
  // Preprocessing removes a test such as #ifdef __SANITIZE_THREAD__.
  for (const Token& token : tokenize(replace_all(std::string(source), "\\\n", ""))) {
    if (token.text.starts_with("__SANITIZE_") || token.text.starts_with("GPUSIM_") ||
        token.text == "_GLIBCXX_TSAN") {
      found.add(token.text, interferes, "All checks must see the same code.", token.line);
    }
  }
  for (const std::string& line : lines_of(preprocessed.outcome.errors)) {
    if (contains(line, "style of line directive") && !line.starts_with('<')) {
      found.add("# LINE \"FILE\"", "hides code from the checks", "Remove the line marker.",
                line_in(line, exercise.file_name).value_or(0));
    }
  }
  // It fails only for a header that the simulator lacks, which may be a forbidden one.
  const Preprocessed code =
      preprocessed.made() ? read_preprocessed(read_file(preprocessed.file), exercise.file_name)
                          : Preprocessed{.own_tokens = tokenize(source)};
  check_tokens(code.own_tokens, exercise.manifest, found);
  check_symbols(symbols, exercise.manifest, found);
  std::vector<Symbol> of_tools = of_every_build;
  std::erase_if(of_tools, [](const Symbol& symbol) { return !is_off_limits(symbol.name); });
  check_symbols(of_tools, exercise.manifest, found);
  // The loader would call it before the harness has taken the result channel.
  if (std::ranges::any_of(of_every_build, &Symbol::has_own_resolver)) {
    found.add("ifunc", interferes, "Call the function that you want directly.", 0);
  }
  // Where there is no Landlock to refuse it.
  for (const std::string& file : code.included) {
    std::error_code unreadable;
    if (file.starts_with('/') || contains(file, "..")) {
      const fs::path real =
          fs::weakly_canonical(preprocessed.file.parent_path() / file, unreadable);
      if (is_inside(real, exercise.root / "solutions")) {
        found.add("#include", "of a solution is not allowed", "Write your own.", 0);
      }
    }
  }
  return concluded(Check::rules, found.findings());
}

}  // namespace forkjoin
