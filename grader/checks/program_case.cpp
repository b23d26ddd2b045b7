#include "checks/program_case.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "course/case_files.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "toolchain/build_area.hpp"

namespace forkjoin {
namespace {

constexpr int default_ranks = 4;
constexpr int most_ranks_of_a_case = 16;

// The fields of the record that harness/cases.cpp sends.
struct CaseField {
  enum : std::uint8_t {
    folder = 1,
    stored_path,
    ranks,
    exit_code,
    tolerance,
    relative_tolerance,
    any_order,
    ignored_prefix,
    advice,
    messages,
    bytes,
    rounds,
    first_argument,
  };
};

ProgramCase read_case(const Strings& record, const fs::path& top) {
  const auto number = [&](std::size_t index) {
    return leading_number<double>(record.at(index)).value_or(0);
  };
  const fs::path folder = top / record.at(CaseField::folder);
  ProgramCase run{.input = read_file(folder / "input"),
                  .ranks = static_cast<int>(number(CaseField::ranks)),
                  .expected = read_file(folder / "expected"),
                  .exit_code = static_cast<int>(number(CaseField::exit_code)),
                  .rules = {.tolerance = number(CaseField::tolerance),
                            .relative_tolerance = number(CaseField::relative_tolerance),
                            .any_order = record.at(CaseField::any_order) == "true",
                            .ignored_prefix = record.at(CaseField::ignored_prefix)},
                  .advice = record.at(CaseField::advice)};
  run.budget = {number(CaseField::messages), number(CaseField::bytes), number(CaseField::rounds)};
  run.arguments.assign(record.begin() + CaseField::first_argument, record.end());
  std::error_code no_files;
  for (const fs::path& file : fs::recursive_directory_iterator(folder / "files", no_files)) {
    if (fs::is_regular_file(file)) {
      run.files[file.lexically_relative(folder / "files")] = read_file(file);
    }
  }
  return run;
}

void check_and_complete(ProgramCase& run, const ProgramTest& test, bool has_ranks) {
  const auto reject = [&](const std::string& reason) {
    throw UsageError(fmt::format("a case of the test {}.{} {}", test.suite, test.name, reason));
  };
  if (run.ranks != 0 && !has_ranks) {
    reject("sets `ranks`, which is for the models mpi and hybrid");
  }
  if (run.ranks < 0 || run.ranks > most_ranks_of_a_case) {
    reject(fmt::format("has {} ranks; choose 1 to {}", run.ranks, most_ranks_of_a_case));
  }
  if (run.exit_code < 0 || run.exit_code > 255) {
    reject(fmt::format("expects the exit code {}; exit codes are 0 to 255", run.exit_code));
  }
  const bool has_budget = std::ranges::max(run.budget) >= 0;
  if (has_budget != (test.suite == info_of(Check::budget).suite) || (has_budget && !has_ranks)) {
    reject("is not valid: the suite Budget and a `budget` go together, and are for MPI");
  }
  if (has_ranks && run.ranks == 0) {
    run.ranks = default_ranks;
  }
}

ProgramCase with_stored(ProgramCase run, StoredCase stored) {
  run.name = std::move(stored.name);
  run.arguments = stored.arguments.value_or(run.arguments);
  run.input = stored.input.value_or(run.input);
  run.files.merge(stored.files);
  run.expected = std::move(stored.expected);
  return run;
}

std::string quote_with_size(const std::string& text) {
  const std::string quoted = quote_text(text);
  return quoted.ends_with("...") ? fmt::format("{} ({} bytes)", quoted, text.size()) : quoted;
}

}  // namespace

std::size_t ProgramCase::bytes_to_read() const {
  std::size_t bytes = input.size();
  for (const auto& [file, content] : files) {
    bytes += content.size();
  }
  return bytes;
}

std::vector<ProgramTest> read_program_tests(const std::vector<Strings>& records,
                                            const fs::path& folder, const fs::path& tests,
                                            bool has_ranks) {
  std::vector<ProgramTest> described;
  for (const Strings& record : records) {
    if (record.at(0) == "start") {
      described.push_back({.name = record.at(1), .suite = std::string(before(record.at(2), "."))});
    }
    if (record.at(0) != "case") {
      continue;
    }
    if (described.empty()) {
      throw UsageError(display_path(tests) + " describes a case outside any test");
    }
    ProgramTest& test = described.back();
    ProgramCase run = read_case(record, folder);
    check_and_complete(run, test, has_ranks);
    if (const std::string& path = record.at(CaseField::stored_path); path.empty()) {
      test.cases.push_back(std::move(run));
    } else {
      for (StoredCase& stored : read_stored_cases(tests, path)) {
        test.cases.push_back(with_stored(run, std::move(stored)));
      }
    }
  }
  return described;
}

std::string lay_out_case(const ProgramCase& run, const fs::path& folder) {
  for (const auto& [name, content] : run.files) {
    write_shared(folder, fs::path(name).lexically_normal(), content);
  }
  write_shared(folder, "standard-input", run.input);
  return "FORKJOIN_INPUT=standard-input";
}

std::vector<Fact> facts_of(const ProgramCase& run) {
  std::vector<Fact> facts;
  if (!run.name.empty()) {
    facts.push_back({"case", printable_name(run.name)});
  }
  Strings arguments;
  for (const std::string& argument : run.arguments) {
    const std::string quoted = quote_text(argument);
    const bool is_plain = quoted == '"' + argument + '"' && words_of(argument) == Strings{argument};
    arguments.push_back(is_plain ? argument : quoted);
  }
  if (!arguments.empty()) {
    facts.push_back({"arguments", printable(join(arguments, " ").substr(0, 2000))});
  }
  facts.push_back({"input", run.input.empty() ? "empty" : quote_with_size(run.input)});
  for (const auto& [name, content] : run.files) {
    facts.push_back({"file " + printable_name(name), quote_with_size(content)});
  }
  return facts;
}

}  // namespace forkjoin
