// One profile in watch mode, which is made while the screen goes on answering keys.
#pragma once

#include "study/live_run.hpp"
#include "study/profile_session.hpp"
#include "study/watch.hpp"

namespace forkjoin {

class LiveProfile {
 public:
  // The reference's code is shown after a pass, or `with_reference`.
  LiveProfile(const WatchContext& context, const Exercise& exercise, bool with_reference)
      : context_(context), exercise_(exercise), with_reference_(with_reference) {}

  // The first call starts it, and a later one saves it.
  void go_on(const Style& style);
  bool has_ended() const { return !outcome_.empty(); }

  // What is being done; at the end, the profile's screen or why there is none.
  std::string text(const Style& style) const;

 private:
  void start();

  const WatchContext& context_;
  const Exercise& exercise_;
  bool with_reference_;
  std::optional<ProfileSession> session_;
  std::optional<LiveRun> run_;  // It uses the session, so it must end first.
  std::string outcome_;
};

}  // namespace forkjoin
