// Weighted sampling without replacement, after Efraimidis and Spirakis: each mutation's priority is
// its weight divided by an exponential random number, and the highest is taken first. An operator's
// weight is shared among its mutations, so that many loops do not crowd out one barrier. Each
// mutation that is tried or accepted lowers the priority of those like it, which varies the quiz.
#include "quiz/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/digest.hpp"
#include "support/encoding.hpp"

namespace forkjoin {
namespace {

constexpr double factor_for_own_chapter = 2;
constexpr double factor_for_general_operator = 0.25;  // It has no lesson of its own.
constexpr double factor_for_line_of_stub = 0.25;
constexpr double factor_for_input_and_output = 0.1;
constexpr double factor_after_attempt = 0.3;
constexpr double factor_after_same_operator = 0.05;
constexpr double factor_after_same_line = 0.1;

// A whole program has many such lines, and they are not what its exercise is about.
bool is_input_or_output(const std::string& line) {
  static const Strings names = words_of("argc argv scanf printf std::cin cout cerr exit(");
  return std::ranges::any_of(names, [&](const std::string& name) { return contains(line, name); });
}

std::set<std::string> trimmed_stub_lines(const Exercise& exercise) {
  std::set<std::string> lines;
  for (const std::string& name : exercise.files()) {
    const fs::path stub = exercise.pristine_stub().parent_path() / name;
    for (const std::string& line : lines_of(decode_text(try_read_file(stub).value_or("")))) {
      lines.emplace(trim(line));
    }
  }
  return lines;
}

}  // namespace

double seeded_fraction(std::uint64_t seed, std::string_view purpose) {
  const std::string bits = digest(fmt::format("{} {}", seed, purpose)).substr(0, 8);
  return (static_cast<double>(std::stoull(bits, nullptr, 16)) + 0.5) / 0x1p32;
}

MutationDraw::MutationDraw(std::vector<Mutation> mutations, const Exercise& exercise,
                           const Answer& answer, std::uint64_t seed) {
  std::map<std::string_view, double> count_by_operator;
  for (const Mutation& mutation : mutations) {
    ++count_by_operator[mutation.kind.name];
  }
  const std::set<std::string> given = trimmed_stub_lines(exercise);
  std::vector<Strings> lines;
  for (const SourceFile& file : answer.files) {
    lines.push_back(split(file.text + "\n", '\n'));
  }
  for (Mutation& mutation : mutations) {
    double weight = mutation.kind.weight / count_by_operator[mutation.kind.name];
    if (before(mutation.kind.lesson, "#") == exercise.chapter) {
      weight *= factor_for_own_chapter;
    } else if (mutation.kind.lesson.empty()) {
      weight *= factor_for_general_operator;
    }
    const std::string line(trim(lines.at(mutation.file).at(mutation.line - 1)));
    weight *= given.contains(line) ? factor_for_line_of_stub : 1;
    weight *= is_input_or_output(line) ? factor_for_input_and_output : 1;
    const double fraction =
        seeded_fraction(seed, fmt::format("{} {}", exercise.id, entries_.size()));
    entries_.push_back({std::move(mutation), weight / -std::log(fraction)});
  }
}

std::optional<Mutation> MutationDraw::next(bool wants_harmless) {
  if (entries_.empty()) {
    return std::nullopt;
  }
  const auto best = std::ranges::max_element(entries_, {}, [&](const Entry& entry) {
    const bool is_harmless = entry.mutation.kind.likely == Effect::harmless;
    return std::pair(is_harmless == wants_harmless, entry.priority);
  });
  Mutation chosen = std::move(best->mutation);
  entries_.erase(best);
  for (Entry& entry : entries_) {
    entry.priority *= entry.mutation.kind.name == chosen.kind.name ? factor_after_attempt : 1;
  }
  return chosen;
}

void MutationDraw::accept(const Mutation& mutation) {
  for (auto& [other, priority] : entries_) {
    priority *= other.kind.name == mutation.kind.name ? factor_after_same_operator : 1;
    priority *=
        other.file == mutation.file && other.line == mutation.line ? factor_after_same_line : 1;
  }
}

}  // namespace forkjoin
