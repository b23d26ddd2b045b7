#include "assignment/workbook.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "assignment/time_zone.hpp"
#include "assignment/unicode.hpp"
#include "sandbox/process.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

// The workbook is the instructor's own, so the converter has limits and no confinement.
Outcome run_converter(const Strings& arguments) {
  const TemporaryFolder scratch;
  Command command{.arguments = Strings{find_program("xlsx2csv")} + arguments,
                  .environment = {"LC_ALL=C.UTF-8", "PYTHONUTF8=1"},
                  .folder = scratch.path()};
  for (const char* name : {"PATH", "HOME"}) {
    command.environment.push_back(name + ("=" + environment_variable(name)));
  }
  command.limits.output_bytes = 32 * megabyte;
  return run(command);
}

// A sheet keeps a time as a fraction of a day, so 17:00 comes out as 16:59:59.999999. A date
// without a time is kept as midnight, and stays a date.
std::string rounded_time(const std::string& cell) {
  static const Pattern value(R"(@([0-9]{4})-(\d\d)-(\d\d) (\d\d):(\d\d):(\d\d)\.([0-9]{6}))");
  const auto parts = value.groups(cell);
  if (!parts) {
    return cell;
  }
  const auto part = [&](int group) { return leading_number<int>((*parts)[group]).value_or(0); };
  const auto time = to_utc({part(1), part(2), part(3), part(4), part(5), part(6)}, "UTC");
  if (!time) {
    return cell;
  }
  const std::time_t moment = time->earliest + (part(7) >= 500'000 ? 1 : 0);
  return format_time(moment).substr(0, moment % seconds_per_day == 0 ? 10 : 19);
}

}  // namespace

bool reads_workbooks() {
  return !find_program("xlsx2csv").empty();
}

std::vector<Table> read_workbook(const fs::path& file) {
  const std::string name = display_path(file);
  if (!reads_workbooks()) {
    throw UsageError(fmt::format("{} is a workbook; install xlsx2csv, or save it as CSV", name));
  }
  // The character 1, which no cell can hold, starts the line with each sheet's name.
  Strings arguments = {"--all", "--sheetdelimiter=x01", "--exclude_hidden_sheets",
                       "--dateformat=@%Y-%m-%d %H:%M:%S.%f", "--timeformat=%H:%M:%S"};
  // From version 0.8, it leaves out the rows that a filter hides.
  if (contains(run_converter({"--help"}).output, "--include-hidden-rows")) {
    arguments.emplace_back("--include-hidden-rows");
  }
  const Outcome outcome = run_converter(arguments + Strings{fs::absolute(file)});
  if (!outcome.succeeded()) {
    throw UsageError(fmt::format(
        "{} is damaged, over 32 MB as text, or not an .xlsx workbook; save it as .xlsx or CSV",
        name));
  }
  std::vector<Table> sheets;
  for (const std::string& sheet : split(decode_text(outcome.output), '\1')) {
    for (Strings& row : sheets.emplace_back(parse_csv(after(sheet, "\n"), ',', name))) {
      std::ranges::transform(row, row.begin(), rounded_time);
    }
  }
  return sheets;
}

}  // namespace forkjoin
