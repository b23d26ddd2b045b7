// The PTX of one translation unit, as it is loaded on one device.
#pragma once

#include "gpusim/ptx/code.hpp"
#include "gpusim/ptx/syntax.hpp"

namespace gpusim::ptx {

class Module;

// Its address serves as the function's address on the device.
struct Function {
  Module* module = nullptr;
  const FunctionSyntax* syntax = nullptr;
  std::unique_ptr<Code> decoded;
  std::optional<KernelTraits> traits;

  Code& code();
};

// Variables are defined, and functions decoded, on first use.
class Module {
 public:
  // `text` must stay valid. Managed variables are those of `first`, the module on device 0.
  Module(std::string_view text, int device_number, Module* first);

  // Null if there is none.
  Function* function(std::string_view name);
  Function* function_at(Address address);
  Region* variable(std::string_view name);

  // For a variable that a function declares.
  Region& define(const Declaration& declaration);

  // The source has 128-bit integers: see translate/checks.cpp.
  bool has_wide_integers() const { return has_wide_integers_; }

  const std::string& file(int number) { return syntax_.files[number]; }

 private:
  Bits value_of(const Term& term, Type type);

  ModuleSyntax syntax_;
  int device_;
  Module* first_;
  bool has_wide_integers_;
  std::map<std::string_view, Function> functions_;
  std::map<const char*, Region*> variables_;  // By where their names stand in the text.
};

// What every `extern __shared__` array refers to.
Region& dynamic_shared_memory();

// Of the kernel and all that it may call.
const KernelTraits& traits_of(Function& kernel);

// "tiled<float, 1>" for a kernel, and "tile" for a variable.
std::string source_name(std::string_view mangled);

// The bits of a number in an operand or an initialiser.
Bits bits_of(const Term& number, Type type);

}  // namespace gpusim::ptx
