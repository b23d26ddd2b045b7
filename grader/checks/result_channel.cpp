#include "checks/result_channel.hpp"

#include <fcntl.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "checks/transcript.hpp"

namespace forkjoin {

ResultChannel::ResultChannel(const fs::path& file, std::size_t bytes)
    : file_(open(file.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) {
  // The file is sparse. What a run usually fills is allocated now, because a full disk would later
  // look like a crash of the program.
  std::string start(std::min<std::size_t>(bytes, 128 * std::size_t{1024}), '\0');
  require(getentropy(&key_, sizeof key_) == 0, "get random bytes");
  std::copy_n(reinterpret_cast<const char*>(&key_), sizeof key_, start.begin());
  // The program may run as another user. Its folder keeps everyone else out.
  require(file_.is_open() && fchmod(file_.get(), 0666) == 0 &&
              write(file_.get(), start.data(), start.size()) == std::ssize(start) &&
              ftruncate(file_.get(), static_cast<off_t>(bytes)) == 0,
          "write " + file.string());
}

ChannelContent ResultChannel::read() const {
  std::string bytes;
  std::array<char, 65536> buffer;
  for (ssize_t count = 1; count > 0 && !bytes.ends_with('\0');) {
    count = pread(file_.get(), buffer.data(), buffer.size(), static_cast<off_t>(bytes.size()));
    require(count >= 0, "read the results");
    bytes.append(buffer.data(), count);
  }
  return read_channel(bytes, key_);
}

ChannelContent read_channel(std::string_view bytes, ChannelKey key) {
  const bool is_taken = !bytes.starts_with({reinterpret_cast<const char*>(&key), sizeof key});
  // A record with a null character in it was still being written when the process ended.
  bytes = bytes.substr(0, bytes.find('\0', sizeof key));
  std::string authentic;
  bool is_forged = false;
  for (std::size_t at = sizeof key, end = 0;
       !is_forged && (end = bytes.find('\n', at)) != std::string_view::npos; at = end + 1) {
    const std::string_view line = bytes.substr(at, end + 1 - at);
    const std::string_view record = line.substr(std::min(tag_length, line.size()));
    is_forged = !line.starts_with(tag_of(key, at, record));
    authentic += is_forged ? "" : record;
  }
  // The harness writes its first record before it wipes the key.
  return {.records = parse_records(authentic),
          .overwritten = is_forged || (is_taken && authentic.empty())};
}

}  // namespace forkjoin
