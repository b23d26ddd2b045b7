#include "report/explored_program.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "report/interleaving.hpp"
#include "report/stand_alone.hpp"
#include "report/terminal.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t most_outputs_shown = 8;
constexpr std::size_t most_lines_of_an_output = 6;

std::string format_outcomes(const Exploration& exploration, const Style& style, bool verbose) {
  const std::vector<ProgramOutcome>& outcomes = exploration.outcomes;
  if (outcomes.size() < 2) {
    return "";
  }
  std::string text =
      fmt::format("\nThe output depends on the schedule. There are {}{} different ones:\n",
                  exploration.has_more_outcomes ? "more than " : "", outcomes.size());
  const std::size_t shown =
      verbose ? outcomes.size() : std::min(outcomes.size(), most_outputs_shown);
  for (std::size_t i = 0; i < shown; ++i) {
    text += "\n  " + style.faint("--replay " + printable(outcomes[i].schedule)) + "\n";
    Strings lines = lines_of(printable(outcomes[i].output));
    if (!verbose && lines.size() > most_lines_of_an_output) {
      lines.resize(most_lines_of_an_output);
      lines.emplace_back("...");
    }
    text += lines.empty() ? "  (nothing)\n" : "  | " + join(lines, "\n  | ") + "\n";
  }
  return shown == outcomes.size()
             ? text
             : text + fmt::format("\n{} more: see them with --verbose.\n", outcomes.size() - shown);
}

}  // namespace

std::string format_explored_program(const ExploredProgram& explored, const Style& style,
                                    bool verbose) {
  std::string text = format_outcomes(explored.exploration, style, verbose);
  if (!explored.interleaving.steps.empty()) {
    text += "\n" + format_interleaving(explored.interleaving, style);
  }
  text += format_stand_alone_findings(explored, style, verbose);
  std::string summary = "schedules: " + describe_exploration(explored.exploration);
  if (!explored.findings.empty() && !explored.findings[0].point.schedule.empty()) {
    summary += "; to run this one again, add --replay " + explored.findings[0].point.schedule;
  }
  return text +
         fmt::format("\n{}{}\n", format_verdict(explored.verdict, style),
                     explored.exploration.schedules == 0 ? "" : "   " + style.faint(summary));
}

std::string format_explored_program_json(const ExploredProgram& explored) {
  const Exploration& exploration = explored.exploration;
  Json json = stand_alone_json(explored);
  json["schedules"] = exploration.schedules;
  json["complete"] = exploration.is_complete;
  json["bound"] = exploration.bound < 0 ? Json() : Json(exploration.bound);
  json["outputs"] = Json::array();
  for (const ProgramOutcome& outcome : exploration.outcomes) {
    json["outputs"].push_back(
        {{"text", outcome.output}, {"schedules", outcome.schedules}, {"replay", outcome.schedule}});
  }
  json["more_outputs"] = exploration.has_more_outcomes;
  if (!explored.replayed.empty() && explored.findings.empty()) {
    json["schedule"] =
        schedule_json(explored.replayed, explored.interleaving, explored.file.filename());
  }
  return to_text(json);
}

}  // namespace forkjoin
