// The grader's side of the result channel of one process. See harness/channel_writer.hpp.
#pragma once

#include "support/files.hpp"
#include "support/record.hpp"
#include "support/text.hpp"

namespace forkjoin {

struct ChannelContent {
  std::vector<Strings> records;  // Up to the first that the harness did not write.
  bool overwritten = false;
};

class ResultChannel {
 public:
  // Makes the file, with a new key.
  ResultChannel(const fs::path& file, std::size_t bytes);

  ChannelContent read() const;

 private:
  ChannelKey key_;
  Descriptor file_;
};

// `bytes` are the file's, from its start.
ChannelContent read_channel(std::string_view bytes, ChannelKey key);

}  // namespace forkjoin
