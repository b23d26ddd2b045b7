// expect: wrong-answer
// A sender woken by close() after room was made still adds its message to a closed channel, after
// receivers saw the end.
#include "channel.hpp"

#include <condition_variable>
#include <mutex>
#include <queue>
#include <utility>

class BoundedChannel : public Channel {
 public:
  explicit BoundedChannel(std::size_t capacity) : capacity_(capacity) {}

  bool send(std::string message) override {
    std::unique_lock lock(mutex_);
    if (closed_) {
      return false;
    }
    while (messages_.size() >= capacity_) {
      if (closed_) {
        return false;
      }
      has_room_.wait(lock);
    }
    messages_.push(std::move(message));
    has_message_.notify_one();
    return true;
  }

  std::optional<std::string> receive() override {
    std::unique_lock lock(mutex_);
    has_message_.wait(lock, [this] { return closed_ || !messages_.empty(); });
    // A closed channel still hands out what it holds.
    if (messages_.empty()) {
      return std::nullopt;
    }
    std::string message = std::move(messages_.front());
    messages_.pop();
    has_room_.notify_one();
    return message;
  }

  void close() override {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    // This is news for every waiting thread, not just for one.
    has_room_.notify_all();
    has_message_.notify_all();
  }

 private:
  const std::size_t capacity_;
  std::mutex mutex_;  // Guards the two members below.
  std::queue<std::string> messages_;
  bool closed_ = false;
  std::condition_variable has_room_;
  std::condition_variable has_message_;
};

std::unique_ptr<Channel> make_channel(std::size_t capacity) {
  return std::make_unique<BoundedChannel>(capacity);
}
