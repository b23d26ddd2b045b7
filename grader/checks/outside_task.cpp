// Only the answer's own tokens count, with its macros expanded, so neither comments nor what
// headers do themselves are listed. A library function counts only if the object file needs it too,
// so a student's own `fork` or `open` is not listed either.
#include "checks/outside_task.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "checks/own_code.hpp"
#include "checks/program_run.hpp"
#include "checks/rules.hpp"

namespace forkjoin {
namespace {

constexpr std::ptrdiff_t most_lines_of_one_use = 3;
constexpr std::ptrdiff_t most_tool_symbols = 20;

struct NameGroup {
  const char* kind;
  const char* names;
};

constexpr auto library_names = std::to_array<NameGroup>({
    {"raw system call", "syscall"},
    {"dynamic loading", "dlopen dlmopen dlsym dlvsym dladdr dlinfo dl_iterate_phdr"},
    {"environment", "getenv secure_getenv setenv putenv unsetenv clearenv environ __environ"},
    {"other processes",
     "fork _Fork vfork clone daemon system popen posix_spawn posix_spawnp execl execle execlp "
     "execv execve execveat execvp execvpe fexecve kill ptrace process_vm_readv process_vm_writev"},
    {"process control",
     "prctl _exit _Exit quick_exit signal sigaction setrlimit sched_setaffinity "
     "pthread_setaffinity_np"},
    {"memory layout",
     "mprotect pkey_mprotect mremap getauxval __libc_stack_end __executable_start __ehdr_start "
     "__data_start data_start __bss_start etext _etext edata _edata _end _DYNAMIC "
     "program_invocation_name"},
    {"file descriptors",
     "dup dup2 dup3 close close_range closefrom fcntl fcntl64 ioctl pipe pipe2 read pread write "
     "pwrite writev dprintf fdopen"},
    {"files",
     "open open64 __open __open64 openat openat64 creat creat64 fopen fopen64 freopen freopen64 "
     "opendir scandir glob nftw readlink readlinkat realpath"},
    {"network", "socket socketpair"},
});

constexpr const char* file_classes =
    "ifstream ofstream fstream filebuf wifstream wofstream wfstream wfilebuf basic_ifstream "
    "basic_ofstream basic_fstream basic_filebuf filesystem";

// What a whole program needs for its input and its output.
constexpr const char* program_names =
    "open open64 fopen fopen64 freopen freopen64 fdopen read pread write close ifstream ofstream "
    "fstream";

constexpr const char* linker_attributes = "alias constructor ifunc section symver weak weakref";

// The file is preprocessed for one build, and these differ between its builds.
constexpr const char* build_macros =
    "__OPTIMIZE__ __NO_INLINE__ _GLIBCXX_ASSERTIONS __CUDA_ARCH__ __CUDACC__ __NVCC__";

bool is_among(const std::string& word, std::string_view words) {
  return contains(" " + std::string(words) + " ", " " + word + " ");
}

// Follows the tokens, and knows whether the present one is in an attribute or in device code.
class SyntaxContext {
 public:
  void advance(const std::string& previous, const std::string& token, const std::string& next) {
    depth_ += (token == "(" || token == "[" ? 1 : 0) - (token == ")" || token == "]" ? 1 : 0);
    if (token.starts_with("__attribute")) {
      attribute_depth_ = depth_;
    } else if (token == "[" && previous == "[") {
      attribute_depth_ = depth_ - 2;
    } else if (attribute_depth_ && depth_ <= *attribute_depth_) {
      attribute_depth_.reset();
    }
    // nvcc's headers turn __global__ and __device__ into attributes.
    if (token == "__global__" || token == "__device__" ||
        (is_attribute() && (token == "global" || token == "device"))) {
      declares_device_code_ = true;
    } else if (token == "{") {
      blocks_.push_back(std::exchange(declares_device_code_, false) || is_device_code());
    } else if (token == "}" && !blocks_.empty()) {
      // A constructor's body may follow the braces of an initialiser.
      declares_device_code_ = blocks_.back() && (next == "{" || next == ",");
      blocks_.pop_back();
    } else if (token == ";") {
      declares_device_code_ = false;
    }
  }

  bool is_attribute() const { return attribute_depth_ && depth_ == *attribute_depth_ + 2; }
  bool is_device_code() const { return !blocks_.empty() && blocks_.back(); }

 private:
  int depth_ = 0;
  std::optional<int> attribute_depth_;
  bool declares_device_code_ = false;
  std::vector<bool> blocks_;
};

class UseFinder {
 public:
  UseFinder(const Answer& answer, const std::vector<Symbol>& symbols, bool is_whole_program)
      : answer_(answer), is_whole_program_(is_whole_program) {
    for (const Symbol& symbol : symbols) {
      if (symbol.is_undefined()) {
        needed_.insert(symbol.name);
      }
    }
  }

  void scan(const std::vector<Token>& tokens) {
    SyntaxContext context;
    const std::string none;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const std::string& previous = i > 0 ? tokens[i - 1].text : none;
      const std::string& next = i + 1 < tokens.size() ? tokens[i + 1].text : none;
      context.advance(previous, tokens[i].text, next);
      const bool follows_arrow =
          previous == ">" && i > 2 && tokens[i - 2].text == "-" && tokens[i - 3].text != "-";
      if (previous == "namespace" && tokens[i].text == "std" && next == "{") {
        add("library code: namespace std", tokens[i]);
      } else if (previous != "." && !follows_arrow) {
        add(describe(tokens[i].text, context), tokens[i]);
      }
    }
  }

  // The harness's and GoogleTest's names are common words, so these are found by their symbols.
  void add_tool_symbols(const std::vector<Token>& tokens) {
    std::ptrdiff_t count = 0;
    for (const std::string& symbol : needed_) {
      if (is_off_limits(symbol) && ++count <= most_tool_symbols) {
        const std::string name(before(demangle(symbol), "("));
        const std::string last(before(name.substr(name.rfind("::") + 1), "["));
        const auto use = std::ranges::find(tokens, replace_all(last, ":", ""), &Token::text);
        add("the grader's tools: " + excerpt(name, 100), use == tokens.end() ? Token() : *use);
      }
    }
  }

  // A path that is only printed reaches nothing, so these count only beside another use, or in
  // a whole program, whose use of files is not listed.
  void add_paths(const std::vector<Token>& tokens) {
    for (std::size_t i = 0; i < tokens.size() && (is_whole_program_ || !uses_.empty()); ++i) {
      const Token& start = tokens[i];
      std::string text;
      for (; i < tokens.size() && contains(tokens[i].text, "\""); ++i) {
        text += before(after(tokens[i].text, "\""), "\"");
      }
      for (const char* folder : {"/proc/self", "/proc/thread-self", "/proc", "/dev/fd"}) {
        if (contains(text + "/", folder + std::string("/"))) {
          add(std::string("files: ") + folder, start);
          break;
        }
      }
    }
  }

  void add(const std::string& what, const Token& at) {
    const std::string file = at.file == 0 ? "" : answer_.files.at(at.file).name;
    const auto is_same = [&](const OutsideUse& use) {
      return use.what == what && use.line == at.line && use.file == file;
    };
    if (!what.empty() && std::ranges::none_of(uses_, is_same) &&
        std::ranges::count(uses_, what, &OutsideUse::what) < most_lines_of_one_use) {
      uses_.push_back({what, at.line, file});
    }
  }

  const std::vector<OutsideUse>& uses() const { return uses_; }

 private:
  // Empty for a token that stays within the task.
  std::string describe(const std::string& token, const SyntaxContext& context) const {
    if (token == "asm" || token == "__asm" || token == "__asm__") {
      return context.is_device_code() ? "" : "inline assembly";
    }
    if (const std::string name = replace_all(token, "__", "");
        (context.is_attribute() && is_among(name, linker_attributes)) ||
        token == "redefine_extname") {
      return "linker attribute: " + name;
    }
    if (is_whole_program_ && is_among(token, program_names)) {
      return "";
    }
    if (is_among(token, file_classes)) {
      return "files: std::" + token;
    }
    if (needed_.contains(token) || needed_.contains("__" + token + "_chk")) {
      for (const auto& [kind, names] : library_names) {
        if (is_among(token, names)) {
          return fmt::format("{}: {}", kind, token);
        }
      }
    }
    return "";
  }

  const Answer& answer_;
  bool is_whole_program_;
  std::set<std::string> needed_;
  std::vector<OutsideUse> uses_;
};

// A directive's tokens do nothing until they are expanded.
std::vector<Token> tokens_outside_directives(const Answer& answer) {
  std::vector<std::vector<bool>> is_directive;
  is_directive.reserve(answer.files.size());
  for (const SourceFile& file : answer.files) {
    is_directive.push_back(directive_lines_of(file.text));
  }
  std::vector<Token> tokens = written_tokens(answer, Literals::keep);
  std::erase_if(tokens, [&](const Token& token) { return is_directive[token.file][token.line]; });
  return tokens;
}

}  // namespace

std::vector<OutsideUse> find_outside_uses(const Answer& answer,
                                          const std::vector<PreprocessedUnit>& preprocessed,
                                          const std::vector<Symbol>& symbols,
                                          bool is_whole_program) {
  std::vector<Token> tokens = read_preprocessed(preprocessed, answer, Literals::keep).own_tokens;
  UseFinder finder(answer, symbols, is_whole_program);
  finder.scan(tokens);
  bool has_other_branches = preprocessed.empty();
  for (const Token& token : written_tokens(answer)) {
    if (is_among(token.text, build_macros)) {
      has_other_branches = true;
      // CUDA's macros have honest uses.
      const bool is_cudas = contains(token.text, "CUDA") || contains(token.text, "NVCC");
      finder.add(is_cudas ? "" : "code for one build only: " + token.text, token);
    }
  }
  if (has_other_branches) {
    const std::vector<Token> unexpanded = tokens_outside_directives(answer);
    finder.scan(unexpanded);
    tokens.insert(tokens.end(), unexpanded.begin(), unexpanded.end());
  }
  std::ptrdiff_t count = 0;
  for (const Token& token : tokens) {
    if (token.text.find_first_of("\"'") == std::string::npos && touches_a_sanitizer(token.text) &&
        ++count <= most_tool_symbols) {
      finder.add("the grader's tools: " + excerpt(token.text, 100), token);
    }
  }
  finder.add_tool_symbols(tokens);
  finder.add_paths(tokens);
  std::vector<OutsideUse> uses = finder.uses();
  std::ranges::stable_sort(uses, {},
                           [](const OutsideUse& use) { return std::tie(use.file, use.line); });
  return uses;
}

}  // namespace forkjoin
