// Checks that concurrent calls on an object have the results of some order of them, one at a time,
// on a sequential model. docs/schedules.md has an example.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "forkjoin/show.hpp"
#include "forkjoin/test.hpp"

// Ends the test unless the calls are linearizable. The threads that made them must have been
// joined.
#define ASSERT_LINEARIZABLE(history) \
  if ((history).is_linearizable()) { \
  } else                             \
    FAIL()

namespace forkjoin {
namespace detail {

class RecordedCall {
 public:
  virtual ~RecordedCall() = default;

  virtual std::string result() const = 0;

  // Makes the call on the model. True if that gives the same result, and need not wait.
  virtual bool repeat_on(void* model) const = 0;

  const char* name = "";
  long start = 0;
  long end = 0;
  RecordedCall* next = nullptr;
};

// The part that does not depend on the types.
class CallLog {
 public:
  using CopyModel = std::shared_ptr<void> (*)(const void* model);

  CallLog() = default;
  CallLog(const CallLog&) = delete;
  CallLog& operator=(const CallLog&) = delete;
  ~CallLog();

  // It owns the call from now on.
  void begin(RecordedCall* call);
  void end(RecordedCall* call);

  // If not, it reports the calls.
  bool has_sequential_order(const void* model, CopyModel copy) const;

 private:
  std::atomic<RecordedCall*> last_ = nullptr;
  std::atomic<long> clock_ = 0;
};

}  // namespace detail

// `Model` is copyable, and has the same functions as `Object`. Where the real one would wait, the
// model's sets a member `bool would_wait`, and returns anything. Keep a history to about ten calls.
template <typename Object, typename Model>
class History {
 public:
  History(Object& object, Model initial) : object_(object), initial_(std::move(initial)) {}

  // Any thread may call this: history.call("pop()", [](auto& stack) { return stack.pop(); }).
  // The results must have == and suit show().
  template <typename Operation>
  auto call(const char* name, Operation operation) {
    auto* const call = new Call(with_result(std::move(operation)));
    call->name = name;
    log_.begin(call);
    call->value = call->operation(object_);
    log_.end(call);
    return call->value;
  }

  bool is_linearizable() const {
    return log_.has_sequential_order(&initial_, [](const void* model) -> std::shared_ptr<void> {
      return std::make_shared<Model>(*static_cast<const Model*>(model));
    });
  }

 private:
  template <typename Operation>
  static auto with_result(Operation operation) {
    return [operation](auto& target) {
      if constexpr (std::is_void_v<decltype(operation(target))>) {
        operation(target);
        return std::string_view("nothing");
      } else {
        return operation(target);
      }
    };
  }

  template <typename Operation>
  struct Call final : detail::RecordedCall {
    explicit Call(Operation given) : operation(std::move(given)) {}

    std::string result() const override { return show(value); }

    bool repeat_on(void* any) const override {
      Model& model = *static_cast<Model*>(any);
      const bool is_same = operation(model) == value;
      if constexpr (requires { model.would_wait; }) {
        return is_same && !model.would_wait;
      }
      return is_same;
    }

    Operation operation;
    std::invoke_result_t<Operation, Object&> value{};
  };

  Object& object_;
  Model initial_;
  detail::CallLog log_;
};

}  // namespace forkjoin
