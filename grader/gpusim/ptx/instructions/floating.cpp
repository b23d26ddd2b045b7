// Floating-point arithmetic. The approximate instructions are exact here.
#include <cmath>

#include "gpusim/ptx/instructions/families.hpp"
#include "gpusim/ptx/instructions/lanewise.hpp"
#include "gpusim/ptx/instructions/reals.hpp"

namespace gpusim::ptx {
namespace {

// A number is preferred to NaN, and -0 is less than +0.
template <typename T>
T smaller_real(T a, T b) {
  return a < b || std::isnan(b) || (a == b && std::signbit(a)) ? a : b;
}

template <typename T>
T larger_real(T a, T b) {
  return a > b || std::isnan(b) || (a == b && std::signbit(b)) ? a : b;
}

template <typename T>
Computation plain_real_operation(std::string_view name) {
  const std::array<std::pair<std::string_view, Computation>, 12> table = {
      {{"add", lanewise([](T a, T b) { return a + b; })},
       {"sub", lanewise([](T a, T b) { return a - b; })},
       {"mul", lanewise([](T a, T b) { return a * b; })},
       {"div", lanewise([](T a, T b) { return a / b; })},
       {"fma", lanewise([](T a, T b, T c) { return std::fma(a, b, c); })},
       {"min", lanewise([](T a, T b) { return smaller_real(a, b); })},
       {"max", lanewise([](T a, T b) { return larger_real(a, b); })},
       {"abs", lanewise([](T a) { return std::fabs(a); })},
       {"neg", lanewise([](T a) { return -a; })},
       {"sqrt", lanewise([](T a) { return std::sqrt(a); })},
       {"rcp", lanewise([](T a) { return 1 / a; })},
       {"copysign", lanewise([](T a, T b) { return std::copysign(b, a); })}}};
  const auto found = std::ranges::find(table, name, &decltype(table)::value_type::first);
  return found == table.end() ? Computation() : found->second;
}

using RealFunction = double (*)(double, double, double);

// Rounding to a double and then to a narrower type gives the same as rounding once, except for the
// fused multiply-add of floats.
RealFunction real_function(std::string_view name, Type type, bool keeps_nan) {
  static const std::map<std::string_view, RealFunction> table = {
      {"add", [](double a, double b, double) { return a + b; }},
      {"sub", [](double a, double b, double) { return a - b; }},
      {"mul", [](double a, double b, double) { return a * b; }},
      {"div", [](double a, double b, double) { return a / b; }},
      {"fma", [](double a, double b, double c) { return std::fma(a, b, c); }},
      {"min", [](double a, double b, double) { return smaller_real(a, b); }},
      {"max", [](double a, double b, double) { return larger_real(a, b); }},
      {"abs", [](double a, double, double) { return std::fabs(a); }},
      {"neg", [](double a, double, double) { return -a; }},
      {"sqrt", [](double a, double, double) { return std::sqrt(a); }},
      {"rsqrt", [](double a, double, double) { return 1 / std::sqrt(a); }},
      {"rcp", [](double a, double, double) { return 1 / a; }},
      {"sin", [](double a, double, double) { return std::sin(a); }},
      {"cos", [](double a, double, double) { return std::cos(a); }},
      {"lg2", [](double a, double, double) { return std::log2(a); }},
      {"ex2", [](double a, double, double) { return std::exp2(a); }},
      {"tanh", [](double a, double, double) { return std::tanh(a); }},
      {"copysign", [](double a, double b, double) { return std::copysign(b, a); }}};
  if (name == "fma" && type == f32) {
    return [](double a, double b, double c) -> double {
      return std::fma(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c));
    };
  }
  if (keeps_nan && name == "min") {
    return [](double a, double b, double) {
      return std::isunordered(a, b) ? a + b : smaller_real(a, b);
    };
  }
  if (keeps_nan && name == "max") {
    return [](double a, double b, double) {
      return std::isunordered(a, b) ? a + b : larger_real(a, b);
    };
  }
  const auto found = table.find(name);
  return found == table.end() ? nullptr : found->second;
}

}  // namespace

bool decode_floating(Decoder& decoder) {
  Opcode& opcode = decoder.opcode;
  const std::string_view name = opcode.name() == "mad" ? "fma" : opcode.name();
  if (opcode.types().size() != 1 || !opcode.type().is_real() ||
      real_function(name, opcode.type(), false) == nullptr) {
    return false;
  }
  const Type type = opcode.type();
  const bool keeps_nan = opcode.take("NaN");
  const RealOptions options(opcode);
  const std::vector<Operand> inputs = decoder.inputs_from(1, type);
  if (options.is_plain() && !keeps_nan && (type == f32 || type == f64)) {
    const Computation computation =
        type == f32 ? plain_real_operation<float>(name) : plain_real_operation<double>(name);
    if (computation.function != nullptr) {
      decoder.emit(computation, decoder.output(0), inputs);
      return true;
    }
  }
  const auto on_each_element = [=, function = real_function(name, type, keeps_nan)](
                                   Bits a, Bits b, Bits c, Bits /*d*/) {
    Bits result = 0;
    for (unsigned shift = 0; shift < type.bits * type.elements; shift += type.bits) {
      const auto read = [&](Bits bits) { return options.read(bits >> shift, type); };
      result |= options.write(function(read(a), read(b), read(c)), type) << shift;
    }
    return result;
  };
  decoder.emit_scalar(on_each_element, decoder.output(0), inputs, options.rounding);
  return true;
}

}  // namespace gpusim::ptx
