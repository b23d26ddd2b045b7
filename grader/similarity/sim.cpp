// The input is for `sim_text`, with one symbol on each line, written as a number. So SIM sees
// nothing that a student wrote, and the lines that it reports are the symbols' positions. A query
// has a word after each fragment that no text has. Then no run crosses from one statement into the
// next, and the order of the statements has no effect on the result.
#include "similarity/sim.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sandbox/process.hpp"
#include "support/encoding.hpp"

namespace forkjoin::similarity {
namespace {

void write_input(const fs::path& file, const Fragments& fragments, const char* separator) {
  std::string text;
  for (const Fragment& fragment : fragments) {
    for (const Symbol& symbol : fragment) {
      text.append("w").append(std::to_string(symbol.value % 1'000'003)).append("\n");
    }
    text.append(separator).append("\n");
  }
  write_file(file, text);
  fs::permissions(file, fs::perms::others_read, fs::perm_options::add);  // SIM may be `nobody`.
}

// SIM's time grows faster than the number of pairs, so it is given few files at a time.
std::vector<Sim::Numbers> in_batches(const Sim::Numbers& numbers) {
  constexpr std::size_t batch_size = 50;
  std::vector<Sim::Numbers> batches;
  for (std::size_t i = 0; i < numbers.size(); i += batch_size) {
    batches.emplace_back(numbers.data() + i,
                         numbers.data() + std::min(i + batch_size, numbers.size()));
  }
  return batches;
}

std::size_t number_after(std::string_view line, std::string_view marker) {
  const auto number = leading_number<std::size_t>(after(line, marker));
  if (!number) {
    throw SimFailure("SIM printed a line that was not expected: " + printable(line.substr(0, 200)));
  }
  return *number;
}

}  // namespace

fs::path find_sim() {
  return find_program("sim_text");
}

Sim::Sim(const Machine& machine) : machine_(machine) {
  if (program_.empty()) {
    throw SimFailure("SIM is not installed; install the package similarity-tester");
  }
}

std::size_t Sim::add_query(const Fragments& fragments) {
  write_input(folder_.path() / fmt::format("q{}", queries_.size()), fragments, "stop");
  Query& query = queries_.emplace_back(Query{.symbols = symbols_in(fragments)});
  for (const Fragment& fragment : fragments) {
    for (const Symbol& symbol : fragment) {
      query.lines.push_back(symbol.place);
    }
    query.lines.push_back(fragment.back().place);
  }
  return queries_.size() - 1;
}

std::size_t Sim::add_text(const Fragments& fragments) {
  write_input(folder_.path() / fmt::format("t{}", texts_), fragments, "next");
  return texts_++;
}

std::string Sim::run_sim(const Strings& options, const Numbers& queries,
                         const Numbers& texts) const {
  // Each file before the slash is compared with each file after it, in isolation.
  Strings arguments = Strings{program_, "-e", "-S", "-T", "-r", std::to_string(shortest_run)};
  arguments = arguments + options;
  for (const std::size_t query : queries) {
    arguments.push_back("q" + std::to_string(query));
  }
  arguments.emplace_back("/");
  for (const std::size_t text : texts) {
    arguments.push_back("t" + std::to_string(text));
  }
  Command command = machine_.tool(arguments, folder_.path());
  command.readable.push_back(fs::weakly_canonical(program_));
  command.limits.output_bytes = 64 * megabyte;
  Outcome outcome = run(command);
  if (outcome.ending == Ending::out_of_time || outcome.ending == Ending::starved) {
    throw SimFailure("SIM did not finish in time");
  }
  if (!outcome.succeeded()) {
    const std::string message = printable(before(trim(outcome.errors), "\n").substr(0, 200));
    throw SimFailure(
        fmt::format("{} failed{}{}", program_.string(), message.empty() ? "" : ": ", message));
  }
  // It goes on without a file that it cannot open, and then exits with 0.
  if (contains(outcome.output, ">>>>") || !contains(outcome.output, "Total input")) {
    throw SimFailure(program_.string() + " did not read its input");
  }
  return std::move(outcome.output);
}

std::map<Sim::Pair, double> Sim::containment(const Numbers& queries, const Numbers& texts) const {
  std::map<Pair, double> shares;
  for (const Numbers& some_queries : in_batches(queries)) {
    for (const Numbers& some_texts : in_batches(texts)) {
      // "q3 consists for 45 % of t7 material"
      for (const std::string& line :
           lines_of(run_sim({"-p", "-u", "-t", "27"}, some_queries, some_texts))) {
        if (!line.starts_with('q')) {
          continue;
        }
        const Pair pair = {number_after(line, "q"), number_after(line, " of t")};
        const Query& query = queries_.at(pair.first);
        // The percentage is rounded, and is of the separators too.
        const std::size_t most = ((2 * number_after(line, " for ")) + 1) * query.lines.size() / 200;
        shares[pair] = static_cast<double>(std::min(most, query.symbols)) / query.symbols;
      }
    }
  }
  return shares;
}

std::map<Sim::Pair, std::vector<Passage>> Sim::passages(const std::vector<Pair>& pairs) const {
  constexpr std::size_t batch_size = 8;  // SIM reports on every combination.
  std::map<Pair, std::vector<Passage>> found;
  const std::set<Pair> distinct(pairs.begin(), pairs.end());
  for (auto next = distinct.begin(); next != distinct.end();) {
    std::set<Pair> batch;
    std::set<std::size_t> queries;
    std::set<std::size_t> texts;
    for (; next != distinct.end() && batch.size() < batch_size; ++next) {
      batch.insert(*next);
      queries.insert(next->first);
      texts.insert(next->second);
      found[*next];
    }
    // "q3: line 278-296     |t7: line 448-466     [19]"
    for (const std::string& line : lines_of(
             run_sim({"-n"}, {queries.begin(), queries.end()}, {texts.begin(), texts.end()}))) {
      if (!line.starts_with('q')) {
        continue;
      }
      const Pair pair = {number_after(line, "q"), number_after(line, "|t")};
      if (batch.contains(pair)) {
        const std::vector<Passage>& lines = queries_.at(pair.first).lines;
        const Passage& first = lines.at(number_after(line, "line ") - 1);
        found[pair].push_back({first.file, first.begin, lines.at(number_after(line, "-") - 1).end});
      }
    }
  }
  return found;
}

}  // namespace forkjoin::similarity
