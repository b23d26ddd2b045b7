#include "toolchain/symbols.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <memory>
#include <set>

#include "support/tokens.hpp"

namespace forkjoin {
namespace {

// The mangled name without the letters that say "nested", "const", "vtable of" and so on.
std::string_view outermost_name(std::string_view name) {
  name.remove_prefix(2);
  if (name.starts_with('T') && name.size() > 2) {
    name.remove_prefix(2);
  }
  return name.substr(std::min(name.size(), name.find_first_not_of("ZNKVRO")));
}

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

// The functions and variables that a header in C declares: not their parameters or members.
std::set<std::string> names_declared_in(std::string_view header) {
  std::set<std::string> names;
  const std::vector<Token> tokens = tokenize(header);
  std::vector<bool> nested;  // For each open bracket, whether it hides what it holds.
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    const std::string& previous = tokens[i - 1].text;
    const std::string& token = tokens[i].text;
    if (contains("([;,", token) && std::ranges::count(nested, true) == 0) {
      names.insert(previous);
    }
    if (token == "(" || token == "{") {
      nested.push_back(previous != "extern");  // The "C" of `extern "C" {` is not a token.
    } else if ((token == ")" || token == "}") && !nested.empty()) {
      nested.pop_back();
    }
  }
  return names;
}

}  // namespace

std::vector<Symbol> parse_symbols(std::string_view listing) {
  std::vector<Symbol> symbols;
  std::vector<Strings> rows;  // The name, the letter, the address and the size.
  std::ranges::transform(lines_of(listing), std::back_inserter(rows), words_of);
  std::erase_if(rows, [](const Strings& row) { return row.size() < 2; });
  for (const Strings& row : rows) {
    const char kind = row[1][0];
    // An indirect function has the address and the size of its resolver.
    const auto is_compilers_resolver = [&](const Strings& other) {
      return other[0].ends_with(".resolver") &&
             std::equal(row.begin() + 2, row.end(), other.begin() + 2, other.end());
    };
    if (std::isupper(kind) != 0 || contains("iuvw", row[1])) {
      symbols.push_back(
          {row[0], kind, kind == 'i' && std::ranges::none_of(rows, is_compilers_resolver)});
    }
  }
  return symbols;
}

std::string demangle(const std::string& name) {
  if (!name.starts_with("_Z")) {
    return name;
  }
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

bool is_harness_symbol(const std::string& name) {
  if (!name.starts_with("_Z")) {
    return starts_with_any(name, {"__wrap_", "__real_", "gpusim_", "PMPI_"});
  }
  return starts_with_any(outermost_name(name), {"8forkjoin", "7testing", "9benchmark", "6gpusim"});
}

Strings symbols_to_hide(const std::vector<Symbol>& symbols, std::string_view c_interface) {
  const std::set<std::string> declared = names_declared_in(c_interface);
  Strings hidden;
  for (const Symbol& symbol : symbols) {
    if (symbol.is_undefined()) {
      continue;
    }
    bool hide = is_harness_symbol(symbol.name);
    if (symbol.name.starts_with("_Z")) {
      // Templates and inline functions of the library are weak, and stay shared.
      const bool strong = !contains("WVu", std::string(1, symbol.kind));
      const std::string_view name = outermost_name(symbol.name);
      const bool is_placement = name.ends_with("mPv") || name.ends_with("PvS_");
      hide |= strong && name.starts_with('S');
      hide |= (strong || !is_placement) && starts_with_any(name, {"nw", "na", "dl", "da"});
    } else {
      // A name with a dot is the compiler's own. A `main` runs only if the harness calls it.
      const bool is_compilers = contains(before(symbol.name, "@"), ".");
      hide |= !is_compilers && !declared.contains(symbol.name) && symbol.name != "main";
    }
    if (hide) {
      hidden.push_back(symbol.name);
    }
  }
  return hidden;
}

}  // namespace forkjoin
