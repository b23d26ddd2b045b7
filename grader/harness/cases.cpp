// Hands the cases of a whole program to the grader. Each is a record, and a numbered folder with
// its long texts: see checks/program_case.cpp.
#include <filesystem>
#include <fstream>

#include "forkjoin/program.hpp"
#include "harness/channel.hpp"

namespace forkjoin {
namespace {

namespace fs = std::filesystem;

void save(const fs::path& file, const std::string& content) {
  fs::create_directories(file.parent_path());
  std::ofstream stream(file, std::ios::binary);
  if (!stream.write(content.data(), std::ssize(content)).flush()) {
    harness::die("grader-error", "a case cannot be saved in the temporary folder");
  }
}

void describe(const Case& run, const std::string& expected, const std::string& case_files) {
  if (!harness::setting_is_on("FORKJOIN_DESCRIBING")) {
    harness::die("grader-error", "<forkjoin/program.hpp> needs `program: true` in the manifest");
  }
  static int cases = 0;
  const fs::path folder = show(cases++);
  save(folder / "input", run.input);
  save(folder / "expected", expected);
  for (const auto& [name, content] : run.files) {
    if (name.empty() || name.starts_with('/') || name.find("..") != std::string::npos) {
      harness::die("grader-error", "a case's file '" + name + "' is not in the working folder");
    }
    save(folder / "files" / name, content);
  }
  std::vector<std::string> record = {"case",
                                     folder,
                                     case_files,
                                     show(run.ranks),
                                     show(run.exit_code),
                                     show(run.tolerance),
                                     show(run.relative_tolerance),
                                     show(run.any_order),
                                     run.ignored_prefix,
                                     run.advice,
                                     show(run.budget.messages),
                                     show(run.budget.bytes),
                                     show(run.budget.rounds)};
  record.insert(record.end(), run.arguments.begin(), run.arguments.end());
  harness::send(record);
}

int number_in(const char* name) {
  const char* text = harness::setting(name);
  if (text == nullptr) {
    harness::die("grader-error", "timed_cores() and timed_threads() are for bench.cpp");
  }
  return std::stoi(text);
}

}  // namespace

void expect_output(const Case& run, const std::string& expected) {
  describe(run, expected, "");
}

void expect_output_files(const char* path, const Case& common) {
  describe(common, "", *path == '\0' ? "." : path);
}

int timed_cores() {
  return number_in("FORKJOIN_TIMED_CORES");
}

int timed_threads() {
  return number_in("OMP_NUM_THREADS");
}

}  // namespace forkjoin
