// An answer's files and those that the exercise gives are copied into a folder of their own. Each
// translation unit is compiled there, and the results are joined into one object file. Then the
// symbols that would replace a part of a library or of the harness are made local to that file.
// builder_linking.cpp makes programs of it.
#include "toolchain/builder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/gzip.hpp"
#include "support/tokens.hpp"
#include "toolchain/header_driver.hpp"
#include "toolchain/linker.hpp"
#include "toolchain/preamble.hpp"

namespace forkjoin {
namespace {

double tool_time_limit(const Exercise& exercise) {
  // These have large libraries in the answer's translation unit.
  return exercise.language() == Language::cuda || exercise.takes_header() ? 120 : 20;
}

// The declarations of the functions that the tests call by their C names.
std::string c_interface_of(const Exercise& exercise) {
  std::string text;
  for (const std::string& name : exercise.given_files()) {
    const std::string header = is_header(name) ? read_file(exercise.folder() / name) : "";
    text += exercise.language() == Language::c || contains(header, "extern \"C\"") ? header : "";
  }
  return text;
}

Strings staged_preamble(const fs::path& folder, const std::string& source, const Strings& given) {
  const auto local_header = [&](const std::string& name) -> std::optional<LocalHeader> {
    const std::optional<std::string> text = try_read_file(folder / name);
    return text ? std::optional(LocalHeader{*text, std::ranges::count(given, name) > 0})
                : std::nullopt;
  };
  return preamble_headers(read_file(folder / source), local_header);
}

bool names_execution_policies(const SourceFile& file) {
  return std::ranges::count(tokenize(file.text), "execution", &Token::text) > 0;
}

// A confined compiler cannot read the course, so it gets a copy. A precompiled header is made
// without that, and so must not include <execution>.
void stage_parallel_stl(const Workbench& bench, const Toolchain& tools,
                        std::vector<TranslationUnit>& units) {
  const std::string folder = ".parallel-stl";
  copy_shared(parallel_stl_folder(tools), bench.folder, folder);
  for (TranslationUnit& unit : units) {
    unit.flags = unit.flags + Strings{"-isystem", folder};
    std::erase(unit.preamble, "execution");
    std::erase(unit.preamble, "bits/stdc++.h");
  }
}

}  // namespace

Builder::Builder(const Machine& machine, const BuildSettings& settings, const Exercise& exercise,
                 const Answer& answer, BuildOptions options)
    : machine_(machine),
      settings_(settings),
      exercise_(exercise),
      answer_(answer),
      options_(options),
      area_(machine, settings, tool_time_limit(exercise)),
      course_(machine, settings, exercise) {}

CompileOptions Builder::options_for(Variant variant) const {
  return {settings_, exercise_.language(), variant, options_};
}

Workbench Builder::stage_answer(const std::vector<SourceFile>& changed) const {
  Workbench bench = area_.new_workbench(answer_folder_name);
  for (const SourceFile& file : answer_.files) {
    const auto other = std::ranges::find(changed, file.name, &SourceFile::name);
    write_shared(bench.folder, file.name, other != changed.end() ? other->text : file.text);
  }
  for (const std::string& name : exercise_.given_files()) {
    write_shared(bench.folder, name, read_file(exercise_.folder() / name));
  }
  return bench;
}

Builder::Units Builder::stage_units(const Workbench& bench, const fs::path& driver) const {
  Units units;
  if (!driver.empty()) {
    units.push_back(stage_driver(bench, machine_.tools(), exercise_, answer_, driver));
  } else if (exercise_.takes_header()) {
    units.push_back(stage_header_alone(bench, exercise_));
  }
  for (const std::string& source : answer_.translation_units + given_sources(exercise_)) {
    units.push_back({.source = source});
  }
  // A file in a subfolder may name a header as the main file does.
  for (TranslationUnit& unit : units) {
    unit.flags = unit.flags + (answer_.has_subfolders() ? Strings{"-I."} : Strings());
  }
  // With -I., a file of the answer could hide a library's header. C's headers are too small to
  // precompile.
  if (!answer_.has_subfolders() && exercise_.language() != Language::c) {
    for (TranslationUnit& unit : units) {
      const bool is_driver = !driver.empty() && &unit == units.data();
      const std::string first =
          is_driver ? stage_header_alone(bench, exercise_).source : unit.source;
      unit.preamble = staged_preamble(bench.folder, first, exercise_.given_files());
    }
  }
  if (settings_.has_parallel_stl && std::ranges::any_of(answer_.files, names_execution_policies)) {
    stage_parallel_stl(bench, machine_.tools(), units);
  }
  return units;
}

const PreprocessedAnswer& Builder::preprocess() const {
  return preprocessed_.get([&] {
    const Workbench bench = stage_answer();
    const CompileOptions options{settings_, exercise_.language(), Variant::optimised};
    PreprocessedAnswer preprocessed{.folder = bench.folder};
    for (TranslationUnit& unit : stage_units(bench, {})) {
      // Not one name for all: the compiler runs as another user, and cannot replace our files.
      unit.output = fmt::format("unit-{}.ii", preprocessed.units.size());
      BuildArtifact text = settings_.compiler->preprocess(bench, unit, options);
      text.outcome.errors.insert(0, preprocessed.outcome.errors);
      preprocessed.outcome = std::move(text.outcome);
      if (!preprocessed.outcome.succeeded()) {
        preprocessed.units.clear();
        break;
      }
      preprocessed.units.push_back({unit.source, read_file(text.file)});
    }
    return preprocessed;
  });
}

const BuildArtifact& Builder::compile(Variant variant) const {
  const Variant built = exercise_.takes_header() ? Variant::optimised : variant;
  return objects_.get({{}, built}, [&] { return compile_units({}, built); });
}

const BuildArtifact& Builder::compile_for(const fs::path& driver, Variant variant) const {
  const BuildArtifact& alone = compile(variant);
  if (!exercise_.takes_header() || !alone.made()) {
    return alone;
  }
  return objects_.get({driver, variant}, [&] {
    BuildArtifact object = compile_units(driver, variant);
    // The rules judge the optimised object by what it calls, and the driver's calls are not the
    // student's.
    std::erase_if(object.symbols, [&](const Symbol& symbol) {
      return variant == Variant::optimised ? !symbol.has_own_resolver
                                           : is_harness_symbol(symbol.name);
    });
    std::ranges::copy(alone.symbols, std::back_inserter(object.symbols));
    return object;
  });
}

BuildArtifact Builder::compile_units(const fs::path& driver, Variant variant) const {
  if (variant == Variant::race && settings_.race_source_changes != nullptr) {
    if (const auto changed = settings_.race_source_changes(answer_.files); !changed.empty()) {
      // An error may be due to the changes, so only the answer's own text can fail the build.
      BuildArtifact object = compile_staged(stage_answer(changed), driver, variant);
      if (object.outcome.ending != Ending::exited || object.made()) {
        return object;
      }
    }
  }
  return compile_staged(stage_answer(), driver, variant);
}

BuildArtifact Builder::compile_staged(const Workbench& bench, const fs::path& driver,
                                      Variant variant) const {
  BuildArtifact object;
  Strings parts;
  std::string messages;
  for (TranslationUnit& unit : stage_units(bench, driver)) {
    unit.output = parts.emplace_back(fmt::format("unit-{}.o", parts.size()));
    object = settings_.compiler->compile(bench, unit, options_for(variant));
    if (!object.made()) {
      return object;
    }
    messages += object.outcome.errors;
  }
  if (parts.size() > 1) {
    object.file = bench.folder / "answer.o";
    object.outcome =
        bench.run(Strings{machine_.tools().compiler, "-r", "-nostdlib", "-o", "answer.o"} + parts);
  }
  if (object.made()) {
    object.outcome.errors = messages;
    hide_symbols(bench, object, variant, !driver.empty());
  }
  return object;
}

Strings Builder::optimisation_records() const {
  const Workbench bench = stage_answer();
  const Strings command = settings_.compiler->command({settings_, exercise_.language()}) +
                          Strings{"-fsave-optimization-record"};
  int count = 0;
  for (TranslationUnit& unit :
       stage_units(bench, exercise_.takes_header() ? exercise_.benchmark() : fs::path())) {
    unit.output = fmt::format("unit-{}.s", count++);
    run_compiler(bench, command, "-S", unit);
  }
  Strings records;
  for (const fs::path& file : entries_of(bench.folder)) {
    if (file.extension() == ".gz") {
      // More would keep the student waiting.
      records.push_back(try_read_gzip_file(file, 32 * megabyte).value_or(""));
    }
  }
  return records;
}

void Builder::hide_symbols(const Workbench& bench, BuildArtifact& object, Variant variant,
                           bool has_driver) const {
  const Toolchain& tools = machine_.tools();
  const std::string name = object.file.filename();
  // Without a target, nm would first load every linker plugin that is installed.
  Outcome step = bench.run({tools.nm, "--portability", "--target=default", name});
  object.symbols = parse_symbols(step.output);
  Strings hidden = symbols_to_hide(object.symbols, c_interface_of(exercise_));
  if (has_driver) {  // It shares inline functions with the harness and GoogleTest.
    std::erase_if(hidden, [](const std::string& symbol) {
      return symbol.starts_with("_Z") && is_harness_symbol(symbol);
    });
  }
  Strings changes = settings_.compiler->symbol_changes(object.symbols, hidden);
  if (!hidden.empty()) {
    write_shared(bench.folder, "hidden.txt", join(hidden, "\n") + "\n");
    changes.emplace_back("--localize-symbols=hidden.txt");
  }
  if (variant == Variant::race) {
    changes = changes + settings_.race_symbol_changes;
  }
  if (step.succeeded() && changes.empty() && has_only_usual_sections(read_file(object.file))) {
    return;
  }
  // Or the answer's code would run before the harness has taken the result channel.
  changes.emplace_back("--rename-section=.preinit_array=.init_array");
  if (step.succeeded()) {
    step = bench.run(Strings{tools.objcopy} + changes + Strings{name, "local.o"});
    object.file = bench.folder / "local.o";
  }
  if (!step.succeeded()) {
    object.outcome = std::move(step);
  }
}

}  // namespace forkjoin
