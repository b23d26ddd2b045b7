#include "gpusim/ptx/module.hpp"

#include <cxxabi.h>

#include <cstring>
#include <set>

#include "gpusim/ptx/decoder.hpp"
#include "gpusim/ptx/launch.hpp"
#include "gpusim/runtime/device.hpp"

namespace gpusim::ptx {
namespace {

// Reads on to the left of `end`, past all brackets, until `stop` says so.
template <typename Stop>
std::size_t scan_left(const std::string& text, std::size_t end, Stop stop) {
  int depth = 0;
  for (; end > 0; --end) {
    const char letter = text[end - 1];
    depth += letter == ')' || letter == '>' || letter == '}' ? 1 : 0;
    depth -= letter == '(' || letter == '<' || letter == '{' ? 1 : 0;
    if (depth == 0 && stop(letter)) {
      break;
    }
  }
  return end;
}

Space space_of(const Declaration& variable) {
  if (variable.space == StateSpace::global) {
    return variable.is_managed ? Space::managed : Space::global;
  }
  return variable.space == StateSpace::shared ? Space::shared : Space::constant;
}

}  // namespace

Code& Function::code() {
  if (!decoded) {
    try {
      decoded = std::make_unique<Code>();
      decode(*this, *decoded);
    } catch (const Unsupported& error) {
      unsupported(error.what());
    }
  }
  return *decoded;
}

Module::Module(std::string_view text, int device_number, Module* first)
    : device_(device_number),
      first_(first),
      has_wide_integers_(text.find("gpusim_wide_integers") != std::string_view::npos) {
  try {
    syntax_ = parse_module(text);
  } catch (const Unsupported& error) {
    unsupported(error.what());
  }
}

Function* Module::function(std::string_view name) {
  const auto found = syntax_.functions.find(name);
  return found == syntax_.functions.end()
             ? nullptr
             : &functions_.try_emplace(found->first, Function{this, &found->second}).first->second;
}

Function* Module::function_at(Address address) {
  for (auto& [name, function] : functions_) {
    if (address_of(&function) == address) {
      return &function;
    }
  }
  return nullptr;
}

Region* Module::variable(std::string_view name) {
  const auto found = syntax_.variables.find(name);
  return found == syntax_.variables.end() ? nullptr : &define(found->second);
}

Region& Module::define(const Declaration& declaration) {
  if (declaration.is_external && declaration.space == StateSpace::shared) {
    return dynamic_shared_memory();
  }
  if (declaration.is_managed && first_ != nullptr) {
    return first_->define(declaration);
  }
  Region*& region = variables_[declaration.name.data()];
  if (region == nullptr) {
    region = &device().regions.define(declaration.bytes, space_of(declaration),
                                      source_name(declaration.name));
    region->device = device_;
    region->host_has_address = true;
    const std::size_t size = declaration.type.bytes();
    for (std::size_t i = 0; i < declaration.initialiser.size(); ++i) {
      const Bits value = value_of(declaration.initialiser[i], declaration.type);
      std::memcpy(as_pointer(region->start + (i * size)), &value, std::min(size, sizeof value));
    }
  }
  return *region;
}

Bits Module::value_of(const Term& term, Type type) {
  if (term.kind == Term::Kind::byte_of) {
    return (value_of(term.items.at(0), u64) & term.value) >> std::countr_zero(term.value);
  }
  if (term.kind != Term::Kind::name) {
    return bits_of(term, type);
  }
  const Region* region = variable(term.name);
  return region != nullptr ? region->start + term.value : address_of(function(term.name));
}

Region& dynamic_shared_memory() {
  static Region& region = device().regions.define(limits::most_shared_bytes, Space::shared, "");
  return region;
}

const KernelTraits& traits_of(Function& kernel) {
  if (kernel.traits) {
    return *kernel.traits;
  }
  KernelTraits traits{.address = address_of(&kernel),
                      .most_threads = kernel.syntax->most_threads,
                      .may_guess = false};
  if (launcher != nullptr) {
    traits.registers = launcher->registers_of(kernel.syntax->name);
  }
  std::vector<Function*> reached = {&kernel};
  std::set<const Region*> variables;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const Code& code = reached[i]->code();
    traits.may_guess |= code.may_guess;
    variables.insert(code.shared_variables.begin(), code.shared_variables.end());
    for (Function* callee : code.functions) {
      if (callee->syntax->body && !callee->syntax->is_kernel &&
          std::ranges::count(reached, callee) == 0) {
        reached.push_back(callee);
      }
    }
  }
  for (const Region* variable : variables) {
    traits.static_shared_bytes += variable->is_dynamic_shared() ? 0 : variable->bytes;
  }
  return kernel.traits.emplace(traits);
}

std::string source_name(std::string_view mangled) {
  const bool is_static =
      mangled.starts_with("__nv_static_") && mangled.find("_Z") != std::string_view::npos;
  std::string name(mangled.substr(is_static ? mangled.find("_Z") : 0));
  const std::unique_ptr<char, void (*)(void*)> demangled(
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      std::free);
  if (!demangled) {
    return name.starts_with("_ZN") ? "kernel" : name;
  }
  name = demangled.get();
  if (name.ends_with(')')) {
    name.resize(scan_left(name, name.size(), [](char letter) { return letter == '('; }) - 1);
  }
  name.erase(
      0, scan_left(name, name.size(), [](char letter) { return letter == ':' || letter == ' '; }));
  // The arguments of a library's kernel fill pages.
  return name.size() > 100 ? name.substr(0, name.find('<')) + "<...>" : name;
}

Bits bits_of(const Term& number, Type type) {
  if (number.kind == Term::Kind::real && type.bits == 32) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(number.value)));
  }
  if (number.kind == Term::Kind::single && type == f64) {
    return std::bit_cast<Bits>(
        double{std::bit_cast<float>(static_cast<std::uint32_t>(number.value))});
  }
  return number.value;
}

}  // namespace gpusim::ptx
