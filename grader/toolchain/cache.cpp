#include "toolchain/cache.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "sandbox/process.hpp"
#include "support/digest.hpp"

namespace forkjoin {
namespace {

std::string content_digest(const Strings& files) {
  std::string digests;
  for (const std::string& file : files) {
    digests += file + digest(try_read_file(file).value_or("\n missing"));
  }
  return digest(digests);
}

// Each object has its digest beside it, so that one which a crash cut short is not used.
bool is_whole(const fs::path& object) {
  const auto expected = try_read_file(fs::path(object) += ".digest");
  return expected && expected == digest(try_read_file(object).value_or(""));
}

}  // namespace

std::string stamp_of(const fs::path& file) {
  struct stat status = {};
  if (stat(file.c_str(), &status) != 0) {
    return "missing";
  }
  return fmt::format("{} {} {}.{} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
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

fs::path cached_object(const Machine& machine, const Strings& command, const fs::path& source,
                       std::string_view what) {
  const std::string key =
      digest(join(command + Strings{source, stamp_of(command.at(0)),
                                    stamp_of(machine.tools().compiler), processor_identity()},
                  "\n"));
  const fs::path entry = machine.cache() / key;
  const auto object_for = [&](const Strings& inputs) {
    return entry / (content_digest(inputs) + ".o");
  };
  fs::create_directories(entry);
  const Descriptor lock = lock_file(entry / "lock", throw_if_interrupted);
  fs::path object = object_for(lines_of(try_read_file(entry / "inputs").value_or("")));
  if (is_whole(object)) {
    return object;
  }

  while (true) {
    const TemporaryFolder folder;
    const auto started = fs::last_write_time(folder.path());
    Command compile = machine.tool(
        command + Strings{"-MD", "-MF", "inputs.d", "-c", source, "-o", "out.o"}, folder.path());
    compile.isolation = Isolation();
    compile.limits.seconds = 300;
    const Outcome outcome = run(compile);
    if (!outcome.succeeded()) {
      throw std::runtime_error(fmt::format("{} {} does not compile:\n{}", what,
                                           display_path(source), outcome.errors.substr(0, 4000)));
    }
    const Strings inputs = parse_dependencies(read_file(folder.path() / "inputs.d"));
    object = object_for(inputs);
    const std::string content = read_file(folder.path() / "out.o");
    const auto now = fs::file_time_type::clock::now();
    const auto edited_meanwhile = [&](const std::string& input) {
      std::error_code gone;
      const auto edited = fs::last_write_time(input, gone);
      return !gone && edited > started && edited <= now;
    };
    if (std::ranges::none_of(inputs, edited_meanwhile)) {
      write_file(object, content);
      write_file(fs::path(object) += ".digest", digest(content));
      write_file(entry / "inputs", join(inputs, "\n"));
      return object;
    }
  }
}

}  // namespace forkjoin
