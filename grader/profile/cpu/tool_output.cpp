#include "profile/cpu/tool_output.hpp"

#include <algorithm>
#include <cstdlib>

namespace forkjoin::cpu {
namespace {

// 0 for anything else.
double count_in(std::string_view text) {
  const double count = leading_number<double>(trim(text)).value_or(0);
  return count > 0 && count < 1e18 ? count : 0;
}

void add_rate(std::vector<Figure>& figures, Figure figure, double misses, double attempts) {
  if (attempts > 0) {
    figure.value = std::min(100.0, 100 * misses / attempts);
    figure.unit = "%";
    figures.push_back(std::move(figure));
  }
}

Figure l1_misses(Origin origin) {
  return {"l1_miss_rate", "L1 cache misses", 0, "", origin, true};
}

Figure branch_misses(Origin origin) {
  return {"branch_miss_rate", "branch misses", 0, "", origin, true};
}

}  // namespace

CallgrindCounts read_callgrind(std::string_view text, std::string_view program) {
  CallgrindCounts counts;
  Strings events;
  bool is_in_program = false;
  bool is_of_a_call = false;  // The line after `calls=` has the cost of all that was called.
  for (const std::string& line : lines_of(text)) {
    if (line.starts_with("events:")) {
      events = words_of(after(line, ":"));
    } else if (line.starts_with("ob=")) {
      is_in_program = line.ends_with(program);
    } else if (line.starts_with("totals:")) {
      const Strings values = words_of(after(line, ":"));
      for (std::size_t i = 0; i < std::min(events.size(), values.size()); ++i) {
        counts.totals[events[i]] = count_in(values[i]);
      }
    } else if (line.starts_with("0x") && is_in_program && !is_of_a_call) {
      counts.executions[std::strtoull(line.c_str(), nullptr, 16)] += count_in(after(line, " "));
    }
    is_of_a_call = line.starts_with("calls=");
  }
  return counts;
}

EventCounts read_perf_stat(std::string_view text) {
  EventCounts counts;
  for (const std::string& line : lines_of(text)) {
    const Strings fields = split(line, ',');
    if (fields.size() < 3 || !leading_number<double>(fields[0])) {
      continue;
    }
    // A processor with two kinds of core has a line for each, such as cpu_atom/branches/u.
    const std::string_view name = contains(fields[2], "/") ? after(fields[2], "/") : fields[2];
    counts[std::string(name.substr(0, name.find_first_of(":/")))] += count_in(fields[0]);
  }
  return counts;
}

std::optional<LoopPrediction> read_llvm_mca(std::string_view text) {
  const double iterations = count_in(after(text, "Iterations:").substr(0, 40));
  const double cycles = count_in(after(text, "Total Cycles:").substr(0, 40));
  if (iterations < 1 || cycles == 0) {
    return std::nullopt;
  }
  return LoopPrediction{cycles / iterations,
                        count_in(after(text, "Block RThroughput:").substr(0, 40))};
}

std::vector<Figure> simulated_miss_figures(EventCounts counts) {
  constexpr Origin origin = Origin::simulated;
  const double accesses = counts["Dr"] + counts["Dw"];
  std::vector<Figure> figures;
  add_rate(figures, l1_misses(origin), counts["D1mr"] + counts["D1mw"], accesses);
  add_rate(figures, {"l2_miss_rate", "L2 cache misses, of all accesses", 0, "", origin},
           counts["DLmr"] + counts["DLmw"], accesses);
  add_rate(figures, branch_misses(origin), counts["Bcm"] + counts["Bim"],
           counts["Bc"] + counts["Bi"]);
  return figures;
}

std::vector<Figure> measured_miss_figures(EventCounts counts) {
  constexpr Origin origin = Origin::measured;
  std::vector<Figure> figures;
  if (counts.contains("L1-dcache-load-misses")) {
    add_rate(figures, l1_misses(origin), counts["L1-dcache-load-misses"],
             counts["L1-dcache-loads"]);
  }
  if (counts.contains("branch-misses")) {
    add_rate(figures, branch_misses(origin), counts["branch-misses"], counts["branches"]);
  }
  if (counts["cycles"] > 0 && counts["instructions"] > 0) {
    figures.push_back({"ipc", "instructions per cycle", counts["instructions"] / counts["cycles"]});
  }
  return figures;
}

}  // namespace forkjoin::cpu
