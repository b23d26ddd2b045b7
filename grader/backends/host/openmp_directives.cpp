// g++ compiles two kinds of loop without a call of the runtime, so the harness cannot tell where an
// iteration begins. For the race build they become loops that ask for their iterations:
//
// - `omp simd` becomes a parallel loop, which the harness runs on the calling thread and searches
//   for dependences (harness/libomp/simd.cpp). g++ moves the body into a function of its own, so
//   a variable that would stay in a register, such as a running sum, is instrumented too. So does
//   `omp for simd` with a static schedule, of which each thread runs its usual block.
// - `omp parallel for` with no `schedule` may have any schedule, and gets one that gives
//   neighbouring iterations to different threads (harness/libomp/iterations.cpp). An answer that
//   can tell its threads apart may rely on g++'s contiguous blocks, and keeps them.
//
// A directive with a clause that is not listed here stays as it is.
#include "backends/host/openmp_directives.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "support/openmp_markers.hpp"
#include "support/tokens.hpp"

namespace forkjoin {
namespace {

// A word of a directive, with the parentheses that follow it.
struct Clause {
  std::string name;
  Strings arguments;
  std::size_t begin = 0;  // In the file.
  std::size_t end = 0;
};

using Directive = std::vector<Clause>;  // What follows `omp`.

bool is_one_of(const std::string& word, std::string_view words) {
  return std::ranges::count(words_of(words), word) > 0;
}

// `offset` is that of `text` in its file. Empty if the pragma is not OpenMP's.
Directive parse_directive(std::string_view text, std::size_t offset) {
  Directive clauses;
  int depth = 0;
  for (const Token& token : tokenize(text)) {
    if (token.text == "\\" || (depth == 0 && token.text == ",")) {
      continue;
    }
    if (clauses.empty() || (depth == 0 && token.text != "(")) {
      clauses.push_back({.name = token.text, .begin = offset + token.offset});
    } else {
      clauses.back().arguments.push_back(token.text);
      depth += static_cast<int>(token.text == "(") - static_cast<int>(token.text == ")");
    }
    clauses.back().end = offset + token.offset + token.text.size();
  }
  if (clauses.empty() || clauses.front().name != "omp" || depth != 0) {
    return {};
  }
  return {clauses.begin() + 1, clauses.end()};
}

std::size_t end_of_logical_line(std::string_view text, std::size_t from) {
  std::size_t end = text.find('\n', from);
  while (end != std::string_view::npos &&
         (text.substr(0, end).ends_with('\\') || text.substr(0, end).ends_with("\\\r"))) {
    end = text.find('\n', end + 1);
  }
  return std::min(end, text.size());
}

std::vector<Directive> directives_in(std::string_view text, std::span<const Token> tokens) {
  std::vector<Directive> directives;
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    const Token& third = tokens[i + 2];
    std::size_t begin = third.offset;
    std::size_t end = begin;
    if (tokens[i].text == "#" && tokens[i + 1].text == "pragma") {
      end = std::max(begin, end_of_logical_line(text, tokens[i].offset));
    } else if (tokens[i].text == "_Pragma" && third.text.starts_with("\"omp")) {
      end = begin++ + third.text.size() - 1;
    }
    if (begin == end) {
      continue;
    }
    if (Directive found = parse_directive(text.substr(begin, end - begin), begin); !found.empty()) {
      directives.push_back(std::move(found));
    }
  }
  return directives;
}

bool has_only(std::span<const Clause> clauses, std::string_view names) {
  return std::ranges::all_of(clauses, [&](const Clause& clause) {
    if (clause.name == "schedule" && clause.arguments != Strings{"(", "static", ")"}) {
      return false;
    }
    // With these g++ calls other functions of the runtime.
    const bool has_modifier =
        clause.arguments.size() > 1 && is_one_of(clause.arguments[1], "inscan task conditional");
    return is_one_of(clause.name, names) && !has_modifier;
  });
}

bool starts_with_words(const Directive& directive, const Strings& words) {
  return std::ranges::equal(directive | std::views::take(words.size()), words, {}, &Clause::name);
}

// Keeps the line breaks.
void blank_out(std::string& text, const Clause& clause) {
  const auto is_code = [](char letter) {
    return !contains("\\\r\n", std::string_view(&letter, 1));
  };
  std::replace_if(text.begin() + clause.begin, text.begin() + clause.end, is_code, ' ');
}

void rewrite_simd(std::string& text, const Directive& directive) {
  const bool is_shared = starts_with_words(directive, {"for", "simd"});
  const std::size_t words = is_shared ? 2 : 1;
  const auto clauses = std::span(directive).subspan(words);
  std::string allowed =
      "safelen simdlen linear aligned nontemporal private lastprivate reduction collapse order";
  allowed += is_shared ? " schedule nowait" : "";
  if (directive[words - 1].name != "simd" || !has_only(clauses, allowed)) {
    return;
  }
  int marker = is_shared ? for_simd_marker : simd_loop_marker;
  std::string lanes = std::to_string(most_simd_lanes);
  for (const Clause& clause : std::views::reverse(clauses)) {
    if (clause.name == "safelen" && !clause.arguments.empty()) {
      const std::size_t open = text.find('(', clause.begin);
      lanes = text.substr(open, clause.end - open);
      std::erase_if(lanes, [](char letter) { return letter == '\\' || letter < ' '; });
    }
    if (clause.name == "nowait") {
      marker = for_simd_nowait_marker;
    }
    if (is_one_of(clause.name, "safelen simdlen order schedule nowait")) {
      blank_out(text, clause);
      if (const std::size_t last = text.find_last_not_of(" \t\\\r\n", clause.begin);
          text[last] == ',') {
        text[last] = ' ';
      }
    }
  }
  // It is still a `simd` loop, whose counter keeps its last value, but with one lane.
  text.insert(directive[words - 1].end, fmt::format(" safelen(1) num_threads({}) "
                                                    "schedule(monotonic: dynamic, {})",
                                                    marker, lanes));
  text.insert(directive[0].begin, is_shared ? "parallel " : "parallel for ");
}

// Not with `firstprivate`, which can carry a value from one iteration to the next.
void rewrite_parallel_for(std::string& text, const Directive& directive) {
  if (!starts_with_words(directive, {"parallel", "for"})) {
    return;
  }
  const std::size_t words = starts_with_words(directive, {"parallel", "for", "simd"}) ? 3 : 2;
  if (has_only(std::span(directive).subspan(words),
               "private lastprivate shared default reduction collapse num_threads if proc_bind "
               "linear aligned safelen simdlen")) {
    text.insert(directive[words - 1].end,
                fmt::format(" schedule(monotonic: dynamic, {})", open_schedule_marker));
  }
}

bool tells_threads_apart(const Token& token) {
  static const Strings names = words_of(
      "omp_get_thread_num omp_get_ancestor_thread_num threadprivate thread_local _Thread_local "
      "__thread get_id pthread_self thrd_current");
  return std::ranges::count(names, token.text) > 0;
}

// `ordered simd` allows a dependence, in whichever loop reaches it.
bool orders_lanes(const Directive& directive) {
  return directive[0].name == "ordered" && std::ranges::count(directive, "simd", &Clause::name) > 0;
}

}  // namespace

std::vector<SourceFile> rewrite_openmp_directives(const std::vector<SourceFile>& files) {
  std::vector<std::vector<Directive>> directives;
  bool keeps_schedules = false;
  bool keeps_simd = false;
  for (const SourceFile& file : files) {
    const std::vector<Token> tokens = tokenize(file.text, 1, Literals::keep);
    directives.push_back(directives_in(file.text, tokens));
    keeps_schedules |= std::ranges::any_of(tokens, tells_threads_apart);
    keeps_simd |= std::ranges::any_of(directives.back(), orders_lanes);
  }
  std::vector<SourceFile> changed;
  for (std::size_t i = 0; i < files.size(); ++i) {
    SourceFile file = files[i];
    // From the last, so that the offsets of the others stay valid.
    for (const Directive& directive : std::views::reverse(directives[i])) {
      if (!keeps_simd) {
        rewrite_simd(file.text, directive);
      }
      if (!keeps_schedules) {
        rewrite_parallel_for(file.text, directive);
      }
    }
    if (file.text != files[i].text) {
      changed.push_back(std::move(file));
    }
  }
  return changed;
}

}  // namespace forkjoin
