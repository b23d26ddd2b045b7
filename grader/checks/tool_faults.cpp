// A tool fails in one of two ways. It may say so, as with a failed internal assertion. Or it
// crashes, and a sanitizer prints the stack. That stack is read from the innermost frame outwards,
// past the system's libraries, up to the first frame of the answer or the tests. The crash is a
// tool's if a frame on the way is. Only the first sign of trouble counts: once the answer has
// corrupted memory, a tool may well fail too.
#include "checks/tool_faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <span>

#include "checks/own_code.hpp"
#include "checks/sanitizer_report.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t longest_quotation = 200;

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

Finding tool_fault_quoting(const std::string& what, std::string_view line) {
  return tool_fault(
      fmt::format("{} ({})", what, printable(trim(line).substr(0, longest_quotation))));
}

bool announces_compiler_crash(std::string_view line) {
  // What follows the first "error" can be the answer's own text, as in an #error.
  const std::string_view origin = before(line, "error");
  const std::string_view message = after(line, "error");
  if (origin.ends_with(": internal compiler ") || origin.ends_with(": internal ")) {
    return !contains_any(origin, {"warning: ", "note: "});
  }
  const bool is_driver =
      origin == "nvcc " || (origin.ends_with(": fatal ") && std::ranges::count(origin, ':') == 1);
  return is_driver && contains_any(message, {"signal terminated program", "terminated with signal",
                                             "died due to signal", "died with status"});
}

// The tool that gives up with this line, if one does.
std::optional<std::string> tool_that_gives_up(std::string_view line) {
  if (contains_any(line, {"Sanitizer: CHECK failed", "Sanitizer CHECK failed",
                          "FATAL: ThreadSanitizer", "FATAL: AddressSanitizer"})) {
    return "the sanitizer";
  }
  if (line.starts_with("OMP: Error #") || line.starts_with("Assertion failure at kmp")) {
    return "the race detector's OpenMP runtime";
  }
  return std::nullopt;
}

// The lines of the first stack in `lines`.
std::span<const std::string> first_stack(std::span<const std::string> lines) {
  const auto is_frame = [](std::string_view line) { return trim(line).starts_with('#'); };
  const auto first = std::ranges::find_if(lines, is_frame);
  return {first, std::find_if_not(first, lines.end(), is_frame)};
}

// With debugging information, a frame names a source file instead of its library.
bool is_in_system_library(std::string_view frame) {
  return contains_any(frame, {"libsanitizer/", "libasan.so", "libtsan.so", "libubsan.so", "libc.so",
                              "libstdc++.so", "libstdc++-v3/", "libgcc", "sysdeps/", ".c:", ".S:"});
}

// The harness and the simulator are linked into the program, and have no line numbers.
bool is_prebuilt(std::string_view frame) {
  return contains(frame, "/program+0x") && !contains_any(frame, {".cpp:", ".hpp:", ".h:", ".cu:"});
}

// The simulator checks every address that a kernel uses. Its CUDA API and its versions of C
// functions trust the host's pointers, so an invalid access in those is the answer's.
bool runs_a_kernel(std::string_view frame) {
  return contains_any(frame, {"gpusim::launch(", "gpusim::run_grid(", "::observe_device("});
}

std::optional<std::string> tool_that_crashed(std::string_view headline,
                                             std::span<const std::string> stack,
                                             const Answer& answer) {
  bool in_simulator = false;
  bool in_kernel = false;
  bool reaches_graded_code = false;
  for (const std::string& frame : stack) {
    const bool is_answer = place_in(frame, answer).has_value();
    if (!is_answer && contains_any(frame, {"libomp.so", "libarcher.so", " __wrap_GOMP_"})) {
      return "the race detector's OpenMP runtime";
    }
    if (is_answer || (!is_in_system_library(frame) && !is_prebuilt(frame))) {
      reaches_graded_code = true;
      break;
    }
    in_simulator |= contains(frame, " in gpusim::");
    in_kernel |= runs_a_kernel(frame);
  }
  if (in_simulator && (in_kernel || !reaches_graded_code || contains(headline, "ABRT"))) {
    return "the GPU simulator";
  }
  // AddressSanitizer's run of the same tests is the one that finds a wrecked stack.
  if (!reaches_graded_code && contains(headline, "ThreadSanitizer")) {
    return "the race detector";
  }
  return std::nullopt;
}

}  // namespace

Finding tool_fault(const std::string& what) {
  return {.verdict = Verdict::inconclusive,
          .message = what + ". That is a fault of the tool, not a finding about your code",
          .advice = "Try again. If it happens again, tell your instructor.",
          .cause = Cause::tool_failure};
}

std::optional<Finding> find_compiler_crash(const Outcome& outcome) {
  for (const std::string& line : lines_of(outcome.errors.substr(0, megabyte))) {
    if (announces_compiler_crash(line)) {
      return tool_fault_quoting("the compiler crashed", line);
    }
    if (contains_any(line, {"error: ", "error #", "undefined reference"})) {
      return std::nullopt;
    }
  }
  if (outcome.ending == Ending::signalled && outcome.code != SIGXFSZ && outcome.code != SIGXCPU) {
    return tool_fault_quoting("the compiler crashed", strsignal(outcome.code));
  }
  return std::nullopt;
}

std::optional<Finding> find_runtime_failure(std::string_view errors, const Answer& answer) {
  const Strings lines = lines_of(errors);
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (const auto tool = tool_that_gives_up(*line)) {
      return tool_fault_quoting(*tool + " failed", *line);
    }
    if (!is_report_headline(*line)) {
      continue;
    }
    if (!contains_any(*line, {"Sanitizer: SEGV", "Sanitizer: BUS", "Sanitizer: ILL",
                              "Sanitizer: FPE", "Sanitizer: ABRT"})) {
      return std::nullopt;
    }
    const auto tool = tool_that_crashed(*line, first_stack({line, lines.end()}), answer);
    return tool ? std::optional(tool_fault(*tool + " crashed")) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace forkjoin
