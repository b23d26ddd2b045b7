// The hot loop is found by how often instructions run, and not by the shape of the code: it is
// those that run at least a fifth as often as the instruction with the most samples, in the bursts
// that have that one. So it has both sides of a branch, and not the set-up of an outer loop.
#include "profile/cpu/hot_loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "profile/source_lines.hpp"

namespace forkjoin::cpu {
namespace {

std::map<CodePlace, double> seconds_by_place(const std::vector<ThreadSample>& samples) {
  std::map<CodePlace, double> seconds;
  for (const ThreadSample& sample : samples) {
    if (!sample.is_idle() && sample.activity != Activity::driver) {
      seconds[sample.place] += sample.seconds;
    }
  }
  return seconds;
}

bool is_of_the_answer(const SourcePosition& position) {
  return position.innermost.line > 0 && !position.is_given;
}

// A long loop spreads its samples thinly, so each instruction is weighed with its neighbours.
CodePlace hottest_place(const Evidence& evidence, const ProgramCode& code) {
  constexpr CodePlace nearby = 64;
  std::map<CodePlace, double> traced;
  for (const TraceBurst& burst : evidence.trace) {
    for (const TraceStep& step : burst.steps) {
      traced[step.place] += step.instruction == nullptr ? 0 : 1;
    }
  }
  const std::map<CodePlace, double> seconds = seconds_by_place(evidence.samples);
  std::map<CodePlace, double> heat;
  for (const auto& [place, count] : traced) {
    if (count == 0 || !is_of_the_answer(code.position(place))) {
      continue;
    }
    double near = 1e-9;
    for (auto other = seconds.lower_bound(place - std::min(place, nearby));
         other != seconds.end() && other->first < place + nearby; ++other) {
      near += other->second;
    }
    heat[place] = near * count;
  }
  return largest_key(heat);
}

// objdump's spelling, where LLVM's differs.
std::string for_llvm(const Instruction& instruction) {
  if (instruction.mnemonic.starts_with('j') || instruction.operation == Operation::call) {
    return instruction.mnemonic + " .Lloop";
  }
  if (!contains(instruction.text, " BCST ") || !instruction.memory) {
    return instruction.text;
  }
  const int lanes = instruction.vector_bytes / instruction.memory->bytes;
  return replace_all(replace_all(instruction.text, " BCST ", " PTR "), "]",
                     fmt::format("]{{1to{}}}", lanes));
}

}  // namespace

HotLoop find_hot_loop(const Evidence& evidence, const ProgramCode& code) {
  const CodePlace hottest = hottest_place(evidence, code);
  std::map<CodePlace, double> counts;
  for (const TraceBurst& burst : evidence.trace) {
    if (hottest != 0 && std::ranges::count(burst.steps, hottest, &TraceStep::place) > 0) {
      for (const TraceStep& step : burst.steps) {
        ++counts[step.place];
      }
    }
  }
  HotLoop loop;
  const double iterations = counts.empty() ? 0 : counts.at(hottest);
  for (const auto& [place, count] : counts) {
    if (count >= iterations / 5 && code.instruction(place) != nullptr &&
        is_of_the_answer(code.position(place))) {
      loop.places.push_back(place);
      // A burst starts and ends within an iteration.
      const double times = count / iterations;
      loop.mix.add(code.instruction(place), std::abs(times - 1) < 0.3 ? 1 : times);
    }
  }
  if (loop.mix.vector_arithmetic > 0 && !loop.mix.is_scalar()) {
    loop.vector_bits = 8 * loop.mix.vector_bytes / loop.mix.vector_arithmetic;
  }
  return loop;
}

std::vector<LoopRow> list_loop(const HotLoop& loop, const Evidence& evidence,
                               const ProgramCode& code, const Answer& answer) {
  std::map<CodePlace, double> seconds = seconds_by_place(evidence.samples);
  double total = 1e-12;
  for (const auto& [place, time] : seconds) {
    total += time;
  }
  std::vector<LoopRow> rows;
  std::size_t heading = 0;
  for (const CodePlace place : loop.places) {
    const SourcePosition& position = code.position(place);
    const bool is_own = position.line.line > 0;
    const SourceLine& line = is_own ? position.line : position.innermost;
    if (rows.empty() || rows[heading].place != line) {
      heading = rows.size();
      rows.push_back({line, is_own ? code_of(line, answer) : "(a library's header)"});
    }
    const Instruction& instruction = *code.instruction(place);
    const bool is_call = instruction.operation == Operation::call && !instruction.callee.empty();
    rows.push_back({.text = fmt::format(
                        "{:x}  {}", place,
                        is_call ? "call " + instruction.callee.substr(0, 60) : instruction.text),
                    .share = seconds[place] / total});
    rows[heading].share += rows.back().share;
  }
  return rows;
}

std::vector<Figure> loop_figures(const HotLoop& loop) {
  if (loop.places.empty()) {
    return {};
  }
  const InstructionMix& mix = loop.mix;
  const auto each = [](const char* key, const char* label, double value, bool is_headline = false) {
    return Figure{key,
                  fmt::format("{} in the hot loop", label),
                  std::round(10 * value) / 10,
                  "",
                  Origin::measured,
                  is_headline};
  };
  return {{"vector_bits", "vector width (0: scalar)", std::round(loop.vector_bits), "bits",
           Origin::measured, true},
          each("loop_instructions", "instructions", mix.all),
          each("loop_fmas", "FMAs", mix.fmas, mix.fmas > 0),
          each("loop_loads", "loads", mix.loads),
          each("loop_stores", "stores", mix.stores),
          each("loop_spills", "spills and reloads", mix.spill_loads + mix.spill_stores,
               mix.spill_stores > 0),
          each("loop_divisions", "divisions and roots", mix.divisions, mix.divisions > 0),
          each("loop_compares", "compares", mix.compares),
          each("loop_branches", "branches", mix.branches)};
}

std::string loop_assembly(const HotLoop& loop, const ProgramCode& code) {
  std::string text = ".intel_syntax noprefix\n.Lloop:\n";
  for (const CodePlace place : loop.places) {
    if (const Instruction& instruction = *code.instruction(place);
        !contains(instruction.text, "nop")) {
      text += for_llvm(instruction) + "\n";
    }
  }
  return text;
}

ProfileTable false_sharing_table(const Trace& trace, const ProgramCode& code,
                                 const Answer& answer) {
  struct Accesses {
    double all = 0;
    double shared = 0;
    bool writes = false;
  };
  std::map<SourceLine, Accesses> lines;
  for (const TraceBurst& burst : trace) {
    for (const TraceStep& step : burst.steps) {
      if (step.address != 0) {
        Accesses& accesses = lines[code.position(step.place).line];
        ++accesses.all;
        accesses.shared += step.is_falsely_shared ? 1 : 0;
        accesses.writes |= step.is_falsely_shared && step.instruction->stores;
      }
    }
  }
  ProfileTable table{.key = "false_sharing",
                     .title = "Lines that share a cache line with another thread",
                     .columns = {{"line", "where"},
                                 {"access", "access"},
                                 {"percent", "of its accesses (%)"},
                                 {"code", "code"}}};
  for (const auto& [line, accesses] : lines) {
    if (line.line > 0 && accesses.shared >= 10) {
      table.rows.push_back({line_in_words(line, answer), accesses.writes ? "writes" : "reads",
                            100 * accesses.shared / accesses.all, code_of(line, answer)});
    }
  }
  return table;
}

}  // namespace forkjoin::cpu
