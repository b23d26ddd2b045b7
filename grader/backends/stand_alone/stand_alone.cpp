#include "backends/stand_alone/stand_alone.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "backends/stand_alone/program_files.hpp"
#include "checks/diagnostics.hpp"
#include "sandbox/isolation.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

constexpr const char* confinement_advice =
    "If it could not open a file: the program is confined to its own folder, the current folder "
    "and what its arguments name. For a program that you trust, add --allow-unconfined.";

// The course's solutions and the workspace stay hidden, unless the user is working in them.
Paths files_to_show(const Machine& machine, const fs::path& file, Paths folders,
                    const Strings& arguments) {
  Paths secrets = machine.secrets();
  std::erase_if(secrets, [&](const fs::path& secret) {
    return is_inside(fs::canonical(file), secret) || is_inside(fs::current_path(), secret);
  });
  folders.push_back(fs::current_path());
  Paths shown = shown_entries(folders);
  std::ranges::copy(included_headers(file), std::back_inserter(shown));
  Paths allowed = paths_in_arguments(arguments);
  for (const fs::path& path : shown) {
    const Paths parts = without_secrets({path}, secrets);
    const bool is_whole = parts == Paths{fs::weakly_canonical(path)};
    std::ranges::copy(is_whole ? Paths{path} : parts, std::back_inserter(allowed));
  }
  return allowed;
}

}  // namespace

StandAloneProgram::StandAloneProgram(const Machine& machine, Model model, const fs::path& file,
                                     const std::string& name, StandAloneOptions options)
    : machine_(machine),
      file_(file),
      options_(std::move(options)),
      model_(std::move(model)),
      exercise_{.manifest = {.time_limit = options_.seconds},
                .root = no_course_.path(),
                .file_name = name},
      answer_(single_file_answer(name, decode_text(read_file(file)))) {
  Paths folders = options_.header_folders;
  folders.insert(folders.begin(), fs::absolute(file).parent_path());
  BuildSettings& build = model_.build;
  for (const fs::path& folder : folders) {
    build.flags.push_back("-I" + folder.string());
  }
  model_.extra_seconds = 0;
  build.own_isolation = options_.confined ? machine.isolation() : Isolation();
  if (options_.confined) {
    build.own_isolation->drop_root = false;  // The user `nobody` could not read root's files.
    build.readable = files_to_show(machine, file, folders, options_.arguments);
  }
}

StandAloneResult StandAloneProgram::result_of_build(const Outcome& outcome) const {
  StandAloneResult result{.file = file_, .tool_output = outcome.errors};
  if (!outcome.succeeded()) {
    result.findings = explain_build(outcome, exercise_, answer_).findings;
    if (options_.confined && contains(outcome.errors, "Permission denied")) {
      result.findings.at(0).advice = confinement_advice;
    }
  }
  return result;
}

ProgramRun StandAloneProgram::run(Launch launch, StandAloneResult& result) const {
  std::optional<FolderStandIn> stand_in;
  if (options_.confined) {
    stand_in.emplace(fs::current_path(), model_.build.readable);
  }
  const fs::path program = launch.arguments.at(0);
  Model model = model_;
  model.build.readable.push_back(program);
  const fs::path folder = stand_in ? stand_in->folder() : fs::current_path();
  launch.arguments.insert(launch.arguments.begin() + 1, options_.arguments.begin(),
                          options_.arguments.end());
  launch.arguments = Strings{"/usr/bin/env", "-C", folder} + launch.arguments;
  launch.folder = stand_in ? stand_in->scratch() : fs::path();
  ProgramRun run = run_program({machine_, model, exercise_, answer_, {}, options_.seed}, launch);
  try {
    result.saved = stand_in ? stand_in->save_written_files() : Paths();
  } catch (const fs::filesystem_error& error) {
    result.unsaved = error.code().message();
  }
  result.findings = run.transcript.findings;
  if (run.fault && run.transcript.finished && run.outcome.ending == Ending::exited) {
    result.findings.push_back(
        {.verdict = Verdict::crash,
         .message = fmt::format("the program ended with exit code {}", run.outcome.code),
         .advice = options_.confined ? confinement_advice : ""});
  } else if (run.fault) {
    result.findings.push_back(*run.fault);
  }
  result.output = run.outcome.output;
  // A sanitizer's report or the watchdog's stacks may follow what the program wrote.
  result.errors = before_sanitizer_report(before(run.outcome.errors, "\nFORKJOIN: stack"));
  result.tool_output += run.outcome.errors.substr(result.errors.size());
  return run;
}

// Of the lines in the user's files.
void StandAloneProgram::quote_code(Place& place) const {
  if (fs::path(place.file).filename() == exercise_.file_name) {
    place.file.clear();
  }
  // With #line, a program can name any file.
  const auto holds_it = [&](const fs::path& shown) {
    std::error_code unreadable;
    return is_inside(fs::weakly_canonical(place.file, unreadable),
                     fs::weakly_canonical(shown, unreadable));
  };
  if (!options_.confined || place.file.empty() ||
      std::ranges::any_of(model_.build.readable, holds_it)) {
    const fs::path file = place.file.empty() ? file_ : fs::path(place.file);
    quote_line(place, lines_of(decode_text(try_read_file(file).value_or(""))));
  }
}

void StandAloneProgram::conclude(StandAloneResult& result) const {
  std::ranges::stable_sort(result.findings, is_worse, &Finding::verdict);
  for (std::vector<Finding>* findings : {&result.findings, &result.warnings}) {
    for (Finding& finding : *findings) {
      result.verdict = worse_of(result.verdict, finding.verdict);
      for (Place& place : finding.places) {
        quote_code(place);
      }
      std::erase_if(finding.places, [](const Place& place) { return place.code.empty(); });
      quote_steps(finding.interleaving);
    }
  }
}

void StandAloneProgram::quote_steps(Interleaving& interleaving) const {
  for (ThreadStep& step : interleaving.steps) {
    quote_code(step.place);
  }
}

void prepare_stand_alone(Command& command, const Model& model) {
  const BuildSettings& build = model.build;
  command.isolation = build.own_isolation.value_or(command.isolation);
  std::ranges::copy(build.readable, std::back_inserter(command.readable));
  command.limits.memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;
  command.limits.output_bytes = 256 * megabyte;
  command.limits.file_bytes = 4096 * megabyte;
}

std::string compiled_name(const fs::path& file, const std::string& extension) {
  const std::string stem = file.stem();
  return (stem.starts_with('-') ? "_" : "") + stem + extension;
}

}  // namespace forkjoin
