// Turns the statements of a function into instructions. The files in instructions/ each decode a
// family of opcodes, and use this class for the operands.
#pragma once

#include <cfenv>
#include <span>

#include "gpusim/ptx/module.hpp"
#include "gpusim/ptx/opcode.hpp"

namespace gpusim::ptx {

// An operation on one lane, for all that is too rare to be a Computation.
using ScalarFunction = std::function<Bits(Bits a, Bits b, Bits c, Bits d)>;

struct MemoryOperand {
  Operand base = no_operand;
  Bits offset = 0;
};

class Decoder {
 public:
  Decoder(Function& function, Code& code);
  void decode_body();

  // The statement that is being decoded.
  Opcode opcode;
  const Statement& statement() const { return *statement_; }
  std::span<const Statement> neighbours() const;  // With the statement itself.
  std::size_t term_count() const { return statement_->operands.size(); }
  const Term& term(std::size_t index) const;
  const SourceLine& line() const { return code_.lines[statement_->location]; }
  bool has_guard() const { return guard_ != no_operand; }
  bool is_inline_assembly() const { return statement_->location == inline_assembly_; }
  void note_inline_assembly() { inline_assembly_ = statement_->location; }

  Code& code() { return code_; }
  Module& module() { return *function_.module; }

  // Operands. Reading one may emit instructions. Each of a list's items gives one.
  Operand input(const Term& term, Type type);
  Operand input(std::size_t index, Type type) { return input(term(index), type); }
  Operand output(const Term& term);
  Operand output(std::size_t index) { return output(term(index)); }
  std::vector<Operand> inputs(const Term& term, Type type);
  std::vector<Operand> outputs(const Term& term);
  std::vector<Operand> inputs_from(std::size_t first, Type type);
  MemoryOperand memory(const Term& address);
  Operand constant(Bits value);
  Operand temporary(bool is_predicate = false);
  Operand carry_flag();
  bool is_predicate(const Term& term) const;

  // Nothing unless the address is that of a parameter of this kernel.
  std::optional<Operand> parameter_constant(const Term& address, std::size_t offset, Type type);
  Slot slot_of(const Term& parameter) const;

  int label(const Term& term);
  const std::vector<Term>& branch_targets(const Term& list) const;
  int new_label();
  void place_label(int label);

  // All of these have the statement's guard. A reference is valid until the next one is emitted.
  Instruction& emit(Action action, std::vector<Operand> outputs, std::vector<Operand> inputs);
  Instruction& emit(Computation computation, Operand output, std::vector<Operand> inputs);
  Instruction& emit_scalar(ScalarFunction function, Operand output, std::vector<Operand> inputs,
                           int rounding = FE_TONEAREST);
  Operand compute(Computation computation, std::vector<Operand> inputs);  // Into a temporary.
  void emit_branch(int label, Operand condition = no_operand,
                   bool is_negated = false);  // Or the guard.

 private:
  struct Symbol {
    const Declaration* declaration = nullptr;
    std::size_t start = 0;  // The first register's number, or an offset.
  };

  void declare_parameters();
  void declare(int scope, const Declaration& declaration);
  void decode_statement(const Statement& statement);
  std::optional<Symbol> find_symbol(std::string_view name) const;
  std::size_t find_label(std::string_view name) const;
  Operand address_of_name(const Term& term);
  std::vector<Operand> elements_of(const Term& term) const;
  bool is_kernel_parameter(const Symbol& symbol) const;

  Function& function_;
  Code& code_;
  Body body_;
  const Statement* statement_ = nullptr;
  Operand guard_ = no_operand;
  std::vector<std::map<std::string_view, Symbol>> symbols_;      // By scope.
  std::vector<std::map<std::string_view, std::size_t>> labels_;  // Their statements, by scope.
  std::vector<int> label_places_;   // The statements have the first numbers.
  std::vector<bool> is_predicate_;  // By register.
  std::map<Bits, Operand> constants_;
  Operand carry_flag_ = no_operand;
  int inline_assembly_ = -1;  // The latest location that is known to be.
};

void decode(Function& function, Code& code);

}  // namespace gpusim::ptx
