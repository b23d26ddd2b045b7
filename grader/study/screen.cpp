#include "study/screen.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdio>

#include "sandbox/process.hpp"
#include "support/files.hpp"

namespace forkjoin {
namespace {

// The second screen, no cursor, and no wrapping at the right edge; and back.
constexpr std::string_view take_over = "\x1b[?1049h\x1b[?25l\x1b[?7l";
constexpr std::string_view hand_back = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";

termios former_modes;
std::atomic<bool> suspension_asked = false;
std::atomic<bool> needs_setting_up = false;

// This and the next two are safe in a signal handler. A terminal that has gone is no error.
void put_on_screen(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(STDOUT_FILENO, text.data(), text.size());
    if (written < 0 && errno != EINTR && errno != EAGAIN) {
      return;
    }
    text.remove_prefix(written < 0 ? 0 : written);
  }
}

bool is_in_foreground() {
  const pid_t group = tcgetpgrp(STDIN_FILENO);
  return group <= 0 || group == getpgrp();
}

void restore_terminal() {
  put_on_screen(hand_back);
  if (is_in_foreground()) {
    tcsetattr(STDIN_FILENO, TCSANOW, &former_modes);
  }
}

void set_up_terminal() {
  termios modes = former_modes;
  modes.c_lflag &= ~(ICANON | ECHO);
  modes.c_iflag &= ~IXON;  // Ctrl-S, meant for the editor, would freeze the screen.
  modes.c_cc[VMIN] = 1;
  modes.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &modes);
  put_on_screen(take_over);
}

// The length of the key at the front; 0 if it has not all arrived.
std::size_t key_length(std::string_view bytes) {
  if (bytes[0] != '\x1b' || (bytes.size() > 1 && bytes[1] != '[' && bytes[1] != 'O')) {
    return 1;
  }
  const std::size_t last = bytes.find_first_not_of("0123456789;", 2);
  return last == std::string_view::npos ? 0 : last + 1;
}

}  // namespace

bool has_screen() {
  return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0 && is_in_foreground() &&
         environment_variable("TERM") != "dumb";
}

Size screen_size() {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row == 0 || size.ws_col == 0) {
    return {};
  }
  return {.rows = size.ws_row, .columns = size.ws_col};
}

Strings take_keys(std::string& bytes) {
  static const std::map<std::string, std::string> names = {
      {"A", "up"},       {"B", "down"},       {"C", "right"}, {"D", "left"},
      {"5~", "page-up"}, {"6~", "page-down"}, {"H", "home"},  {"1~", "home"},
      {"F", "end"},      {"4~", "end"},       {"7~", "home"}, {"8~", "end"}};
  Strings keys;
  while (!bytes.empty() && key_length(bytes) > 0) {
    const std::string key = bytes.substr(0, key_length(bytes));
    bytes.erase(0, key.size());
    if (key == "\n" || key == "\r") {
      keys.emplace_back("enter");
    } else if (key.size() == 1) {
      keys.push_back(key == "\x1b" ? "escape" : key);
    } else if (names.contains(key.substr(2))) {
      keys.push_back(names.at(key.substr(2)));
    }
  }
  return keys;
}

Screen::Screen() {
  std::fflush(nullptr);
  // After `bg` this waits for `fg`, and so does not take the shell's modes for the usual ones.
  do {
    throw_if_interrupted();
  } while (tcdrain(STDIN_FILENO) != 0 && errno == EINTR);
  require(tcgetattr(STDIN_FILENO, &former_modes) == 0, "read the terminal's settings");
  // Ctrl-C and its kin are not here: they unwind the stack.
  const auto restore_and_die = [](int signal) {
    restore_terminal();
    std::raise(signal);
  };
  for (const int signal : {SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV, SIGPIPE,
                           SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ, SIGSYS}) {
    handle(signal, restore_and_die, static_cast<int>(SA_RESETHAND));
  }
  handle(SIGTSTP, [](int) { suspension_asked = true; }, SA_RESTART);
  handle(SIGCONT, [](int) { needs_setting_up = true; }, SA_RESTART);
  handle(SIGWINCH, [](int) {}, SA_RESTART);
  set_up_terminal();
}

Screen::~Screen() {
  restore_terminal();
  for (const auto& [signal, action] : former_actions_) {
    sigaction(signal, &action, nullptr);
  }
}

void Screen::handle(int signal, void (*handler)(int), int flags) {
  struct sigaction& former = former_actions_[signal];
  sigaction(signal, nullptr, &former);
  if (former.sa_handler == SIG_DFL) {
    struct sigaction action = {};
    action.sa_handler = handler;
    action.sa_flags = flags;
    sigaction(signal, &action, nullptr);
  }
}

void Screen::show(const Strings& rows) {
  const bool was_stopped = needs_setting_up.exchange(false);
  if (was_stopped) {
    set_up_terminal();
  }
  if (const Size size = screen_size(); std::exchange(shown_size_, size) != size || was_stopped) {
    shown_.clear();
  }
  std::string changes;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (row >= shown_.size() || rows[row] != shown_[row]) {
      changes += fmt::format("\x1b[{};1H\x1b[K{}", row + 1, rows[row]);
    }
  }
  put_on_screen(changes);
  shown_ = rows;
}

Strings Screen::wait_for_keys(int milliseconds) {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
  const int ready = poll(&input, 1, milliseconds);
  if (suspension_asked.exchange(false)) {
    return {"suspend"};
  }
  if (ready <= 0) {
    // Nothing has followed an escape, so it was the key itself.
    return ready == 0 && std::exchange(unread_, "") == "\x1b" ? Strings{"escape"} : Strings();
  }
  std::array<char, 256> buffer;
  const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
  if (count <= 0) {
    return count < 0 && (errno == EINTR || errno == EAGAIN) ? Strings() : Strings{"closed"};
  }
  unread_.append(buffer.data(), count);
  if (contains(unread_, "\f")) {  // Ctrl-L.
    shown_.clear();
  }
  return take_keys(unread_);
}

}  // namespace forkjoin
