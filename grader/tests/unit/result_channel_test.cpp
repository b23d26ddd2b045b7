// The result channel's format, and what the grader makes of a channel that was changed.
#include "checks/result_channel.hpp"

#include <algorithm>

#include "backends/mpi/ranks.hpp"
#include "checks/test_list.hpp"
#include "checks/transcript.hpp"
#include "tests/support.hpp"

namespace forkjoin {
namespace {

constexpr ChannelKey test_key = {0x0706050403020100, 0x0F0E0D0C0B0A0908};

std::string channel_with(const std::vector<Strings>& records) {
  std::string bytes(sizeof test_key, '\0');
  for (const Strings& record : records) {
    bytes += tag_of(test_key, bytes.size(), encode_record(record)) + encode_record(record);
  }
  return bytes;
}

std::string random_bytes(std::mt19937& random) {
  std::string bytes(random() % 12, '\0');
  for (char& byte : bytes) {
    byte = random() % 2 == 0 ? "\\\t\nnt0"[random() % 7] : static_cast<char>(random());
  }
  return bytes;
}

TEST(ResultChannel, SipHashMatchesThePublishedTestVectors) {
  std::string message;
  EXPECT_EQ(siphash(test_key, message), 0x726FDB47DD0E0E31);
  while (message.size() < 15) {
    message += static_cast<char>(message.size());
  }
  EXPECT_EQ(siphash(test_key, message), 0xA129CA6149BE45E5);
}

TEST(ResultChannel, AnyFieldsSurviveAndAnUnfinishedRecordIsDropped) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<Strings> sent(1 + (random() % 4));
    for (Strings& record : sent) {
      record.resize(1 + (random() % 4));
      std::ranges::generate(record, [&] { return random_bytes(random); });
    }
    const ChannelContent content =
        read_channel(channel_with(sent) + "cut" + '\0' + "short\n", test_key);
    ASSERT_EQ(content.records, sent);
    ASSERT_FALSE(content.overwritten);
  }
}

TEST(ResultChannel, AChangeCanOnlyTruncateTheRecords) {
  const std::vector<Strings> sent = {{"boot"}, {"start", "A"}, {"end", "failed"}, {"finished"}};
  for_mutations_of(channel_with(sent), [&](const std::string& input) {
    const std::vector<Strings> read = read_channel(input, test_key).records;
    EXPECT_EQ(std::ranges::mismatch(read, sent).in1, read.end());
  });
}

TEST(ResultChannel, ARepeatedRecordAndAnErasedChannelAreNoticed) {
  const std::string bytes = channel_with({{"end", "passed"}});
  EXPECT_TRUE(read_channel(bytes + bytes.substr(sizeof test_key), test_key).overwritten);
  EXPECT_TRUE(read_channel(std::string(100, '\0'), test_key).overwritten);
  const TemporaryFolder folder;
  EXPECT_FALSE(ResultChannel(folder.path() / "never taken", 4096).read().overwritten);
}

TEST(ResultChannel, AJobFinishesOnlyIfEveryRankDoes) {
  const std::vector<Strings> whole = {
      {"boot"}, {"mpi-started"}, {"start", "A", "S.A"}, {"end", "passed"}, {"finished"}};
  const auto finishes = [&](const std::vector<Strings>& second) {
    return read_transcript(merge_job({whole, second}, {{"rank-ended", "99"}, {"finished"}}))
        .finished;
  };
  EXPECT_TRUE(finishes(whole));
  EXPECT_FALSE(finishes({whole.begin(), whole.end() - 2}));
  EXPECT_FALSE(finishes({{"boot"}, {"mpi-started"}, {"finished"}}));
}

TEST(TestList, FiltersSelectAsInGoogleTest) {
  EXPECT_TRUE(filter_selects("-Parallelism.*:Budget.*", "Small/Budget.Fits/0"));
  EXPECT_FALSE(filter_selects("-Parallelism.*:Budget.*", "Budget.Fits"));
  EXPECT_TRUE(filter_selects("Scale.*", "Scale.Doubles"));
  EXPECT_FALSE(filter_selects("Scale.*", "Scales.Doubles"));
}

}  // namespace
}  // namespace forkjoin
