// Runs SIM, the software similarity tester by Dick Grune, which finds the runs that texts share.
#pragma once

#include <map>
#include <stdexcept>

#include "similarity/fragments.hpp"
#include "toolchain/machine.hpp"

namespace forkjoin::similarity {

// Empty if SIM is not installed.
fs::path find_sim();

struct SimFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Queries are looked for in texts. Both are known by the numbers that they get when they are added.
// The constructor and the searches throw SimFailure.
class Sim {
 public:
  using Numbers = std::vector<std::size_t>;
  using Pair = std::pair<std::size_t, std::size_t>;  // A query and a text.

  explicit Sim(const Machine& machine);

  std::size_t add_query(const Fragments& fragments);
  std::size_t add_text(const Fragments& fragments);

  // The share of each query's symbols that lie in runs which each text has too, to about 0.01.
  // Shares below about 0.3 are left out.
  std::map<Pair, double> containment(const Numbers& queries, const Numbers& texts) const;

  // Where those runs are in the query of each pair.
  std::map<Pair, std::vector<Passage>> passages(const std::vector<Pair>& pairs) const;

 private:
  struct Query {
    std::vector<Passage> lines;  // For each line of its file.
    std::size_t symbols = 0;
  };

  std::string run_sim(const Strings& options, const Numbers& queries, const Numbers& texts) const;

  const Machine& machine_;
  fs::path program_ = find_sim();
  TemporaryFolder folder_;
  std::vector<Query> queries_;
  std::size_t texts_ = 0;
};

}  // namespace forkjoin::similarity
