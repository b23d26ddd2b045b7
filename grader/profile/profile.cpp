#include "profile/profile.hpp"

namespace forkjoin {

void remove_code(RunProfile& profile) {
  profile.diagnosis = {.bottleneck = profile.diagnosis.bottleneck};
  profile.hot_lines.clear();
  profile.tables.clear();
  profile.hot_loop.clear();
  profile.notes.clear();
  for (TimelineTrack& track : profile.timeline.tracks) {
    for (TimelineSpan& span : track.spans) {
      span.label.clear();
      span.place = {};
    }
  }
}

}  // namespace forkjoin
