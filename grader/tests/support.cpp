#include "tests/support.hpp"

#include "course/verdict.hpp"
#include "study/progress.hpp"

#include "toolchain/nvcc_search.hpp"

namespace forkjoin {

const Machine& this_machine() {
  static const Toolchain tools = load_toolchain(program_folder() / "toolchain.txt");
  static const fs::path cache = tools.build_folder / "cache";
  static const Machine machine(with_usable_nvcc(Machine(tools, cache, {}), usual_nvcc_places()),
                               cache, {});
  return machine;
}

const Machine& machine_without_nvcc() {
  static const Machine machine = [] {
    Toolchain tools = this_machine().tools();
    tools.nvcc.clear();
    tools.gpu_probe.clear();
    return Machine(tools, this_machine().cache(), {});
  }();
  return machine;
}

fs::path source_folder() {
  return this_machine().tools().source_folder;
}

fs::path fixture_course() {
  return source_folder() / "grader/tests/course";
}

Command plain_command(const Strings& arguments, const fs::path& folder) {
  Command command{.arguments = arguments, .folder = folder};
  command.environment = {"FORKJOIN_GET_NVCC=no",
                         "FORKJOIN_CUDA=" + usual_nvcc_places().own.folder.string()};
  for (const char* name : {"PATH", "LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES"}) {
    if (!environment_variable(name).empty()) {
      command.environment.push_back(name + ("=" + environment_variable(name)));
    }
  }
  command.limits = {.seconds = 500,
                    .memory_bytes = 16384 * megabyte,
                    .file_bytes = 2048 * megabyte,
                    .tasks = 4096};
  return command;
}

fs::path CliFixture::write(const fs::path& name, std::string_view content) const {
  write_file(folder() / name, content);
  return folder() / name;
}

Command CliFixture::command(const Strings& arguments) const {
  // Confined programs run as another user, who must be able to reach the scratch folders.
  fs::create_directory(folder() / "tmp");
  for (const fs::path& path : {folder(), folder() / "tmp"}) {
    fs::permissions(path, static_cast<fs::perms>(0755));
  }
  Command command = plain_command(Strings{program_folder() / "forkjoin"} + arguments, folder());
  command.environment = environment + command.environment +
                        Strings{"FORKJOIN_COURSE=" + course_.string(),
                                "FORKJOIN_WORK=" + (folder() / "work").string(),
                                "TMPDIR=" + (folder() / "tmp").string()};
  return command;
}

Json CliFixture::grade(const std::string& exercise, std::string_view source,
                       const Strings& more) const {
  const Outcome outcome =
      forkjoin(Strings{"check", exercise, "--json", "--file", write("answer.cpp", source)} + more);
  EXPECT_EQ(outcome.errors, "");
  Json result = Json::parse(outcome.output).at("results").at(0);
  const Verdict verdict =
      verdict_named(result["verdict"].get<std::string>()).value_or(Verdict::grader_error);
  EXPECT_EQ(outcome.code, exit_code(verdict));
  EXPECT_EQ(result["max_score"], 10);
  EXPECT_TRUE(fs::is_empty(folder() / "tmp"));
  return result;
}

void record_verdict(const fs::path& workspace, const std::string& id, Verdict verdict) {
  Result result;
  result.exercise = id;
  result.verdict = verdict;
  record_result(workspace, result);
}

Json check_of(const Json& result, const std::string& name) {
  for (const Json& check : result.at("checks")) {
    if (check.at("name") == name) {
      return check;
    }
  }
  ADD_FAILURE() << "no check called " << name;
  return {};
}

std::string mutated(std::string text, std::mt19937& random) {
  for (unsigned edits = 1 + (random() % 4); edits > 0 && !text.empty(); --edits) {
    const std::size_t at = random() % text.size();
    switch (random() % 5) {
      case 0:
        text[at] = static_cast<char>(random());
        break;
      case 1:
        text.insert(at, 1, "\n\t:#\\\"'-[{ 9"[random() % 12]);
        break;
      case 2:
        text.erase(at, random() % 20);
        break;
      case 3:
        text.insert(at, text.substr(random() % text.size(), 30));
        break;
      default:
        text.resize(at);
    }
  }
  return text;
}

}  // namespace forkjoin
