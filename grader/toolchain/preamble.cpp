// A file's preamble is the run of #include lines at its top. The C++ standard lets a file include
// library headers in any order and more than once, so including some of them ahead of the file adds
// no name that the file would lack, and none of the file's macros can have come first. The scanner
// follows headers in quotes, since a file often begins with one. It ends the preamble at anything
// else, and wherever it is unsure how the compiler would read the text: a preamble that is too
// short only costs time.
#include "toolchain/preamble.hpp"

#include <algorithm>
#include <set>

namespace forkjoin {
namespace {

// Each means the same whichever of the others comes before it.
constexpr const char* order_independent_headers =
    "algorithm any array atomic barrier bit bitset cassert cctype cerrno cfenv cfloat charconv "
    "chrono cinttypes climits cmath compare complex concepts condition_variable coroutine csignal "
    "cstdarg cstddef cstdint cstdio cstdlib cstring ctime deque exception execution filesystem "
    "format forward_list fstream functional future initializer_list iomanip ios iosfwd iostream "
    "istream iterator latch limits list map memory memory_resource mutex new numbers numeric "
    "optional ostream queue random ranges ratio regex semaphore set shared_mutex source_location "
    "span sstream stack stdexcept stop_token string string_view syncstream system_error thread "
    "tuple type_traits typeinfo unordered_map unordered_set utility valarray variant vector "
    "version bits/stdc++.h experimental/simd assert.h errno.h float.h limits.h math.h stddef.h "
    "stdint.h stdio.h stdlib.h string.h time.h fcntl.h pthread.h sched.h semaphore.h unistd.h "
    "sys/resource.h immintrin.h mpi.h omp.h gtest/gtest.h benchmark/benchmark.h";

bool is_order_independent(std::string_view name) {
  static const Strings listed = words_of(order_independent_headers);
  const auto has_form = [&](std::string_view folder, std::string_view extension) {
    return name.starts_with(folder) &&
           name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_", folder.size()) ==
               name.size() - extension.size() &&
           name.ends_with(extension);
  };
  return std::ranges::count(listed, name) > 0 || has_form("forkjoin/", ".hpp") ||
         has_form("thrust/", ".h") || has_form("thrust/iterator/", ".h");
}

// Reads directives from the start of one file.
class DirectiveReader {
 public:
  // A backslash or its trigraph can join two lines, and a lone carriage return ends one.
  explicit DirectiveReader(std::string_view source)
      : text_(replace_all(std::string(source), "\r\n", "\n")), rest_(text_) {
    rest_ = before(rest_.substr(0, rest_.find_first_of("\\\r")), "?\?/");
    is_cut_ = rest_.size() < text_.size();
  }
  DirectiveReader(const DirectiveReader&) = delete;
  DirectiveReader& operator=(const DirectiveReader&) = delete;
  ~DirectiveReader() = default;

  // The next header's name with its opening < or ", unless something else comes first.
  std::optional<std::string> next_include() {
    while (true) {
      skip_space(" \t\n");
      const std::string_view start = rest_;
      if (take("#") && take("pragma ") && take("once") && is_at_line_end()) {
        continue;
      }
      rest_ = start;
      if (take("#") && take("include")) {
        if (const std::string_view name = take_header_name(); !name.empty() && is_at_line_end()) {
          return std::string(name);
        }
      }
      rest_ = start;
      return std::nullopt;
    }
  }

  bool is_at_end() const { return rest_.empty() && !is_cut_; }
  bool may_hold_more_directives() const {
    return is_cut_ || contains(rest_, "#") || contains(rest_, "%:") || contains(rest_, "_Pragma");
  }

 private:
  void skip_space(std::string_view blanks) {
    while (!rest_.empty()) {
      if (contains(blanks, rest_.substr(0, 1))) {
        rest_.remove_prefix(1);
      } else if (rest_.starts_with("//")) {
        rest_.remove_prefix(before(rest_, "\n").size());
      } else if (rest_.starts_with("/*") && contains(rest_.substr(2), "*/")) {
        rest_ = after(rest_.substr(2), "*/");
      } else {
        return;
      }
    }
  }

  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) {
      return false;
    }
    rest_.remove_prefix(word.size());
    skip_space(" \t");
    return true;
  }

  std::string_view take_header_name() {
    const bool is_angled = rest_.starts_with('<');
    const std::size_t end = rest_.find_first_of(is_angled ? ">\n" : "\"\n", 1);
    if ((!is_angled && !rest_.starts_with('"')) || end == std::string_view::npos ||
        rest_[end] == '\n') {
      return {};
    }
    const std::string_view name = rest_.substr(0, end);
    take(rest_.substr(0, end + 1));
    return name;
  }

  bool is_at_line_end() const { return is_at_end() || rest_.starts_with('\n'); }

  std::string text_;
  std::string_view rest_;
  bool is_cut_ = false;
};

class PreambleScanner {
 public:
  explicit PreambleScanner(const LocalHeaders& local_headers) : local_headers_(local_headers) {}

  // Returns whether the preamble goes on after this file.
  bool scan(const LocalHeader& file) {
    DirectiveReader reader(file.text);
    while (const std::optional<std::string> include = reader.next_include()) {
      const std::string name = include->substr(1);
      if (!(include->starts_with('<') ? add_library_header(name) : scan_local_header(name))) {
        return false;
      }
    }
    // A student's declarations might compile only because a later header was moved before them.
    return file.is_the_courses ? !reader.may_hold_more_directives() : reader.is_at_end();
  }

  Strings headers() const { return {headers_.begin(), headers_.end()}; }

 private:
  bool add_library_header(const std::string& name) {
    const bool is_movable = is_order_independent(name);
    if (is_movable) {
      headers_.insert(name);
    }
    return is_movable;
  }

  // In another folder, the names that a header includes would mean other files.
  bool scan_local_header(const std::string& name) {
    if (contains(name, "/") || !visited_.insert(name).second) {
      return false;
    }
    const std::optional<LocalHeader> header = local_headers_(name);
    return header && scan(*header);
  }

  const LocalHeaders& local_headers_;
  std::set<std::string> headers_;
  std::set<std::string> visited_;
};

}  // namespace

Strings preamble_headers(std::string_view source, const LocalHeaders& local_headers) {
  PreambleScanner scanner(local_headers);
  scanner.scan({.text = std::string(source)});
  return scanner.headers();
}

Strings preamble_of_file(const fs::path& file, const Paths& folders) {
  const auto local_header = [&](const std::string& name) -> std::optional<LocalHeader> {
    Paths searched = folders;
    searched.insert(searched.begin(), file.parent_path());
    for (const fs::path& folder : searched) {
      if (const std::optional<std::string> text = try_read_file(folder / name)) {
        return LocalHeader{*text, std::ranges::count(folders, folder) > 0};
      }
    }
    return std::nullopt;
  };
  return preamble_headers(read_file(file), local_header);
}

}  // namespace forkjoin
