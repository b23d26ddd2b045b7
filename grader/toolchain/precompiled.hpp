// Precompiled headers, shared by all files that begin with the same library headers. They hold
// nothing of a student's, and a compilation has the same result with one as without.
#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "toolchain/machine.hpp"

namespace forkjoin {

// A header that the grader has the compiler read before the file, with -include.
struct ForcedHeader {
  std::string name;
  std::string text;
};

struct Preamble {
  Strings command;  // g++ and its flags, without -include and without the file's own folder.
  std::optional<ForcedHeader> forced;
  Strings headers;  // From preamble_headers().
};

// All are empty if there is none.
struct PrecompiledHeader {
  Strings flags;   // They stand in for the forced header's -include too.
  Paths readable;  // For a confined compiler.
  Strings inputs;  // The files that went into it.
  fs::path entry;  // In the cache.
};

// The least recently used are deleted beyond this. Most take 10 to 100 MB.
constexpr std::uintmax_t precompiled_header_bytes = 1024 * megabyte;

// The headers for the compilations of one answer, which may run on several threads. They stay whole
// whatever happens to the cache.
class PrecompiledHeaders {
 public:
  using Compile = std::function<Outcome(const PrecompiledHeader& header)>;

  explicit PrecompiledHeaders(const Machine& machine,
                              std::uintmax_t cache_bytes = precompiled_header_bytes);

  // Calls `compile` with the cache's best match. That is made first, if enough recent compilations
  // would have gained from it. If the compiler reports an error it is called again without one, so
  // a header never fails a file, and never shows in the errors.
  Outcome compile(const Preamble& preamble, const Compile& compile);

 private:
  struct Loan {
    std::mutex mutex;
    std::optional<PrecompiledHeader> header;
  };

  const PrecompiledHeader& header_for(const Preamble& preamble);

  const Machine& machine_;
  std::uintmax_t cache_bytes_;
  TemporaryFolder folder_;
  std::mutex loans_mutex_;
  std::map<Strings, Loan> loans_;
  std::mutex failures_mutex_;
  std::map<std::string, Outcome> failures_;  // Without a header, by the errors with one.
};

}  // namespace forkjoin
