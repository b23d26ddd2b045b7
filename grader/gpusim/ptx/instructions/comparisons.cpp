// Comparisons, and selection by their results.
#include <cmath>

#include "gpusim/ptx/instructions/families.hpp"
#include "gpusim/ptx/instructions/lanewise.hpp"
#include "gpusim/ptx/instructions/reals.hpp"
#include "gpusim/ptx/interpreter.hpp"

namespace gpusim::ptx {
namespace {

enum class Relation : std::uint8_t { equal, less, at_most, differs, ordered };

// Every comparison is one of the relations, with its operands swapped or its result negated.
struct Comparison {
  Relation relation = Relation::equal;
  bool swaps = false;
  bool negates = false;
};

Comparison take_comparison(Opcode& opcode) {
  using enum Relation;
  static const std::map<std::string_view, Comparison> table = {{"eq", {equal}},
                                                               {"ne", {differs}},
                                                               {"lt", {less}},
                                                               {"le", {at_most}},
                                                               {"gt", {less, true}},
                                                               {"ge", {at_most, true}},
                                                               {"lo", {less}},
                                                               {"ls", {at_most}},
                                                               {"hi", {less, true}},
                                                               {"hs", {at_most, true}},
                                                               {"equ", {differs, false, true}},
                                                               {"neu", {equal, false, true}},
                                                               {"ltu", {at_most, true, true}},
                                                               {"leu", {less, true, true}},
                                                               {"gtu", {at_most, false, true}},
                                                               {"geu", {less, false, true}},
                                                               {"num", {ordered}},
                                                               {"nan", {ordered, false, true}}};
  const std::string_view name =
      opcode.take_where([](std::string_view part) { return table.contains(part); });
  if (name.empty()) {
    opcode.refuse();
  }
  return table.at(name);
}

template <typename T>
Computation relation_on(Relation relation) {
  switch (relation) {
    case Relation::equal:
      return lanewise([](T a, T b) { return a == b; });
    case Relation::less:
      return lanewise([](T a, T b) { return a < b; });
    case Relation::at_most:
      return lanewise([](T a, T b) { return a <= b; });
    default:
      if constexpr (std::is_integral_v<T>) {
        return lanewise([](T a, T b) { return a != b; });
      } else {
        return relation == Relation::differs
                   ? lanewise([](T a, T b) { return std::islessgreater(a, b); })
                   : lanewise([](T a, T b) { return !std::isunordered(a, b); });
      }
  }
}

Computation relation_on(Relation relation, Type type) {
  if (type.is_real()) {
    return type.bits == 64 ? relation_on<double>(relation) : relation_on<float>(relation);
  }
  if (type.bits == 64) {
    return type.is_signed() ? relation_on<std::int64_t>(relation) : relation_on<Bits>(relation);
  }
  return type.is_signed() ? relation_on<std::int32_t>(relation)
                          : relation_on<std::uint32_t>(relation);
}

// One element of the operand, as a value of at least 32 bits.
Operand comparable(Decoder& decoder, Operand operand, Type type, unsigned element,
                   const RealOptions& options) {
  if (!type.is_real()) {
    return type.bits < 32 ? widened(decoder, operand, type) : operand;
  }
  if (type.bits == 64 || (type == f32 && options.is_plain())) {
    return operand;
  }
  const Operand single = decoder.temporary();
  decoder.emit_scalar(
      [=](Bits a, Bits, Bits, Bits) {
        return from_double(options.read(a >> (element * type.bits), type), f32);
      },
      single, {operand});
  return single;
}

// For `setp` and `set`, whose inputs are their operands 1 to 3.
class Comparer {
 public:
  Comparer(Decoder& decoder, Type type)
      : decoder_(decoder),
        type_(type),
        comparison_(take_comparison(decoder.opcode)),
        options_(decoder.opcode),
        combination_(decoder.opcode.take_any({"and", "or", "xor"})) {}

  void emit(Operand output, unsigned element, bool is_complement) {
    std::vector<Operand> inputs;
    for (const std::size_t index : {comparison_.swaps ? 2U : 1U, comparison_.swaps ? 1U : 2U}) {
      inputs.push_back(
          comparable(decoder_, decoder_.input(index, type_), type_, element, options_));
    }
    Computation step = relation_on(comparison_.relation, type_);
    if (comparison_.negates != is_complement) {
      inputs = {decoder_.compute(step, inputs)};
      step = logical_not();
    }
    Dependence dependence = Dependence::any;
    if (!combination_.empty()) {
      inputs = {decoder_.compute(step, inputs), decoder_.input(3, predicate)};
      step = logic_on_predicates(combination_);
      dependence = combination_ == "and" ? Dependence::product : dependence;
      dependence = combination_ == "or" ? Dependence::disjunction : dependence;
    }
    decoder_.emit(step, output, inputs).dependence = dependence;
  }

 private:
  Decoder& decoder_;
  Type type_;
  Comparison comparison_;
  RealOptions options_;
  std::string_view combination_;
};

template <bool IsWide>
void select_lanes(Register& result, const Register& a, const Register& b,
                  const Register& condition) {
  const Mask truth = condition.truth();
#pragma GCC ivdep
  for (unsigned lane = 0; lane < 32; ++lane) {
    const Mask first = (truth & lanewise_detail::lane_bits[lane]) != 0 ? ~0U : 0;
    result.low[lane] = (a.low[lane] & first) | (b.low[lane] & ~first);
    if constexpr (IsWide) {
      result.high[lane] = (a.high[lane] & first) | (b.high[lane] & ~first);
    }
  }
}

Computation selection_of(Type type) {
  return type.bits == 64 ? Computation{select_lanes<true>, Width::double_word}
                         : Computation{select_lanes<false>};
}

void decode_set_predicate(Decoder& decoder) {
  const Type type = decoder.opcode.type();
  Comparer comparer(decoder, type);
  const std::vector<Operand> outputs = decoder.outputs(decoder.term(0));
  for (unsigned i = 0; i < outputs.size(); ++i) {
    comparer.emit(outputs[i], type.elements == 2 ? i : 0, type.elements == 1 && i == 1);
  }
}

void decode_set(Decoder& decoder) {
  const Type result = decoder.opcode.type(0);
  const Type type = decoder.opcode.type(1);
  Comparer comparer(decoder, type);
  const unsigned bits = type.elements == 2 ? 16 : result.bits;
  const Bits yes = result.is_real() ? from_double(1, result) : (Bits{1} << bits) - 1;
  std::vector<Operand> parts = {decoder.constant(0), decoder.constant(0)};
  for (unsigned i = 0; i < type.elements; ++i) {
    const Operand holds = decoder.temporary(true);
    comparer.emit(holds, i, false);
    parts[i] =
        decoder.compute(selection_of(u32), {decoder.constant(yes << (bits * i)), parts[i], holds});
  }
  decoder.emit(address_addition(), decoder.output(0), parts);
}

void decode_test(Decoder& decoder) {
  const std::string_view test = decoder.opcode.take_any(
      {"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  const Type type = decoder.opcode.type();
  const Operand holds = decoder.temporary();
  decoder.emit_scalar(
      [=](Bits a, Bits, Bits, Bits) -> Bits {
        const double value = to_double(a, type);
        const int kind =
            type == f64 ? std::fpclassify(value) : std::fpclassify(static_cast<float>(value));
        if (test == "finite" || test == "infinite") {
          return test == "finite" ? std::isfinite(value) : kind == FP_INFINITE;
        }
        if (test == "number" || test == "notanumber") {
          return (kind == FP_NAN) == (test == "notanumber");
        }
        return test == "normal" ? kind == FP_NORMAL || kind == FP_ZERO : kind == FP_SUBNORMAL;
      },
      holds, {decoder.input(1, type)});
  decoder.emit(relation_on(Relation::differs, u32), decoder.output(0),
               {holds, decoder.constant(0)});
}

}  // namespace

bool decode_comparison(Decoder& decoder) {
  Opcode& opcode = decoder.opcode;
  const std::string_view name = opcode.name();
  if (name == "setp") {
    decode_set_predicate(decoder);
  } else if (name == "set") {
    decode_set(decoder);
  } else if (name == "testp") {
    decode_test(decoder);
  } else if (name == "selp" || name == "slct") {
    const Type type = opcode.type();
    opcode.take("ftz");
    const Operand condition =
        name == "selp" ? decoder.input(3, predicate)
                       : decoder.compute(relation_on(Relation::at_most, opcode.type(1)),
                                         {decoder.constant(0), decoder.input(3, opcode.type(1))});
    decoder
        .emit(selection_of(type), decoder.output(0),
              {decoder.input(1, type), decoder.input(2, type), condition})
        .dependence = Dependence::selection;
  } else {
    return false;
  }
  return true;
}

}  // namespace gpusim::ptx
