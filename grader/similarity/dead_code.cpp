// Dead-code elimination by counting names. Each definition owns some statements: a function its
// body, and a variable its declaration and the assignments to it. A definition is dead if its name
// occurs only in the statements that it owns. The statements are visited last to first, so that
// one pass removes a chain of definitions of which each uses the one before. Scopes are ignored,
// which can only keep dead code. What is kept does little harm, because a match is measured
// against the shorter answer.
#include "similarity/dead_code.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace forkjoin::similarity {
namespace {

bool is_assignment(std::string_view token) {
  return token == "=" || token == "++" || token == "--" ||
         (token.size() == 2 && token[1] == '=' && !contains("=!<>", token.substr(0, 1)));
}

bool has_call(const Statement& statement, std::size_t from) {
  for (std::size_t i = from; i < statement.tokens.size(); ++i) {
    const std::string_view token = statement.at(i);
    if (statement.at(i + 1) == "(" && is_word(token) && !is_scalar_type(token) &&
        token != "sizeof") {
      return true;
    }
  }
  return false;
}

struct Store {
  std::string_view variable;  // Empty if the statement does anything else.
  bool declares = false;
};

// A statement that only declares, changes or discards one scalar variable.
Store store_in(const Statement& statement) {
  if (statement.kind != StatementKind::simple) {
    return {};
  }
  if (statement.at(1) == "void" && statement.tokens.size() <= 6) {
    return {statement.at(statement.at(3) == "(" ? 4 : 3)};
  }
  std::size_t name = statement.at(0) == "++" || statement.at(0) == "--" ? 1 : 0;
  bool declares = false;
  for (; is_qualifier(statement.at(name)) || is_scalar_type(statement.at(name)); ++name) {
    declares = declares || is_scalar_type(statement.at(name));
  }
  const std::string_view next = statement.at(name + 1);
  const bool is_store =
      next.empty() || is_assignment(next) || (declares && (next == "{" || next == "["));
  if (!is_store || !is_word(statement.at(name)) || has_call(statement, name + 1)) {
    return {};
  }
  for (std::size_t i = name + 2; i < statement.tokens.size(); ++i) {
    if (is_assignment(statement.at(i)) && next != "[") {
      return {};
    }
  }
  return {statement.at(name), declares};
}

// Of a macro, or of a function or a type outside any other. Empty for any other statement.
std::string_view name_defined_by(const Statement& statement) {
  if (statement.kind == StatementKind::directive) {
    return statement.at(1) == "define" ? statement.at(2) : "";
  }
  if (statement.kind != StatementKind::block || statement.depth > 0) {
    return {};
  }
  if (statement.at(0) == "struct" || statement.at(0) == "class") {
    return statement.tokens.size() == 2 ? statement.at(1) : "";
  }
  for (std::size_t i = 1; i < statement.tokens.size(); ++i) {
    if (statement.at(i + 1) == "(" && !statement.at(i).starts_with("__")) {
      return is_word(statement.at(i)) && statement.at(i - 1) != "::" ? statement.at(i) : "";
    }
  }
  return {};
}

class DeadCodeFinder {
 public:
  DeadCodeFinder(const std::vector<Statement>& statements, const Names& used_outside)
      : statements_(statements), used_outside_(used_outside), is_dead_(statements.size()) {
    for (std::size_t i = 0; i < statements.size(); ++i) {
      for (const Token& token : statements[i].tokens) {
        ++uses_[token.text];
      }
      if (const Store store = store_in(statements[i]); !store.variable.empty()) {
        stores_[store.variable].push_back(i);
      }
      has_entry_point_ = has_entry_point_ || used_outside.contains(name_defined_by(statements[i]));
    }
  }

  std::vector<bool> find() {
    // The second pass removes the loops that the first has emptied.
    for (int pass = 0; pass < 2; ++pass) {
      std::set<std::string_view> visited;
      for (std::size_t i = statements_.size(); i-- > 0;) {
        if (!is_dead_[i]) {
          visit(i, visited);
        }
      }
    }
    return is_dead_;
  }

 private:
  using Indices = std::vector<std::size_t>;

  // Bodies of any length are searched only at the outer levels, which keeps the time linear.
  Indices with_body(std::size_t header) const {
    constexpr int deepest_searched = 16;
    Indices owned = {header};
    const Statement& first = statements_[header];
    if (first.kind != StatementKind::directive && first.depth <= deepest_searched) {
      for (std::size_t i = header + 1; i < statements_.size() && statements_[i].depth > first.depth;
           ++i) {
        owned.push_back(i);
      }
    }
    return owned;
  }

  void visit(std::size_t index, std::set<std::string_view>& visited) {
    const Statement& statement = statements_[index];
    if (statement.kind == StatementKind::control) {
      const Indices owned = with_body(index);
      const bool is_false =
          statement.tokens.size() <= 5 && (statement.at(statement.tokens.size() - 2) == "false" ||
                                           (statement.at(2) == "0" && statement.at(3) == ")"));
      const bool is_emptied =
          owned.size() > 1 && !has_call(statement, 1) &&
          std::all_of(owned.begin() + 1, owned.end(), [&](std::size_t i) { return is_dead_[i]; });
      if (is_false || is_emptied) {
        remove(owned);
      }
    } else if (const Store store = store_in(statement); store.declares) {
      if (visited.insert(store.variable).second) {
        remove_if_unused(store.variable, stores_.at(store.variable));
      }
    } else if (const std::string_view name = name_defined_by(statement); !name.empty()) {
      // Without an entry point, every function would look unused.
      if (has_entry_point_ && !used_outside_.contains(name)) {
        remove_if_unused(name, with_body(index));
      }
    }
  }

  void remove_if_unused(std::string_view name, const Indices& owned) {
    std::ptrdiff_t own_uses = 0;
    for (const std::size_t i : owned) {
      own_uses += is_dead_[i] ? 0 : std::ranges::count(statements_[i].tokens, name, &Token::text);
    }
    if (own_uses == uses_.at(name)) {
      remove(owned);
    }
  }

  void remove(const Indices& owned) {
    for (const std::size_t i : owned) {
      if (!is_dead_[i]) {
        is_dead_[i] = true;
        for (const Token& token : statements_[i].tokens) {
          --uses_[token.text];
        }
      }
    }
  }

  const std::vector<Statement>& statements_;
  const Names& used_outside_;
  std::vector<bool> is_dead_;
  std::unordered_map<std::string_view, std::ptrdiff_t> uses_;
  std::map<std::string_view, Indices> stores_;
  bool has_entry_point_ = false;
};

}  // namespace

std::vector<Statement> without_dead_code(std::vector<Statement> statements,
                                         const Names& used_outside) {
  const std::vector<bool> is_dead = DeadCodeFinder(statements, used_outside).find();
  std::vector<Statement> live;
  for (std::size_t i = 0; i < statements.size(); ++i) {
    if (!is_dead[i]) {
      live.push_back(std::move(statements[i]));
    }
  }
  return live;
}

}  // namespace forkjoin::similarity
