#include "support/gzip.hpp"

#include <zlib.h>

#include <array>
#include <memory>

namespace forkjoin {

std::optional<std::string> try_read_gzip_file(const fs::path& file, std::size_t most_bytes) {
  std::unique_ptr<gzFile_s, int (*)(gzFile)> input(gzopen(file.c_str(), "rbe"), gzclose);
  std::string content;
  std::array<char, 65536> buffer;
  while (input && content.size() <= most_bytes) {
    const int count = gzread(input.get(), buffer.data(), buffer.size());
    if (count <= 0) {
      // Only closing reports a file that was cut short.
      return gzclose(input.release()) == Z_OK && count == 0 ? std::optional(content) : std::nullopt;
    }
    content.append(buffer.data(), count);
  }
  return std::nullopt;
}

}  // namespace forkjoin
