// A profile with all that its reports show besides: the screen, the page, the trace and JSON.
#pragma once

#include "course/answer.hpp"
#include "profile/profile.hpp"

namespace forkjoin {

enum class ReferenceCode : std::uint8_t {
  shown,
  on_request,  // The student has neither passed nor asked.
  absent,      // In a handout.
};

// The answer or the reference, for what shows both in the same way.
struct ProfileSide {
  const char* key;  // "answer" or "reference".
  std::string name;
  const RunProfile* run;
  const std::vector<SourceFile>* sources;
};

// Unless the reference's code is shown, none of it is in here, so no report can give it away.
struct ProfileReport {
  std::string exercise;
  fs::path course;
  fs::path file;             // The answer's main file.
  bool is_solution = false;  // The answer is the reference itself.
  Profile profile;
  ReferenceCode reference_code = ReferenceCode::on_request;
  std::vector<SourceFile> sources;
  std::vector<SourceFile> reference_sources;
  fs::path page;
  fs::path trace;  // Empty if there is no timeline.

  std::string answer_name() const { return is_solution ? "solution" : "yours"; }
  std::string reference_name() const { return profile.against_stub ? "stub" : "reference"; }
  std::vector<ProfileSide> sides() const;  // The answer first.
};

const char* name_of(Origin origin);
const char* name_of(TimelineSpan::Kind kind);

// The file of a diagnosis's lesson, and its anchor with the '#'. Both are empty if this copy of the
// course lacks the chapter.
struct LessonLink {
  fs::path file;
  std::string anchor;
};
LessonLink lesson_link(const ProfileReport& report, const Diagnosis& diagnosis);

// Bytes or operations in a second, beside the machine's limit. Each value is 0 if it is not known.
struct ProfileRate {
  double per_second = 0;
  double limit = 0;
  Origin origin = Origin::measured;

  double share() const { return limit > 0 ? per_second / limit : 0; }
};
ProfileRate byte_rate(const RunProfile& run);
ProfileRate flop_rate(const RunProfile& run);

// The reference's figure with the same key; null if there is none.
const Figure* reference_figure(const Profile& profile, const Figure& figure);

// When the last span ends or the last message arrives.
double timeline_seconds(const Timeline& timeline);
double seconds_in(const TimelineTrack& track, TimelineSpan::Kind kind);

// Three significant digits: "0.0123", "12.3", "1230", "1.23M". "-" if it is not finite.
std::string figure_text(double value);
std::string figure_text(const Figure& figure);  // With its unit.
std::string cell_text(const ProfileTable::Cell& cell);
std::string seconds_text(double seconds);  // "12.3 ms"
std::string share_text(double share);      // "12%"

// In quotes. It has no '<', so it cannot end a page's <script>.
std::string json_string(std::string_view text);

// The profile's command for a shell in the current folder.
std::string profile_command(const Profile& profile);

}  // namespace forkjoin
