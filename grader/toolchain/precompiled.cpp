// Half of the time that g++ takes for an answer goes into parsing library headers. A precompiled
// header spares it that, but costs three times as much to make, so this is the ski rental problem:
// pay for parsing until that has cost as much as precompiling would have. For each compiler command
// the cache keeps a history of the preambles that had no exact match. A compilation uses the
// largest precompiled subset of its preamble. It first makes a larger one, which it has in common
// with others in the history, if together they would have saved what it costs. Both are measured in
// bytes of preprocessed text. So a file that is checked once makes none, and a class whose
// preambles all differ a little shares a few. A set leaves out the headers that add little to its
// others, so that it is a subset of more preambles.
//
// The files of one set of headers differ in their extensions:
//   .size   the bytes of its preprocessed text, and the set without its minor headers
//   .claim  while it is fresh, somebody is making the header or has found that it does not work
//   .gch    the header
//   .index  written last: the headers, their bytes, the digest of the stamps, and the inputs
#include "toolchain/precompiled.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "sandbox/process.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "toolchain/compiler_slot.hpp"
#include "toolchain/stamps.hpp"

namespace forkjoin {
namespace {

constexpr std::size_t uses_to_break_even = 3;
constexpr std::size_t longest_history = 64;
constexpr std::size_t least_text_bytes = 100'000;  // Less is parsed as fast as a header is loaded.
constexpr std::uintmax_t least_free_bytes = 4096 * megabyte;
constexpr std::chrono::minutes claim_lifetime(10);
constexpr std::chrono::hours unused_lifetime(24);
constexpr std::size_t least_share_percent = 10;  // Of a set's text. A header with less is minor.
constexpr std::string_view end_of_header = "forkjoin_end_of_header";
constexpr const char* preamble_file = "preamble.h";

fs::path with_extension(fs::path entry, const char* extension) {
  return entry.replace_extension(extension);
}

struct HeaderIndex {
  fs::path entry;
  Strings headers;
  std::size_t text_bytes = 0;
  std::string stamps;
  Strings inputs;
};

// A compilation that had no exact match.
struct PreambleMiss {
  Strings headers;
  std::size_t precompiled_bytes = 0;
};

struct MeasuredSet {
  Strings headers;             // Without the minor ones.
  std::size_t text_bytes = 0;  // 0 if one of them cannot be found.
};

// In reverse order, so that small headers such as <array> and <cstdint> tend to come after those
// that include them.
std::string includes_of(const Strings& headers, const std::string& after_each) {
  std::string text;
  for (const std::string& header : headers) {
    text.insert(0, fmt::format("#include <{}>\n{}", header, after_each));
  }
  return text;
}

// `text` is that of includes_of(), preprocessed, with `end_of_header` after each header.
MeasuredSet without_minor_headers(const Strings& headers, std::string_view text) {
  const std::size_t least_bytes = text.size() * least_share_percent / 100;
  MeasuredSet set;
  for (auto header = headers.rbegin(); header != headers.rend(); ++header) {
    if (const std::size_t bytes = before(text, end_of_header).size(); bytes >= least_bytes) {
      set.headers.insert(set.headers.begin(), *header);
      set.text_bytes += bytes;
    }
    text = after(text, end_of_header);
  }
  return set;
}

// The header's own stamp has no time of change, which each hard link to it sets.
std::string stamps_digest(const fs::path& entry, const Strings& inputs) {
  std::error_code missing;
  const fs::path header = with_extension(entry, ".gch");
  std::string stamps = fmt::format("{} {}", fs::file_size(header, missing),
                                   fs::last_write_time(header, missing).time_since_epoch().count());
  for (const std::string& input : inputs) {
    stamps += input + stamp_of(input);
  }
  return digest(stamps);
}

void remove_header(const fs::path& entry) {
  std::error_code ignored;
  fs::remove(with_extension(entry, ".index"), ignored);
  fs::remove(with_extension(entry, ".gch"), ignored);
}

// Keeps the most recently used. A header with no index is being made, or was left by a crash.
void evict_headers(const fs::path& store, std::uintmax_t cache_bytes) {
  std::vector<std::pair<fs::file_time_type, fs::path>> headers;
  std::error_code gone;
  for (const fs::path& folder : entries_of(store)) {
    for (const fs::path& file : entries_of(folder)) {
      if (file.extension() == ".gch") {
        headers.emplace_back(std::max(fs::last_write_time(with_extension(file, ".index"), gone),
                                      fs::last_write_time(file, gone)),
                             file);
      }
    }
  }
  std::ranges::sort(headers, std::greater());
  std::uintmax_t total = 0;
  for (const auto& [used, file] : headers) {
    const std::uintmax_t bytes = fs::file_size(file, gone);
    total += gone ? 0 : bytes;
    if (total > cache_bytes || fs::file_time_type::clock::now() - used > unused_lifetime) {
      remove_header(file);
    }
  }
}

// The headers of one compiler command.
class HeaderShelf {
 public:
  HeaderShelf(const Machine& machine, const Preamble& preamble)
      : machine_(machine), preamble_(preamble) {
    const ForcedHeader forced = preamble.forced.value_or(ForcedHeader());
    folder_ = machine.cache() / "precompiled" /
              command_key(machine, preamble.command + Strings{forced.name, forced.text});
  }

  std::optional<HeaderIndex> best_match() const {
    std::vector<HeaderIndex> subsets;
    for (const fs::path& file : entries_of(folder_)) {
      const Strings lines =
          file.extension() == ".index" ? lines_of(try_read_file(file).value_or("")) : Strings();
      if (lines.size() > 3 && std::ranges::includes(preamble_.headers, words_of(lines[0]))) {
        subsets.push_back({file, words_of(lines[0]),
                           leading_number<std::size_t>(lines[1]).value_or(0), lines[2],
                           Strings(lines.begin() + 3, lines.end())});
      }
    }
    std::ranges::sort(subsets, std::greater(), &HeaderIndex::text_bytes);
    const auto current = std::ranges::find_if(subsets, [&](const HeaderIndex& index) {
      return index.entry.stem() == entry_for(index.headers).stem() &&
             index.stamps == stamps_digest(index.entry, index.inputs);
    });
    return current == subsets.end() ? std::nullopt : std::optional(*current);
  }

  // Records the miss. Returns the headers that the caller should now precompile, if any.
  MeasuredSet claim_after_miss(const HeaderIndex& used) const {
    fs::create_directories(folder_);
    const Descriptor lock = lock_file(folder_ / "lock", throw_if_interrupted);
    std::vector<PreambleMiss> history = read_history();
    history.push_back({preamble_.headers, used.text_bytes});
    const Strings subset = largest_common_subset(history);
    if (is_claimed(subset)) {
      return {};
    }
    MeasuredSet common =
        std::ranges::includes(used.headers, subset) ? MeasuredSet() : measure(subset);
    if (is_claimed(common.headers)) {
      return {};
    }
    if (pays_off(common, history) && fs::space(folder_).available >= least_free_bytes) {
      claim(common.headers);
      std::erase_if(history, [&](const PreambleMiss& miss) {
        return std::ranges::includes(miss.headers, common.headers);
      });
    } else {
      common = {};
    }
    write_history(history);
    return common;
  }

  // If that fails the claim stays, so that it is not tried again at once.
  void precompile(const MeasuredSet& set) const {
    const Strings& headers = set.headers;
    const fs::path entry = entry_for(headers);
    const fs::path header = with_extension(entry, ".gch");
    remove_header(entry);
    try {
      const TemporaryFolder folder;
      const auto started = fs::last_write_time(folder.path());
      const Outcome outcome = compile(
          includes_of(headers, ""), {"-c", "-MD", "-MF", "inputs.d", "-o", header}, folder.path());
      Strings inputs = parse_dependencies(try_read_file(folder.path() / "inputs.d").value_or(""));
      std::erase_if(inputs, [](const std::string& input) { return !input.starts_with('/'); });
      const std::string stamps = stamps_digest(entry, inputs);
      // Each file that uses the header would have to repeat a warning.
      if (!outcome.succeeded() || !outcome.errors.empty() || any_edited_since(inputs, started)) {
        remove_header(entry);
        return;
      }
      fs::permissions(header, static_cast<fs::perms>(0444));
      const Descriptor written(open(header.c_str(), O_RDONLY | O_CLOEXEC));
      require(fsync(written.get()) == 0, "write " + header.string());
      write_file(
          with_extension(entry, ".index"),
          join(Strings{join(headers, " "), std::to_string(set.text_bytes), stamps} + inputs, "\n"));
    } catch (const Interrupted&) {
      remove_header(entry);
      fs::remove(with_extension(entry, ".claim"));
      throw;
    }
    fs::remove(with_extension(entry, ".claim"));
  }

  fs::path store() const { return folder_.parent_path(); }

 private:
  fs::path entry_for(const Strings& headers) const { return folder_ / digest(join(headers, " ")); }

  std::vector<PreambleMiss> read_history() const {
    std::vector<PreambleMiss> history;
    for (const std::string& line : lines_of(try_read_file(folder_ / "history").value_or(""))) {
      history.push_back(
          {words_of(after(line, " ")), leading_number<std::size_t>(line).value_or(0)});
      std::ranges::sort(history.back().headers);
    }
    return history;
  }

  void write_history(const std::vector<PreambleMiss>& history) const {
    std::string text;
    for (std::size_t i = history.size() - std::min(history.size(), longest_history);
         i < history.size(); ++i) {
      text += fmt::format("{} {}\n", history[i].precompiled_bytes, join(history[i].headers, " "));
    }
    write_file(folder_ / "history", text);
  }

  // Of this preamble and enough others to break even.
  Strings largest_common_subset(const std::vector<PreambleMiss>& history) const {
    std::set<Strings> subsets;
    for (const PreambleMiss& other : history) {
      Strings common;
      std::ranges::set_intersection(preamble_.headers, other.headers, std::back_inserter(common));
      subsets.insert(std::move(common));
    }
    Strings largest;
    for (const Strings& common : subsets) {
      const std::size_t uses = std::ranges::count_if(history, [&](const PreambleMiss& miss) {
        return std::ranges::includes(miss.headers, common);
      });
      if (uses >= uses_to_break_even && common.size() > largest.size()) {
        largest = common;
      }
    }
    return largest;
  }

  static bool pays_off(const MeasuredSet& set, const std::vector<PreambleMiss>& history) {
    const std::size_t bytes = set.text_bytes;
    std::size_t saved = 0;
    for (const PreambleMiss& miss : history) {
      if (std::ranges::includes(miss.headers, set.headers)) {
        saved += bytes - std::min(bytes, miss.precompiled_bytes);
      }
    }
    return bytes >= least_text_bytes && saved >= uses_to_break_even * bytes;
  }

  MeasuredSet measure(const Strings& headers) const {
    const fs::path note = with_extension(entry_for(headers), ".size");
    const std::string known = try_read_file(note).value_or("");
    if (const Strings kept = words_of(after(known, " "));
        !kept.empty() && std::ranges::includes(headers, kept)) {
      return {kept, leading_number<std::size_t>(known).value_or(0)};
    }
    const TemporaryFolder folder;
    const Outcome outcome = compile(includes_of(headers, std::string(end_of_header) + "\n"),
                                    {"-E", "-P", "-o", "text.ii"}, folder.path());
    if (!outcome.succeeded()) {
      claim(headers);
      return {};
    }
    MeasuredSet set = without_minor_headers(headers, read_file(folder.path() / "text.ii"));
    write_file(note, fmt::format("{} {}", set.text_bytes, join(set.headers, " ")));
    return set;
  }

  void claim(const Strings& headers) const {
    write_file(with_extension(entry_for(headers), ".claim"), "");
  }

  bool is_claimed(const Strings& headers) const {
    std::error_code none;
    const auto claimed = fs::last_write_time(with_extension(entry_for(headers), ".claim"), none);
    return !none && std::chrono::abs(fs::file_time_type::clock::now() - claimed) < claim_lifetime;
  }

  Outcome compile(const std::string& text, const Strings& flags, const fs::path& folder) const {
    write_file(folder / preamble_file, text);
    Strings arguments = preamble_.command + flags;
    if (preamble_.forced) {
      write_file(folder / preamble_.forced->name, preamble_.forced->text);
      arguments = arguments + Strings{"-include", preamble_.forced->name};
    }
    Command command = machine_.tool(arguments + Strings{"-x", "c++-header", preamble_file}, folder);
    command.isolation = Isolation();
    command.limits.seconds = 300;
    const CompilerSlot slot(machine_);
    return run(command);
  }

  const Machine& machine_;
  const Preamble& preamble_;
  fs::path folder_;
};

// The confined compiler may not look into the cache. No preamble.h lies beside the header, so g++
// fails if it cannot use it.
PrecompiledHeader lend_header(const HeaderIndex& index, const fs::path& folder) {
  const fs::path header = with_extension(index.entry, ".gch");
  const fs::path lent = folder / (std::string(preamble_file) + ".gch");
  fs::create_directory(folder);
  fs::permissions(folder, static_cast<fs::perms>(0755));
  std::error_code failure;
  fs::create_hard_link(header, lent, failure);
  if (failure) {  // It is on another file system, or another user's.
    fs::copy_file(header, lent);
  }
  fs::last_write_time(index.entry, fs::file_time_type::clock::now(), failure);
  return {{"-include", folder / preamble_file}, {folder}, index.inputs, index.entry};
}

PrecompiledHeader find_or_make_header(const Machine& machine, const Preamble& preamble,
                                      const fs::path& folder, std::uintmax_t cache_bytes) {
  try {
    const HeaderShelf shelf(machine, preamble);
    std::optional<HeaderIndex> best = shelf.best_match();
    if (!best || best->headers != preamble.headers) {
      if (const MeasuredSet set = shelf.claim_after_miss(best.value_or(HeaderIndex()));
          !set.headers.empty()) {
        shelf.precompile(set);
        evict_headers(shelf.store(), cache_bytes);
        best = shelf.best_match();
      }
    }
    return best ? lend_header(*best, folder) : PrecompiledHeader();
  } catch (const std::system_error&) {
    return {};  // The cache is full or read-only, or the header was just evicted.
  }
}

// The claim keeps it from being made again at once, on a machine where g++ cannot load any.
void discard_header(const fs::path& entry) {
  remove_header(entry);
  const Descriptor claim(open(with_extension(entry, ".claim").c_str(),
                              O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
}

}  // namespace

PrecompiledHeaders::PrecompiledHeaders(const Machine& machine, std::uintmax_t cache_bytes)
    : machine_(machine), cache_bytes_(cache_bytes) {
  fs::permissions(folder_.path(), static_cast<fs::perms>(0711));
}

const PrecompiledHeader& PrecompiledHeaders::header_for(const Preamble& preamble) {
  Loan* loan = nullptr;
  {
    const std::scoped_lock lock(loans_mutex_);
    loan = &loans_[preamble.command + preamble.headers];
  }
  const std::scoped_lock lock(loan->mutex);
  if (!loan->header) {
    loan->header =
        find_or_make_header(machine_, preamble, folder_.path() / random_name(), cache_bytes_);
  }
  return *loan->header;
}

Outcome PrecompiledHeaders::compile(const Preamble& preamble, const Compile& compile) {
  if (preamble.headers.empty()) {
    return compile({});
  }
  const PrecompiledHeader& header = header_for(preamble);
  Outcome first = compile(header);
  if (header.flags.empty() || first.succeeded() || first.ending != Ending::exited) {
    return first;
  }
  // An answer's builds nearly always fail alike, and one of them can then speak for all.
  const std::scoped_lock lock(failures_mutex_);
  if (const auto known = failures_.find(first.errors); known != failures_.end()) {
    return known->second;
  }
  Outcome second = compile({});
  if (second.succeeded()) {
    discard_header(header.entry);
  } else if (contains(first.errors, ": error: ")) {
    failures_[first.errors] = second;
  }
  return second;
}

}  // namespace forkjoin
