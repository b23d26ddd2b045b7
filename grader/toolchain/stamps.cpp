#include "toolchain/stamps.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "support/digest.hpp"

namespace forkjoin {

std::string stamp_of(const fs::path& file) {
  struct stat status = {};
  if (stat(file.c_str(), &status) != 0) {
    return "missing";
  }
  return fmt::format("{} {} {}.{} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

std::string command_key(const Machine& machine, const Strings& command) {
  static const std::string processor = processor_identity();
  return digest(join(
      command + Strings{stamp_of(command.at(0)), stamp_of(machine.tools().compiler), processor},
      "\n"));
}

Strings parse_dependencies(std::string_view rule) {
  Strings files(1);
  rule = after(rule, ": ");
  for (std::size_t i = 0; i < rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      files.back() += rule[++i];
    } else if (pair == "\\\n" || rule[i] == ' ' || rule[i] == '\n') {
      files.emplace_back();
    } else {
      files.back() += rule[i];
    }
  }
  std::erase(files, "");
  return files;
}

bool any_edited_since(const Strings& files, fs::file_time_type time) {
  const auto now = fs::file_time_type::clock::now();
  return std::ranges::any_of(files, [&](const std::string& file) {
    std::error_code gone;
    const auto edited = fs::last_write_time(file, gone);
    return !gone && edited > time && edited <= now;
  });
}

}  // namespace forkjoin
