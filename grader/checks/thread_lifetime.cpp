// Members and local variables are destroyed from the last to the first. So a std::jthread, which
// joins as it is destroyed, outlives whatever is declared after it, and a std::thread outlives
// everything. Either is harmless if the code joins first. This goes through each pair of braces,
// lists the variables that are declared directly in it, and looks for threads beside shared state.
// It then looks for a join: in a class's destructor and what that calls, or in the block itself.
#include "checks/thread_lifetime.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "checks/own_code.hpp"

namespace forkjoin {
namespace {
namespace lifetime {

using Tokens = std::span<const Token>;

bool is_one_of(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, token.text) != words.end();
}

bool has_any(Tokens tokens, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(tokens, [&](const Token& token) { return is_one_of(token, words); });
}

bool is_name(const Token& token) {
  return token.text[0] == '_' || std::isalpha(static_cast<unsigned char>(token.text[0])) != 0;
}

// From the bracket at `open` to its partner, or to the end if it has none.
Tokens bracketed(Tokens tokens, std::size_t open) {
  std::size_t end = open;
  for (int depth = 0; end < tokens.size() && (depth > 0 || end == open); ++end) {
    depth += is_one_of(tokens[end], {"{", "("}) ? 1 : 0;
    depth -= is_one_of(tokens[end], {"}", ")"}) ? 1 : 0;
  }
  return tokens.subspan(open, end - open);
}

struct Variable {
  Tokens type;
  const Token* name;
};

// A statement up to its initialiser or its parameters. A declaration starts with its type.
void add_if_declaration(Tokens head, std::vector<Variable>& variables) {
  if (head.size() >= 2 && is_name(head.back()) &&
      (is_name(head[head.size() - 2]) || head[head.size() - 2].text == ">") &&
      !has_any(head, {"using", "typedef", "return", "static", "class", "struct"})) {
    variables.push_back({head.first(head.size() - 1), &head.back()});
  }
}

// Of those that are declared directly between these braces. In a class, `name(` is a function.
std::vector<Variable> variables_in(Tokens block, bool is_class) {
  std::vector<Variable> variables;
  std::size_t start = 1;
  bool is_in_head = true;
  int open_angles = 0;
  for (std::size_t at = 1; at < block.size(); ++at) {
    const std::string& text = block[at].text;
    open_angles += (text == "<" ? 1 : 0) - (text == ">" ? 1 : 0);
    const bool is_in_type = text == "(" && open_angles > 0;
    if (is_in_head && !is_in_type && is_one_of(block[at], {";", "=", "{", "(", "["})) {
      if (text != "(" || !is_class) {
        add_if_declaration(block.subspan(start, at - start), variables);
      }
      is_in_head = false;
    }
    if (text == "{" || text == "(") {
      at += bracketed(block, at).size() - 1;
    }
    if (text == ";" || text == "{") {
      start = at + 1;
      is_in_head = true;
      open_angles = 0;
    }
  }
  return variables;
}

// The function whose name is at `name`, up to its closing brace. Empty for a call or a declaration.
Tokens definition_at(Tokens all, std::size_t name) {
  if (name + 1 >= all.size() || all[name + 1].text != "(") {
    return {};
  }
  std::size_t at = name + 1 + bracketed(all, name + 1).size();
  while (at < all.size() && is_one_of(all[at], {"override", "final", "noexcept", "const"})) {
    ++at;
  }
  const bool has_body = at < all.size() && all[at].text == "{";
  return has_body ? all.subspan(name, at - name + bracketed(all, at).size()) : Tokens();
}

Tokens find_definition(Tokens all, const std::string& name, bool is_destructor) {
  for (std::size_t at = 1; at < all.size(); ++at) {
    if (all[at].text == name && (all[at - 1].text == "~") == is_destructor) {
      if (const Tokens found = definition_at(all, at); !found.empty()) {
        return found;
      }
    }
  }
  return {};
}

// Whether the code waits for the threads, itself or in a function that it calls.
bool joins(Tokens all, Tokens code, const Variable& threads, bool follows_calls = true) {
  for (std::size_t at = 1; at + 2 < code.size(); ++at) {
    const bool empties_them = code[at].text == threads.name->text && &code[at] != threads.name &&
                              (code[at + 1].text == "=" ||
                               is_one_of(code[at + 2], {"clear", "pop_back", "reset", "swap"}));
    if (empties_them || code[at].text == "join") {
      return true;
    }
    if (follows_calls && code[at + 1].text == "(" && is_name(code[at]) &&
        !is_one_of(code[at], {"if", "for", "while", "switch"}) &&
        joins(all, find_definition(all, code[at].text, false), threads, false)) {
      return true;
    }
  }
  return false;
}

// The name in `class Name ... {`, if the brace at `open` begins a class.
const Token* class_name(Tokens all, std::size_t open) {
  for (std::size_t at = open; at > 0 && !is_one_of(all[at - 1], {";", "{", "}", ")"}); --at) {
    if (is_one_of(all[at - 1], {"class", "struct"})) {
      return &all[at];
    }
  }
  return nullptr;
}

// As a student would write them, such as "`mutex_` and `jobs_`". Empty if there are none.
std::string shared_state_among(std::span<const Variable> variables) {
  Strings names;
  for (const Variable& variable : variables) {
    if (names.size() < 4 &&
        !has_any(variable.type, {"thread", "jthread", "unique_lock", "lock_guard", "scoped_lock",
                                 "shared_lock"}) &&
        has_any(variable.type,
                {"mutex", "shared_mutex", "recursive_mutex", "condition_variable",
                 "condition_variable_any", "counting_semaphore", "binary_semaphore", "barrier",
                 "latch", "queue", "deque", "priority_queue", "list", "stack"})) {
      names.push_back("`" + variable.name->text.substr(0, 60) + "`");
    }
  }
  return names.empty() ? "" : listed_in_words(names);
}

std::string advice_on_order(const std::string& threads, const std::string& later, bool is_class) {
  return fmt::format(
      "Check the order of the {0}. They are destroyed from the last to the first, and `{1}` is "
      "declared before {2}. A std::jthread joins only when it is destroyed itself, so the threads "
      "are still running when what they use is destroyed. Declare `{1}` last, or join the threads "
      "{3}.",
      is_class ? "members" : "variables", threads, later,
      is_class ? "in the destructor" : "before the block ends");
}

std::string advice_on_joining(const std::string& threads, const std::string& shared) {
  return fmt::format(
      "The destructor does not join the threads in `{0}`, so they are still running when it "
      "destroys {1}. A std::thread never joins by itself. Tell the threads to stop, and join each "
      "one in the destructor. Or use std::jthread, and check the order of the members: they are "
      "destroyed from the last to the first, so `{0}` must be declared last.",
      threads, shared);
}

void examine_block(Tokens all, std::size_t open, const Answer& answer,
                   std::vector<OutlivingThreads>& found) {
  const Token* name = class_name(all, open);
  const Tokens block = bracketed(all, open);
  const std::vector<Variable> variables = variables_in(block, name != nullptr);
  for (auto threads = variables.begin(); threads != variables.end(); ++threads) {
    const bool joins_itself = has_any(threads->type, {"jthread"});
    // A thread in a variable of its own has started before the next variable is declared.
    const bool can_outlive = name != nullptr || (joins_itself && has_any(threads->type, {"<"}));
    if (!can_outlive || !(joins_itself || has_any(threads->type, {"thread", "pthread_t"})) ||
        has_any(threads->type, {"id"})) {
      continue;
    }
    const std::string shared =
        shared_state_among({joins_itself ? threads + 1 : variables.begin(), variables.end()});
    const Tokens ending = name != nullptr ? find_definition(all, name->text, true) : block;
    if (shared.empty() || joins(all, ending, *threads)) {
      continue;
    }
    const std::string holder = threads->name->text.substr(0, 60);
    OutlivingThreads& one = found.emplace_back();
    one.advice = joins_itself ? advice_on_order(holder, shared, name != nullptr)
                              : advice_on_joining(holder, shared);
    one.declaration = place_of(*threads->name, answer);
    one.declaration.note = "the threads are declared here";
    if (!ending.empty()) {
      one.lines = {place_of(ending.front(), answer), place_of(ending.back(), answer)};
    }
    // The line of a destructor that the compiler writes is that of the class's name.
    one.lines.push_back(place_of(name != nullptr ? *name : *threads->name, answer));
  }
}

}  // namespace lifetime
}  // namespace

std::vector<OutlivingThreads> find_outliving_threads(const Answer& answer) {
  constexpr int deepest = 12;  // It keeps the time linear.
  const std::vector<Token> tokens = written_tokens(answer);
  std::vector<OutlivingThreads> found;
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size() && found.size() < 8; ++at) {
    if (tokens[at].text == "{" && ++depth <= deepest) {
      lifetime::examine_block(tokens, at, answer, found);
    }
    depth = std::max(0, depth - (tokens[at].text == "}" ? 1 : 0));
  }
  return found;
}

}  // namespace forkjoin
