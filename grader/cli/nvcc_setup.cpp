#include "cli/nvcc_setup.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>

#include "report/activity.hpp"
#include "report/command_name.hpp"
#include "report/layout.hpp"
#include "sandbox/process.hpp"
#include "support/error.hpp"

namespace forkjoin {
namespace {

fs::path nvcc_refusal_file(const CudaHome& home) {
  return home.folder / "not-fetched";
}

void tell_about_nvcc(const std::string& text) {
  show_activity("");
  fmt::print(stderr, "{}\n", wrap(text, 0));
}

void go_on_without_nvcc(const std::string& reason) {
  tell_about_nvcc(fmt::format(
      "Note: {}, so CUDA is checked with g++ alone, which supports less of it. To get NVIDIA's "
      "compiler, run `{} doctor --get-nvcc`.",
      reason, command_name()));
}

void remember_nvcc_refusal(const CudaHome& home, const std::string& reason) {
  go_on_without_nvcc(reason);
  try {
    write_file(nvcc_refusal_file(home), reason);
  } catch (const std::system_error& error) {
    tell_about_nvcc(fmt::format("forkjoin: that cannot be remembered: {}", error.what()));
  }
}

bool user_wants_nvcc(const NvccSetup& setup, const std::string& problem) {
  tell_about_nvcc(fmt::format(
      "Forkjoin checks CUDA with NVIDIA's compiler, nvcc, and {}. It can download CUDA 13.0 with "
      "pip (110 MB) into {} (215 MB), and a g++ from conda-forge (1 GB) if nvcc accepts none of "
      "yours. "
      "This needs no root and no GPU. NVIDIA's licence, the CUDA Toolkit EULA, applies.",
      problem.empty() ? "this machine has none" : problem, setup.places.own.folder.string()));
  fmt::print(stderr, "Download it now? [Y/n] ");
  std::array<char, 256> line{};
  const bool has_answered = std::fgets(line.data(), line.size(), setup.answers) != nullptr;
  throw_if_interrupted();
  if (!has_answered) {
    fmt::print(stderr, "\n");
    return false;
  }
  const std::string answer = lower_case(trim(line.data()));
  if (answer.empty() || answer.starts_with('y')) {
    return true;
  }
  remember_nvcc_refusal(setup.places.own, "you declined the download of nvcc");
  return false;
}

bool may_fetch_nvcc(const NvccSetup& setup, const std::string& problem) {
  if (setup.consent == NvccConsent::required) {
    return true;
  }
  if (setup.consent == NvccConsent::forbidden ||
      !why_nvcc_was_not_fetched(setup.places.own).empty()) {
    return false;
  }
  if (setup.consent == NvccConsent::offline) {
    tell_about_nvcc(
        "Note: this container has no nvcc and no network, so CUDA is checked with g++ alone, which "
        "supports less of it. To get NVIDIA's compiler, run `docker compose run --rm get-nvcc`, or "
        "see docs/containers.md.");
    return false;
  }
  if (setup.consent == NvccConsent::unknown || setup.places.own.folder.empty()) {
    go_on_without_nvcc(problem.empty() ? "nvcc is not installed" : problem);
    return false;
  }
  return setup.consent == NvccConsent::assumed || user_wants_nvcc(setup, problem);
}

// Throws std::runtime_error unless the result is usable.
Toolchain fetch_usable_nvcc(const Machine& machine, const NvccSetup& setup) {
  const CudaHome& home = setup.places.own;
  if (home.folder.empty()) {
    throw std::runtime_error("there is no folder for nvcc; set FORKJOIN_CUDA to one");
  }
  if (setup.installer.empty()) {
    throw std::runtime_error("the download of nvcc needs python3 and pip; install python3-pip");
  }
  const auto fetch = [&](const std::string& what, const fs::path& folder) {
    show_activity("");
    const int code = run_attached(setup.installer + Strings{what, folder});
    throw_if_interrupted();
    if (code != 0) {
      throw std::runtime_error(fmt::format("the download of the {} for CUDA failed", what));
    }
    return with_usable_nvcc(machine, setup.places);
  };
  Toolchain tools = fetch("toolkit", home.toolkit());
  if (tools.nvcc.empty() && leading_number<int>(tools.compiler_version) >= 14) {
    tools = fetch("g++", home.host_compiler());
  }
  if (tools.nvcc.empty()) {
    throw std::runtime_error(
        fmt::format("the downloaded nvcc does not work ({}); delete {} to download it again",
                    tools.nvcc_problem, home.toolkit().string()));
  }
  std::error_code ignored;
  fs::remove(nvcc_refusal_file(home), ignored);
  return tools;
}

}  // namespace

NvccConsent usual_nvcc_consent() {
  const std::string given = environment_variable("FORKJOIN_GET_NVCC");
  for (const auto& [word, consent] : {std::pair("yes", NvccConsent::required),
                                      {"no", NvccConsent::forbidden},
                                      {"offline", NvccConsent::offline}}) {
    if (given == word) {
      return consent;
    }
  }
  if (!given.empty()) {
    throw UsageError(fmt::format("FORKJOIN_GET_NVCC is '{}'; set it to yes or no", given));
  }
  if (geteuid() == 0) {
    return NvccConsent::assumed;
  }
  return isatty(STDIN_FILENO) != 0 && isatty(STDERR_FILENO) != 0 ? NvccConsent::ask
                                                                 : NvccConsent::unknown;
}

Strings usual_nvcc_installer(const Toolchain& tools) {
  const fs::path python = find_program("python3");
  if (python.empty()) {
    return {};
  }
  return {python, "-B", tools.source_folder / "grader/toolchain/fetch_nvcc/fetch.py"};
}

Toolchain set_up_nvcc(const Machine& machine, const NvccSetup& setup) {
  Toolchain tools = with_usable_nvcc(machine, setup.places);
  if (!tools.nvcc.empty() || !may_fetch_nvcc(setup, tools.nvcc_problem)) {
    return tools;
  }
  try {
    return fetch_usable_nvcc(machine, setup);
  } catch (const std::runtime_error& error) {
    if (setup.consent == NvccConsent::required) {
      throw;
    }
    remember_nvcc_refusal(setup.places.own, error.what());
  }
  return tools;
}

std::string why_nvcc_was_not_fetched(const CudaHome& home) {
  return home.folder.empty() ? "" : try_read_file(nvcc_refusal_file(home)).value_or("");
}

}  // namespace forkjoin
