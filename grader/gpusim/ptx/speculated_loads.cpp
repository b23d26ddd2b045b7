// A variable can always be loaded, so nvcc turns `is_mine ? variable : 0` into a load by every
// thread and a selection. The threads that drop the value would seem to race with its writer. If
// all that is computed from such a load ends in selections by one predicate, within the same basic
// block, then that predicate becomes the load's guard.
#include "gpusim/ptx/speculated_loads.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

namespace gpusim::ptx {
namespace {

using Mentions = std::unordered_map<std::string_view, int>;

// How far after the load its uses are looked for.
constexpr std::size_t longest_speculation = 48;

void count_mentions(const Term& term, Mentions& mentions) {
  if (term.kind == Term::Kind::name) {
    ++mentions[term.name];
  }
  for (const Term& item : term.items) {
    count_mentions(item, mentions);
  }
}

bool is_load_of_variable(const Statement& statement) {
  const std::vector<Term>& operands = statement.operands;
  return (statement.opcode.starts_with("ld.shared") || statement.opcode.starts_with("ld.global")) &&
         !statement.guard && operands.size() == 2 && operands[1].items.size() == 1 &&
         !operands[1].items[0].name.starts_with('%');
}

bool is_arithmetic(const Statement& statement) {
  constexpr std::array<std::string_view, 19> names = {
      "add", "sub", "mul", "mad", "fma", "neg", "abs", "min",  "max", "and",
      "or",  "xor", "not", "shl", "shr", "cvt", "mov", "setp", "selp"};
  return std::ranges::count(names, statement.opcode.substr(0, statement.opcode.find('.'))) > 0 &&
         !statement.guard && statement.operands.size() >= 2 &&
         statement.operands[0].kind == Term::Kind::name;
}

// The values that are computed from one load.
class Speculation {
 public:
  Speculation(const Term& loaded, const Mentions& mentions) : mentions_(mentions) {
    for (const Term& element :
         loaded.kind == Term::Kind::list ? loaded.items : std::vector{loaded}) {
      derive(element);
    }
  }

  // All their uses have been seen.
  bool is_complete() const { return uses_left_ == 0; }
  const std::optional<Term>& condition() const { return condition_; }

  bool is_used_by(const Statement& statement) const {
    return std::ranges::any_of(statement.operands,
                               [&](const Term& term) { return is_derived(term); });
  }

  // For arithmetic that uses them. Returns whether the load may still have one condition.
  bool follow(const Statement& statement) {
    const std::vector<Term>& operands = statement.operands;
    uses_left_ -= std::count_if(operands.begin() + 1, operands.end(),
                                [&](const Term& term) { return is_derived(term); });
    const std::optional<Term> found = condition_of(statement);
    if (!found) {
      derive(operands[0]);
      return true;
    }
    const bool agrees = !condition_ || (condition_->name == found->name &&
                                        condition_->is_negated == found->is_negated);
    condition_ = found;
    return agrees;
  }

 private:
  bool is_derived(const Term& term) const { return derived_.contains(term.name); }

  void derive(const Term& output) {
    if (output.kind == Term::Kind::name) {
      derived_.insert(output.name);
      uses_left_ += mentions_.at(output.name) - 1;
    }
  }

  // The predicate without which the statement ignores these values.
  std::optional<Term> condition_of(const Statement& statement) const {
    const std::vector<Term>& operands = statement.operands;
    if (operands.size() < 3 || is_derived(operands[1]) == is_derived(operands[2])) {
      return std::nullopt;
    }
    const bool is_second = is_derived(operands[2]);
    Term condition;
    if (statement.opcode.starts_with("selp") && !is_derived(operands.back())) {
      condition = operands.back();
      condition.is_negated ^= is_second;
    } else if (statement.opcode == "and.pred" || statement.opcode == "or.pred") {
      condition = operands[is_second ? 1 : 2];
      condition.is_negated ^= statement.opcode == "or.pred";
    }
    return condition.kind == Term::Kind::name ? std::optional(condition) : std::nullopt;
  }

  const Mentions& mentions_;
  std::set<std::string_view> derived_;
  std::ptrdiff_t uses_left_ = 0;
  std::optional<Term> condition_;
};

// Returns whether it has found a guard.
bool guard_load(std::vector<Statement>& statements, std::size_t load, const Mentions& mentions) {
  Speculation speculation(statements[load].operands[0], mentions);
  std::size_t first_use = statements.size();
  std::size_t end = load + 1;
  for (; !speculation.is_complete(); ++end) {
    if (end == std::min(statements.size(), load + longest_speculation)) {
      return false;
    }
    const Statement& statement = statements[end];
    if (!is_arithmetic(statement) && !is_load_of_variable(statement)) {
      return false;
    }
    if (speculation.is_used_by(statement)) {
      first_use = std::min(first_use, end);
      if (!speculation.follow(statement)) {
        return false;
      }
    }
  }
  const std::optional<Term>& condition = speculation.condition();
  if (!condition) {
    return false;
  }
  // The load moves down to where its condition is known.
  std::size_t known = load;
  for (std::size_t i = load + 1; i + 1 < end; ++i) {
    known = statements[i].operands[0].name == condition->name ? i : known;
  }
  if (known < first_use) {
    statements[load].guard = condition;
    std::rotate(statements.begin() + load, statements.begin() + load + 1,
                statements.begin() + known + 1);
  }
  return known < first_use;
}

}  // namespace

void guard_speculated_loads(std::vector<Statement>& statements) {
  if (std::ranges::none_of(statements, is_load_of_variable)) {
    return;
  }
  Mentions mentions;
  for (const Statement& statement : statements) {
    count_mentions(statement.guard.value_or(Term()), mentions);
    for (const Term& operand : statement.operands) {
      count_mentions(operand, mentions);
    }
  }
  for (std::size_t i = 0; i < statements.size(); ++i) {
    // Another load may take the place of one that moves.
    while (is_load_of_variable(statements[i]) && guard_load(statements, i, mentions)) {
    }
  }
}

}  // namespace gpusim::ptx
