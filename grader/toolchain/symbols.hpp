// Decides which of the symbols in a student's object file the rest of the program may see.
#pragma once

#include <string>
#include <vector>

#include "support/text.hpp"

namespace forkjoin {

struct Symbol {
  std::string name;  // As the linker sees it.
  char kind = 'U';   // nm's letter.
  // It is an indirect function, but not one that the compiler made for `target_clones` or `target`.
  bool has_own_resolver = false;

  bool is_undefined() const { return kind == 'U' || kind == 'w' || kind == 'v'; }
};

// The external symbols and the indirect functions, from the output of `nm --portability`.
std::vector<Symbol> parse_symbols(std::string_view listing);

std::string demangle(const std::string& name);

// The definitions that would replace a part of the C or C++ library, a sanitizer or the harness,
// such as a `clock_gettime` of the student's own. They are made local to the student's file.
// `c_interface` is the text of the course's headers that declare names for C.
Strings symbols_to_hide(const std::vector<Symbol>& symbols, std::string_view c_interface);

// Whether the name belongs to the harness, GoogleTest or Google Benchmark.
bool is_harness_symbol(const std::string& name);

}  // namespace forkjoin
