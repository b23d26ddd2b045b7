#include "report/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

#include "report/activity.hpp"

namespace forkjoin {

void ProgressBar::operator()(const std::string& phase, std::size_t done, std::size_t all) {
  const auto now = std::chrono::steady_clock::now();
  started_ = done == 0 ? now : started_;
  if (isatty(STDERR_FILENO) == 0) {
    if (done > 0 && 10 * done / all > 10 * (done - 1) / all) {
      fmt::print(stderr, "{}: {} of {}\n", phase, done, all);
    }
    return;
  }
  if (done == all) {
    show_activity("");
    return;
  }
  constexpr std::size_t width = 30;
  std::string text = fmt::format("{} [{:<{}}] {} of {}", phase,
                                 std::string(width * done / all, '#'), width, done, all);
  if (done >= 3) {
    const double minutes = std::chrono::duration<double>(now - started_).count() / 60;
    text +=
        fmt::format(", about {} min left", std::lround(std::ceil(minutes * (all - done) / done)));
  }
  show_activity(text);
}

}  // namespace forkjoin
