#include "gpusim/ptx/decoder.hpp"

#include <charconv>

#include "gpusim/ptx/block_layout.hpp"
#include "gpusim/ptx/instructions/families.hpp"
#include "gpusim/ptx/interpreter.hpp"
#include "gpusim/ptx/register_allocation.hpp"
#include "gpusim/ptx/speculated_loads.hpp"
#include "gpusim/runtime/device.hpp"

namespace gpusim::ptx {
namespace {

std::size_t add_slot(std::size_t& end, const Declaration& declaration) {
  const std::size_t offset =
      (end + declaration.alignment - 1) / declaration.alignment * declaration.alignment;
  end = offset + declaration.bytes;
  return offset;
}

SourceLine source_line(const Body& body, Module& module, int location) {
  SourceLine line;
  for (int at = location; at != 0; at = body.locations[at].inlined_at) {
    const std::string& file = module.file(body.locations[at].file);
    if (body.locations[at].line > 0 && is_users_source(file)) {
      line.place = {file, body.locations[at].line};
      line.is_users_own = at == location;
      break;
    }
    line.is_in_library |=
        file.find("/cub/") != std::string::npos || file.find("/thrust/") != std::string::npos;
  }
  return line;
}

Action scalar_action(ScalarFunction function, int rounding) {
  return [function = std::move(function), rounding](Interpreter& machine,
                                                    const Instruction& instruction, Mask lanes) {
    const std::vector<Operand>& inputs = instruction.inputs;
    const auto input = [&](std::size_t index) -> const Register& {
      return machine.read(inputs[std::min(index, inputs.size() - 1)]);
    };
    const std::array<const Register*, 4> from = {&input(0), &input(1), &input(2), &input(3)};
    Register& result = machine.write(instruction.outputs[0]);
    if (rounding != FE_TONEAREST) {
      std::fesetround(rounding);
    }
    for (const unsigned lane : LanesIn(lanes)) {
      result.set(lane, function(from[0]->get(lane), from[1]->get(lane), from[2]->get(lane),
                                from[3]->get(lane)));
    }
    if (rounding != FE_TONEAREST) {
      std::fesetround(FE_TONEAREST);
    }
  };
}

}  // namespace

Decoder::Decoder(Function& function, Code& code)
    : function_(function),
      code_(code),
      body_(parse_body(function.syntax->body.value_or(""))),
      symbols_(body_.scopes.size()),
      labels_(body_.scopes.size()),
      label_places_(body_.statements.size()) {
  guard_speculated_loads(body_.statements);
  body_.statements.push_back({.opcode = "ret"});
  declare_parameters();
  for (std::size_t scope = 0; scope < body_.scopes.size(); ++scope) {
    for (const Declaration& declaration : body_.scopes[scope].declarations) {
      declare(static_cast<int>(scope), declaration);
    }
  }
  for (std::size_t i = 0; i < body_.statements.size(); ++i) {
    if (const Statement& statement = body_.statements[i]; !statement.label.empty()) {
      labels_[statement.scope][statement.label] = i;
    }
  }
  for (std::size_t location = 0; location < body_.locations.size(); ++location) {
    code_.lines.push_back(source_line(body_, module(), static_cast<int>(location)));
  }
}

void Decoder::declare_parameters() {
  const FunctionSyntax& syntax = *function_.syntax;
  std::size_t argument_bytes = 0;
  for (const bool is_result : {false, true}) {
    for (const Declaration& parameter : is_result ? syntax.results : syntax.parameters) {
      const std::size_t offset =
          add_slot(syntax.is_kernel ? argument_bytes : code_.local_bytes, parameter);
      (is_result ? code_.results : code_.parameters).push_back({offset, parameter.bytes});
      symbols_[0][parameter.name] = {&parameter, offset};
    }
  }
  code_.arguments.resize((argument_bytes + sizeof(Register) - 1) / sizeof(Register));
}

void Decoder::declare(int scope, const Declaration& declaration) {
  Symbol symbol{&declaration};
  if (declaration.space == StateSpace::registers) {
    symbol.start = is_predicate_.size();
    is_predicate_.resize(
        symbol.start + (std::max<std::size_t>(declaration.count, 1) * declaration.elements),
        declaration.type.is_predicate());
  } else if (declaration.space == StateSpace::local || declaration.space == StateSpace::parameter) {
    symbol.start = add_slot(code_.local_bytes, declaration);
  }
  symbols_[scope][declaration.name] = symbol;
}

void Decoder::decode_body() {
  for (std::size_t i = 0; i < body_.statements.size(); ++i) {
    if (body_.statements[i].label.empty()) {
      decode_statement(body_.statements[i]);
    } else {
      place_label(static_cast<int>(i));
    }
  }
  for (Instruction& instruction : code_.instructions) {
    instruction.target = instruction.target < 0 ? -1 : label_places_[instruction.target];
  }
  code_.local_bytes = (code_.local_bytes + 63) / 64 * 64;
  lay_out_blocks(code_.instructions);
  allocate_registers(code_, is_predicate_);
}

// What is not supported matters only if it runs.
void Decoder::decode_statement(const Statement& statement) {
  statement_ = &statement;
  opcode = Opcode(statement.opcode);
  guard_ = statement.guard ? output(*statement.guard) : no_operand;
  const std::size_t first = code_.instructions.size();
  try {
    if (!decode_instruction(*this) || opcode.has_modifiers_left()) {
      opcode.refuse();
    }
    for (std::size_t i = first; i < code_.instructions.size(); ++i) {
      code_.instructions[i].opcode = statement.opcode;
      code_.instructions[i].is_auxiliary = i + 1 < code_.instructions.size();
    }
  } catch (const Unsupported& error) {
    code_.instructions.resize(first);
    emit([what = std::string(error.what())](Interpreter&, const Instruction&,
                                            Mask) { unsupported(what); },
         {}, {});
  }
}

std::span<const Statement> Decoder::neighbours() const {
  constexpr std::ptrdiff_t reach = 40;
  const Statement* first = body_.statements.data();
  return {statement_ - std::min(reach, statement_ - first),
          statement_ + std::min(reach, first + body_.statements.size() - statement_)};
}

const Term& Decoder::term(std::size_t index) const {
  if (index >= term_count()) {
    opcode.refuse();
  }
  return statement_->operands[index];
}

std::optional<Decoder::Symbol> Decoder::find_symbol(std::string_view name) const {
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  std::size_t index = 0;
  std::from_chars(name.begin() + digits, name.end(), index);
  for (int scope = statement_->scope; scope >= 0; scope = body_.scopes[scope].parent) {
    const auto& symbols = symbols_[scope];
    if (const auto found = symbols.find(name);
        found != symbols.end() && found->second.declaration->count == 0) {
      return found->second;
    }
    if (const auto range = symbols.find(name.substr(0, digits));
        range != symbols.end() && index < range->second.declaration->count) {
      return Symbol{range->second.declaration,
                    range->second.start + (index * range->second.declaration->elements)};
    }
  }
  return std::nullopt;
}

bool Decoder::is_kernel_parameter(const Symbol& symbol) const {
  const FunctionSyntax& syntax = *function_.syntax;
  return syntax.is_kernel && std::ranges::any_of(syntax.parameters, [&](const Declaration& one) {
           return &one == symbol.declaration;
         });
}

bool Decoder::is_predicate(const Term& term) const {
  const std::optional<Symbol> symbol = find_symbol(term.name);
  return symbol && symbol->declaration->type.is_predicate();
}

// Without the term's offset.
Operand Decoder::address_of_name(const Term& term) {
  const std::optional<Symbol> symbol = find_symbol(term.name);
  const StateSpace space = symbol ? symbol->declaration->space : StateSpace::generic;
  if (symbol && is_kernel_parameter(*symbol)) {
    return constant(address_of(code_.arguments.data()) + symbol->start);
  }
  if (symbol && (space == StateSpace::local || space == StateSpace::parameter)) {
    return local_address(*this, symbol->start);
  }
  if (const Region* region =
          symbol ? &module().define(*symbol->declaration) : module().variable(term.name)) {
    if (region->space != Space::shared) {
      return constant(region->start);
    }
    code_.shared_variables.push_back(region);
    return constant(region->start - device().regions.shared_window());
  }
  if (Function* function = module().function(term.name)) {
    code_.functions.push_back(function);
    return constant(address_of(function));
  }
  return special_register(*this, term.name);
}

Operand Decoder::input(const Term& term, Type type) {
  if (term.kind == Term::Kind::list && term.items.size() == 1) {
    return input(term.items[0], type);
  }
  if (term.kind == Term::Kind::list || term.kind == Term::Kind::address) {
    opcode.refuse();
  }
  if (term.kind != Term::Kind::name) {
    return constant(type.is_predicate() && term.value != 0 ? ~Bits{0} : bits_of(term, type));
  }
  const Operand operand = elements_of(term).empty() ? address_of_name(term) : output(term);
  if (term.is_negated) {
    return compute(logical_not(), {operand});
  }
  return term.value == 0 ? operand : compute(address_addition(), {operand, constant(term.value)});
}

Operand Decoder::output(const Term& term) {
  if (term.kind == Term::Kind::list && term.items.size() == 1) {
    return output(term.items[0]);
  }
  if (term.name == "_") {
    return temporary();
  }
  const std::vector<Operand> elements = elements_of(term);
  if (elements.size() != 1) {
    opcode.refuse();
  }
  return elements[0];
}

// Of a register, or the one that a suffix such as `.y` selects. None for anything else.
std::vector<Operand> Decoder::elements_of(const Term& term) const {
  const std::size_t dot = term.name.find('.');
  const std::optional<Symbol> symbol = find_symbol(term.name.substr(0, dot));
  std::vector<Operand> elements;
  if (symbol && symbol->declaration->space == StateSpace::registers) {
    for (std::size_t i = 0; i < symbol->declaration->elements; ++i) {
      if (dot == std::string_view::npos ||
          term.name.substr(dot + 1) == std::string_view("xyzw").substr(i, 1)) {
        elements.push_back(static_cast<Operand>(symbol->start + i));
      }
    }
  }
  return elements;
}

std::vector<Operand> Decoder::inputs(const Term& term, Type type) {
  if (std::vector<Operand> elements = elements_of(term); elements.size() > 1) {
    return elements;
  }
  std::vector<Operand> operands;
  for (const Term& item : term.kind == Term::Kind::list ? term.items : std::vector{term}) {
    operands.push_back(input(item, type));
  }
  return operands;
}

std::vector<Operand> Decoder::outputs(const Term& term) {
  if (std::vector<Operand> elements = elements_of(term); elements.size() > 1) {
    return elements;
  }
  std::vector<Operand> operands;
  for (const Term& item : term.kind == Term::Kind::list ? term.items : std::vector{term}) {
    operands.push_back(output(item));
  }
  return operands;
}

std::vector<Operand> Decoder::inputs_from(std::size_t first, Type type) {
  std::vector<Operand> operands = {input(first, type)};
  for (std::size_t index = first + 1; index < term_count(); ++index) {
    operands.push_back(input(index, type));
  }
  return operands;
}

MemoryOperand Decoder::memory(const Term& address) {
  if (address.kind != Term::Kind::address || address.items.empty()) {
    opcode.refuse();
  }
  Term base = address.items[0];
  const Bits offset = std::exchange(base.value, 0);
  return {input(base, u64), offset};
}

Operand Decoder::constant(Bits value) {
  const auto [entry, is_new] =
      constants_.try_emplace(value, ~static_cast<Operand>(code_.constants.size()));
  if (is_new) {
    code_.constants.emplace_back().fill(value);
  }
  return entry->second;
}

Operand Decoder::temporary(bool is_predicate) {
  is_predicate_.push_back(is_predicate);
  return static_cast<Operand>(is_predicate_.size()) - 1;
}

Operand Decoder::carry_flag() {
  return carry_flag_ = carry_flag_ == no_operand ? temporary() : carry_flag_;
}

std::optional<Operand> Decoder::parameter_constant(const Term& address, std::size_t offset,
                                                   Type type) {
  const std::optional<Symbol> symbol =
      address.items.empty() ? std::nullopt : find_symbol(address.items[0].name);
  if (!symbol || !is_kernel_parameter(*symbol)) {
    return std::nullopt;
  }
  offset += symbol->start + address.items[0].value;
  if (offset > (code_.arguments.size() * sizeof(Register)) - type.bytes()) {
    opcode.refuse();
  }
  const Operand operand = ~static_cast<Operand>(code_.constants.size());
  code_.constants.emplace_back();
  code_.parameter_constants.push_back({operand, offset, type});
  return operand;
}

Slot Decoder::slot_of(const Term& parameter) const {
  const std::optional<Symbol> symbol = find_symbol(parameter.name);
  if (!symbol || symbol->declaration->space != StateSpace::parameter) {
    opcode.refuse();
  }
  return {symbol->start, symbol->declaration->bytes};
}

std::size_t Decoder::find_label(std::string_view name) const {
  for (int scope = statement_->scope; scope >= 0; scope = body_.scopes[scope].parent) {
    if (const auto found = labels_[scope].find(name); found != labels_[scope].end()) {
      return found->second;
    }
  }
  opcode.refuse();
}

int Decoder::label(const Term& term) {
  return static_cast<int>(find_label(term.name));
}

const std::vector<Term>& Decoder::branch_targets(const Term& list) const {
  return body_.statements[find_label(list.name)].operands;
}

int Decoder::new_label() {
  label_places_.push_back(0);
  return static_cast<int>(label_places_.size()) - 1;
}

void Decoder::place_label(int label) {
  label_places_[label] = static_cast<int>(code_.instructions.size());
}

Instruction& Decoder::emit(Action action, std::vector<Operand> outputs,
                           std::vector<Operand> inputs) {
  return code_.instructions.emplace_back(
      Instruction{.is_guard_negated = statement_->guard && statement_->guard->is_negated,
                  .guard = guard_,
                  .outputs = std::move(outputs),
                  .inputs = std::move(inputs),
                  .action = std::move(action),
                  .location = statement_->location});
}

Instruction& Decoder::emit(Computation computation, Operand output, std::vector<Operand> inputs) {
  if (computation.function == nullptr || inputs.empty() || inputs.size() > 3) {
    opcode.refuse();
  }
  Instruction& instruction = emit(Action(), std::vector{output}, std::move(inputs));
  instruction.computation = computation;
  return instruction;
}

Instruction& Decoder::emit_scalar(ScalarFunction function, Operand output,
                                  std::vector<Operand> inputs, int rounding) {
  return emit(scalar_action(std::move(function), rounding), std::vector{output}, std::move(inputs));
}

Operand Decoder::compute(Computation computation, std::vector<Operand> inputs) {
  const Operand result = temporary(computation.width == Width::truth);
  emit(computation, result, std::move(inputs)).guard = no_operand;
  return result;
}

void Decoder::emit_branch(int label, Operand condition, bool is_negated) {
  Instruction& branch = emit(Action(), {}, {});
  branch.flow = Flow::branch;
  branch.target = label;
  if (condition != no_operand) {
    branch.guard = condition;
    branch.is_guard_negated = is_negated;
  }
}

void decode(Function& function, Code& code) {
  Decoder(function, code).decode_body();
}

}  // namespace gpusim::ptx
