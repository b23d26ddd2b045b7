#include "report/stand_alone.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "report/layout.hpp"
#include "report/terminal.hpp"
#include "support/encoding.hpp"

namespace forkjoin {

std::string format_stand_alone_findings(const StandAloneResult& result, const Style& style,
                                        bool verbose) {
  std::string text;
  for (const Finding& finding : result.findings) {
    const std::string mark = exit_code(finding.verdict) == 1 ? style.bad("✗") : style.doubtful("-");
    text += fmt::format("\n{} {}\n{}", mark, wrap(finding.message, 2),
                        format_finding(finding, result.file, true, style));
  }
  for (const Finding& warning : result.warnings) {
    text += fmt::format("\n{} {}\n{}", style.doubtful("!"), wrap("warning: " + warning.message, 2),
                        format_finding(warning, result.file, true, style));
  }
  if (verbose && !result.tool_output.empty()) {
    text += "\n" + style.faint("Raw output:") + "\n" + printable(result.tool_output);
  }
  return text;
}

Json stand_alone_json(const StandAloneResult& result) {
  Json findings = Json::array();
  for (const Finding& finding : result.findings) {
    findings.push_back(finding_json(finding, result.file.filename()));
  }
  return {{"schema", json_schema},
          {"file", display_path(result.file)},
          {"verdict", name_of(result.verdict)},
          {"findings", findings}};
}

}  // namespace forkjoin
