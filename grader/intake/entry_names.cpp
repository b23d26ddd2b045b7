#include "intake/entry_names.hpp"

#include <fmt/format.h>

#include "assignment/unicode.hpp"
#include "intake/archive.hpp"

namespace forkjoin {
namespace {

Arrival arrival_at(const std::string& text, TimeStyle style) {
  // Without a zone there is no deadline either, and the time only puts attempts in order.
  style.zone = style.zone.empty() ? "UTC" : style.zone;
  const WrittenTime time = read_time(text, style);
  return time.problem == TimeProblem::none ? Arrival{.time = time.interval}
                                           : Arrival{.unreadable = text};
}

}  // namespace

std::optional<TopEntry> moodle_entry(const std::string& name) {
  // The folder of the students who are in no group has no number.
  static const Pattern form(R"((.*?)(?:_([0-9]+))?_assignsubmission_[a-z]+(?:_(.*))?)");
  const auto parts = form.groups(name);
  if (!parts) {
    return std::nullopt;
  }
  const std::string& number = (*parts)[2];
  return TopEntry{.owner = {.platform = Platform::moodle,
                            .id = number.empty() ? (*parts)[1] : number,
                            .name = (*parts)[1],
                            .is_anonymous = number.empty()},
                  .file_name = (*parts)[3]};
}

std::optional<TopEntry> canvas_entry(const std::string& name) {
  static const Pattern anonymous(
      R"((?-i)(LATE_)?anon_([A-Za-z0-9]{5})_(?:([0-9]+)_(.+)|(?:text|link)\.html))");
  static const Pattern named(R"((.*?)(_LATE)?_([0-9]+)_(?:([0-9]+)_(.+)|(?:text|link)\.html))");
  TopEntry entry{.owner = {.platform = Platform::canvas}};
  std::optional<Strings> parts = anonymous.groups(name);
  if (parts) {
    entry.owner.is_anonymous = true;
    parts->insert(parts->begin() + 1, "anonymous " + (*parts)[2]);
  } else if (parts = named.groups(name); !parts) {
    return std::nullopt;
  }
  entry.owner.name = (*parts)[1];
  entry.arrival.overdue = (*parts)[2].empty() ? marked_on_time : marked_late;
  entry.owner.id = (*parts)[3];
  entry.upload = leading_number<std::uint64_t>((*parts)[4]).value_or(0);
  entry.file_name = (*parts)[5].empty() ? "text.html" : (*parts)[5];
  return entry;
}

std::optional<TopEntry> blackboard_entry(const std::string& name, const TimeStyle& style) {
  static const Pattern form(R"((.+?_.+?)_(?:attempt|versuch|tentative|tentativa|intento|poging)_)"
                            R"((\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d)(?:_(.+)|\.txt)?)");
  const auto parts = form.groups(name);
  if (!parts) {
    return std::nullopt;
  }
  const Strings& part = *parts;
  return TopEntry{
      .owner = {.platform = Platform::blackboard, .id = part[1]},
      .file_name = part[6],
      .arrival = arrival_at(fmt::format("{} {}:{}:{}", part[2], part[3], part[4], part[5]), style)};
}

std::optional<TopEntry> brightspace_entry(const std::string& name, const TimeStyle& style) {
  static const Pattern form(R"(([0-9]+)-[0-9]+ - (.+?) ?- ((?:(?! - ).)*[0-9]{4}(?:(?! - ).)*?))"
                            R"( ([0-9]{1,2})[:_.h]?([0-9]{2})( ?[ap]\.?m\.?)?(?: - (.+))?)");
  const auto parts = form.groups(replace_all(name, "\u202f", " "));
  if (!parts) {
    return std::nullopt;
  }
  const Strings& part = *parts;
  return TopEntry{
      .owner = {.platform = Platform::brightspace, .id = part[1], .name = part[2]},
      .file_name = part[7],
      .arrival = arrival_at(fmt::format("{} {}:{}{}", part[3], part[4], part[5], part[6]), style)};
}

TopEntry plain_entry(const std::string& name, bool is_folder) {
  static const Pattern with_suffix(
      R"((.*?\p{L}.*?)(?:[-_ ]+(?:20\d\d[-_.]?\d\d?[-_.]?\d\d?|\d\d?[-_.]\d\d?[-_.]20\d\d)(?![0-9]).*| \(\d+\)))");
  const std::string id = is_folder ? name : archive_stem(name).value_or(name);
  const auto parts = with_suffix.groups(id);
  return {.owner = {.id = id, .name = parts ? (*parts)[1] : id},
          .file_name = is_folder ? "" : name};
}

}  // namespace forkjoin
