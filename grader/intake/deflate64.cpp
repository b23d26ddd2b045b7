#include "intake/deflate64.hpp"

#include <algorithm>
#include <cctype>

#include "intake/archive.hpp"
#include "sandbox/process.hpp"

namespace forkjoin {
namespace {

constexpr std::uint64_t largest_deflate64_entry = 256 * megabyte;

// unzip takes a name as a pattern, and may spell the letters beyond ASCII in another encoding.
std::string unzip_pattern(const std::string& name, bool with_any_encoding) {
  std::string pattern;
  for (const char letter : name) {
    if (static_cast<unsigned char>(letter) >= 0x80 && with_any_encoding) {
      pattern += pattern.ends_with('*') ? "" : "*";
    } else if (letter == '/' || letter == '\\') {
      pattern += '?';
    } else if (contains("*?[]-", std::string_view(&letter, 1))) {
      pattern += {'\\', letter};
    } else {
      pattern += letter;
    }
  }
  return pattern;
}

}  // namespace

std::string read_deflate64_entry(const Machine& machine, const fs::path& zip,
                                 const std::string& name, std::uint64_t size) {
  const fs::path unzip = find_program("unzip");
  if (unzip.empty()) {
    throw BadArchive("it is compressed with Deflate64; install unzip");
  }
  if (size > largest_deflate64_entry) {
    throw BadArchive("it is compressed with Deflate64, and larger than 256 MB");
  }
  const TemporaryFolder scratch;
  const fs::path file = fs::canonical(zip);
  fs::create_symlink(file, scratch.path() / "archive.zip");  // Its own name is a pattern too.
  for (const bool with_any_encoding : {false, true}) {
    Command command = machine.tool(
        {unzip, "-p", "archive.zip", unzip_pattern(name, with_any_encoding)}, scratch.path());
    command.isolation.drop_root = false;  // The download may be root's alone.
    command.readable.insert(command.readable.end(), {file, unzip});
    std::ranges::replace(command.environment, std::string("LC_ALL=C"), "LC_ALL=C.UTF-8");
    command.limits.output_bytes = size + megabyte;
    Outcome outcome = run(command);
    // 1 is a warning, such as of backslashes in names.
    if (outcome.ending == Ending::exited && outcome.code <= 1 && outcome.output.size() == size) {
      return std::move(outcome.output);
    }
  }
  throw BadArchive("it is damaged or encrypted");
}

}  // namespace forkjoin
