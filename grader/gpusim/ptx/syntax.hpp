// PTX as it is written. A function's body is parsed only when it is first needed.
#pragma once

#include <map>
#include <vector>

#include "gpusim/ptx/lexer.hpp"
#include "gpusim/ptx/types.hpp"

namespace gpusim::ptx {

// An operand, or a part of an initialiser.
struct Term {
  enum class Kind : std::uint8_t {
    name,  // With `value` as an offset.
    integer,
    real,     // `value` has the bits of a double.
    single,   // `value` has the bits of a float.
    address,  // [items]
    list,     // {items}, (items) or item|item
    byte_of,  // The byte of its item that the mask `value` selects.
  };

  Kind kind = Kind::integer;
  std::string_view name;
  Bits value = 0;
  bool is_negated = false;  // !name
  bool is_generic = false;  // generic(name)
  std::vector<Term> items;
};

struct Declaration {
  std::string_view name;
  StateSpace space = StateSpace::registers;
  Type type;
  std::size_t bytes = 0;
  std::size_t alignment = 1;
  std::size_t count = 0;     // Of the registers that `name<count>` declares.
  std::size_t elements = 1;  // Of a vector. 128 bits are a vector of two halves.
  bool is_external = false;
  bool is_managed = false;
  std::vector<Term> initialiser;
};

// A line of source. Location 0 is unknown.
struct Location {
  int file = 0;
  int line = 0;
  int inlined_at = 0;
};

struct Statement {
  std::string_view label;  // If it is one. A list of branch targets has operands too.
  std::optional<Term> guard;
  std::string_view opcode;
  std::vector<Term> operands;
  int scope = 0;
  int location = 0;
  std::uint32_t unused_bytes =
      0;  // A bit for each that a load takes only because nvcc has widened it.
};

// Scope 0 is the function's own, and has no parent.
struct Scope {
  int parent = -1;
  std::vector<Declaration> declarations;
};

struct Body {
  std::vector<Scope> scopes;
  std::vector<Statement> statements;
  std::vector<Location> locations;
};

struct FunctionSyntax {
  std::string_view name;
  bool is_kernel = false;
  std::vector<Declaration> results;
  std::vector<Declaration> parameters;
  std::size_t most_threads = 0;
  bool has_clusters = false;
  std::optional<std::string_view> body;
};

struct ModuleSyntax {
  std::map<std::string_view, Declaration> variables;
  std::map<std::string_view, FunctionSyntax> functions;
  std::map<int, std::string> files;
};

// Both throw Unsupported.
ModuleSyntax parse_module(std::string_view text);
Body parse_body(std::string_view text);

}  // namespace gpusim::ptx
