#include "checks/build.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/program_run.hpp"
#include "checks/tool_faults.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t most_findings = 5;

// The text after "error: ", "warning #177-D: " and the like.
std::optional<std::string_view> message_in(std::string_view line, const std::string& severity) {
  for (const std::string& marker :
       {": " + severity + ": ", ": " + severity + " #", ": fatal " + severity + ": ",
        ": catastrophic " + severity + ": "}) {
    if (contains(line, marker)) {
      return marker.ends_with('#') ? after(after(line, marker), ": ") : after(line, marker);
    }
  }
  return std::nullopt;
}

std::vector<Finding> read_diagnostics(std::string_view errors, const std::string& severity,
                                      const std::string& file_name) {
  std::vector<Finding> findings;
  std::optional<int> last_line;  // An error inside a template follows the line that asked for it.
  for (const std::string& line : lines_of(errors.substr(0, megabyte))) {
    const auto own_line = line_in(line, file_name);
    last_line = own_line ? own_line : last_line;
    const auto message = message_in(line, severity);
    if (message && findings.size() < most_findings && !line.starts_with("collect2") &&
        (own_line || severity == "error")) {
      const std::string text = replace_all(std::string(message->substr(0, 2000)),
                                           "std::experimental::parallelism_v2::", "");
      findings.push_back({.message = excerpt(text.substr(0, 300), 300)});
      if (last_line) {
        findings.back().places = {{.line = *last_line}};
      }
    } else if (own_line && !findings.empty() && findings.back().places.empty()) {
      findings.back().places = {{.line = *own_line}};  // nvcc names that line afterwards.
    }
  }
  return findings;
}

std::optional<Finding> read_link_error(std::string_view errors, const Exercise& exercise) {
  const std::string_view rest = after(errors, "undefined reference to `");
  if (rest.empty()) {
    return std::nullopt;
  }
  const std::string name = excerpt(before(rest, "'\n").substr(0, 300), 300);
  Finding finding{.message = fmt::format("`{}` is used but never defined",
                                         replace_all(name, ", 18446744073709551615ul", ""))};
  const std::string_view start = before(errors, "undefined reference to `");
  const auto line = line_in(start.substr(start.rfind('\n') + 1), exercise.file_name);
  const std::string header = try_read_file(exercise.header()).value_or("");
  if (header.empty() || (line && !contains(header, fmt::format(" {}(", before(name, "("))))) {
    if (line) {
      finding.places = {{.line = *line}};
    }
    finding.advice = "Define it in your file: nothing else is linked with it.";
  } else {
    finding.advice =
        fmt::format("Its name and parameter types must be exactly as in {}, outside any namespace.",
                    exercise.header().filename().string());
  }
  return finding;
}

// A character pasted from a web page or a chat can look just like the right one.
void point_out_lookalike(Finding& finding, std::string_view source) {
  const Strings lines = lines_of(source);
  if (finding.places.empty() ||
      static_cast<std::size_t>(finding.places[0].line - 1) >= lines.size()) {
    return;
  }
  const std::string_view code = before(lines[finding.places[0].line - 1], "//");
  const auto is_ascii = [](unsigned char letter) { return letter < 0x80; };
  const auto* first = std::ranges::find_if_not(code, is_ascii);
  if (first != code.end() && !contains(code, "\"")) {
    finding.advice =
        fmt::format("'{}' on this line is not a plain ASCII character. Type it again.",
                    std::string_view(first, std::find_if(first, code.end(), is_ascii)));
  }
}

// For common errors whose message does not say what to do.
void add_known_advice(Finding& finding) {
  for (const auto& [sign, advice] :
       {std::pair("class iteration variable",
                  "This pragma needs a loop with an index, not a range-based `for`."),
        {"is private in outer context",
         "`omp for` needs a team of threads. Did you mean `omp parallel for`?"},
        {"::wait(std::scoped_lock", "A condition variable waits with a std::unique_lock."},
        {"::wait(std::lock_guard", "A condition variable waits with a std::unique_lock."},
        {"does not have pointer or array type",
         "OpenMP's clauses cannot index a vector or a span. Put its data() in a pointer, and name "
         "that."},
        {"simd<",
         "These types are strict. A number must fit the lanes' type without loss, so cast a "
         "std::size_t or a double first."},
        {"'where(simd_mask<",
         "A mask selects only in vectors of the type that was compared to make it."},
        {"is not a member of 'std'", "Check the spelling, and that its header is included."},
        {"calling a __host__ function", "Put __device__ before the function that is called."},
        {"calling a __device__ function", "Only kernels and __device__ functions can call it."},
        {"is not captured", "Name the variable in the lambda's square brackets."}}) {
    if (contains(finding.message, sign)) {
      finding.advice = advice;
    }
  }
}

std::vector<Finding> read_errors(const Outcome& outcome, const Exercise& exercise) {
  std::vector<Finding> findings = read_diagnostics(outcome.errors, "error", exercise.file_name);
  if (auto link_error = read_link_error(outcome.errors, exercise); link_error && findings.empty()) {
    findings.push_back(std::move(*link_error));
  }
  if (outcome.ending != Ending::exited) {
    findings.push_back({.message = "the compiler went past its limit on time, memory or output",
                        .advice = "Look for a template, a macro or an #include without end."});
  }
  if (findings.empty()) {
    findings.push_back({.message = excerpt(trim(outcome.errors), 600)});
  }
  return findings;
}

}  // namespace

CheckResult check_build(const Outcome& outcome, const Exercise& exercise, std::string_view source) {
  CheckResult result;
  if (outcome.succeeded()) {
    auto warnings = read_diagnostics(outcome.errors, "warning", exercise.file_name);
    const std::string summary = warnings.empty() ? "" : count_of(warnings.size(), "warning");
    result = concluded(Check::build, std::move(warnings), summary);
  } else if (const auto crash = find_compiler_crash(outcome)) {
    result = concluded(Check::build, {*crash});
  } else {
    std::vector<Finding> errors = read_errors(outcome, exercise);
    for (Finding& error : errors) {
      error.verdict = Verdict::compile_error;
      add_known_advice(error);
      point_out_lookalike(error, source);
    }
    if (errors.size() > 1 && errors[0].advice.empty()) {
      errors[0].advice = "Fix this one first: the errors after it often follow from it.";
    }
    result = concluded(Check::build, std::move(errors), "does not compile");
  }
  result.log = excerpt(outcome.errors, 32000);
  return result;
}

}  // namespace forkjoin
