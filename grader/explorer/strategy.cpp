#include "explorer/strategy.hpp"

#include <algorithm>
#include <charconv>

namespace forkjoin::explorer {

std::string to_text(const Schedule& schedule) {
  std::string text =
      std::to_string(schedule.rules.patience) + (schedule.rules.preempts_unlock ? ".1" : ".0");
  for (const Deviation& deviation : schedule.deviations) {
    text += "-" + std::to_string(deviation.thread) + "." + std::to_string(deviation.number) + "." +
            std::to_string(deviation.option);
  }
  return text;
}

std::optional<Schedule> parse_schedule(std::string_view text) {
  const auto read = [&](std::string_view separator, int& number) {
    if (!text.starts_with(separator)) {
      return false;
    }
    const auto [end, error] =
        std::from_chars(text.data() + separator.size(), text.data() + text.size(), number);
    text.remove_prefix(end - text.data());
    return error == std::errc() && number >= 0;
  };
  Schedule schedule;
  int preempts_unlock = 0;
  if (!read("", schedule.rules.patience) || !read(".", preempts_unlock) || preempts_unlock > 1) {
    return std::nullopt;
  }
  schedule.rules.preempts_unlock = preempts_unlock == 1;
  while (!text.empty()) {
    Deviation& next = schedule.deviations.emplace_back();
    if (!read("-", next.thread) || !read(".", next.number) || !read(".", next.option)) {
      return std::nullopt;
    }
  }
  return schedule;
}

Replay::Replay(const Schedule& schedule) : sorted_(schedule.deviations) {
  std::ranges::sort(sorted_);
}

int Replay::choose(const Choice& choice) {
  const auto found = std::ranges::lower_bound(sorted_, Deviation{choice.thread, choice.number, 0});
  const bool applies = found != sorted_.end() && found->thread == choice.thread &&
                       found->number == choice.number &&
                       std::ranges::count(choice.options, found->option) > 0;
  return applies ? found->option : choice.options[0];
}

}  // namespace forkjoin::explorer
