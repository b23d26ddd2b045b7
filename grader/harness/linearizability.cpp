// The search of Wing and Gong: take any call that no other remaining call precedes, make it on a
// copy of the model, and go on with the rest if the results agree.
#include "forkjoin/linearizability.hpp"

#include <algorithm>
#include <vector>

#include "harness/explorer.hpp"

namespace forkjoin::detail {
namespace {

using Calls = std::vector<const RecordedCall*>;

bool precedes(const RecordedCall* first, const RecordedCall* second) {
  return explorer::is_linked() ? explorer::call_precedes(first, second)
                               : first->end < second->start;
}

bool can_be_ordered(const Calls& calls, const void* model, CallLog::CopyModel copy) {
  return calls.empty() || std::ranges::any_of(calls, [&](const RecordedCall* call) {
           if (std::ranges::any_of(calls,
                                   [&](const auto* other) { return precedes(other, call); })) {
             return false;
           }
           const std::shared_ptr<void> next = copy(model);
           Calls rest = calls;
           std::erase(rest, call);
           return call->repeat_on(next.get()) && can_be_ordered(rest, next.get(), copy);
         });
}

}  // namespace

CallLog::~CallLog() {
  for (const RecordedCall* call = last_; call != nullptr;) {
    delete std::exchange(call, call->next);
  }
}

void CallLog::begin(RecordedCall* call) {
  call->next = last_.exchange(call);
  call->start = ++clock_;
  if (explorer::is_linked()) {
    explorer::begin_call(call, call->name);
  }
}

void CallLog::end(RecordedCall* call) {
  call->end = ++clock_;
  if (explorer::is_linked()) {
    explorer::end_call(
        call, [](const void* any) { return static_cast<const RecordedCall*>(any)->result(); });
  }
}

bool CallLog::has_sequential_order(const void* model, CopyModel copy) const {
  bool has_order = false;
  std::string results;
  auto check = [&] {
    Calls calls;
    for (const RecordedCall* call = last_; call != nullptr; call = call->next) {
      calls.push_back(call);
    }
    std::ranges::sort(calls, {}, &RecordedCall::end);
    has_order = can_be_ordered(calls, model, copy);
    for (const RecordedCall* call : has_order ? Calls() : calls) {
      results +=
          (results.empty() ? "" : "; ") + std::string(call->name) + " gave " + call->result();
    }
  };
  if (explorer::is_linked()) {
    explorer::run_unobserved([](void* work) { (*static_cast<decltype(check)*>(work))(); }, &check);
  } else {
    check();
  }
  if (!has_order) {
    report_mismatch(
        {"results", results, "expected", "the results of making these calls one at a time"});
  }
  return has_order;
}

}  // namespace forkjoin::detail
