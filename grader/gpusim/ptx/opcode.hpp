// An opcode such as `ld.global.v2.f32`, in parts. Decoding takes the modifiers that it understands,
// and any that is left makes the instruction unsupported.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "gpusim/ptx/lexer.hpp"
#include "gpusim/ptx/types.hpp"

namespace gpusim::ptx {

class Opcode {
 public:
  explicit Opcode(std::string_view text = "") : text_(text), name_(text.substr(0, text.find('.'))) {
    for (text.remove_prefix(name_.size()); !text.empty();) {
      const std::string_view part = text.substr(1, text.find('.', 1) - 1);
      text.remove_prefix(part.size() + 1);
      if (part == "b128") {
        types_.push_back({.bits = 64});
        modifiers_.emplace_back("v2");
      } else if (const std::optional<Type> type = type_named(part)) {
        types_.push_back(*type);
      } else {
        modifiers_.push_back(part);
      }
    }
  }

  std::string_view name() const { return name_; }
  const std::vector<Type>& types() const { return types_; }
  Type type(std::size_t index = 0) const {
    if (index >= types_.size()) {
      refuse();
    }
    return types_[index];
  }

  // The first modifier that passes the test, or nothing.
  template <typename Test>
  std::string_view take_where(Test test) {
    const auto found = std::ranges::find_if(modifiers_, test);
    if (found == modifiers_.end()) {
      return {};
    }
    const std::string_view modifier = *found;
    modifiers_.erase(found);
    return modifier;
  }

  std::string_view take_any(std::initializer_list<std::string_view> choices) {
    const auto found = std::ranges::find_first_of(modifiers_, choices);
    const std::string_view modifier = found == modifiers_.end() ? std::string_view() : *found;
    if (!modifier.empty()) {
      modifiers_.erase(found);
    }
    return modifier;
  }

  bool has_any(std::initializer_list<std::string_view> choices) const {
    return std::ranges::find_first_of(modifiers_, choices) != modifiers_.end();
  }

  bool take(std::string_view modifier) { return !take_any({modifier}).empty(); }

  void ignore(std::initializer_list<std::string_view> modifiers) {
    while (!take_any(modifiers).empty()) {
    }
  }
  void ignore_all() { modifiers_.clear(); }

  StateSpace take_space() {
    return space_named(
               take_where([](std::string_view part) { return space_named(part).has_value(); }))
        .value_or(StateSpace::generic);
  }

  bool has_modifiers_left() const { return !modifiers_.empty(); }

  [[noreturn]] void refuse() const {
    throw Unsupported("the PTX instruction `" + std::string(text_) + "`");
  }

 private:
  std::string_view text_;
  std::string_view name_;
  std::vector<Type> types_;
  std::vector<std::string_view> modifiers_;
};

}  // namespace gpusim::ptx
