#include "gpusim/ptx/types.hpp"

#include <array>
#include <utility>

namespace gpusim::ptx {

std::optional<Type> type_named(std::string_view name) {
  static constexpr std::array<std::pair<std::string_view, Type>, 8> special = {
      {{"pred", predicate},
       {"f32", f32},
       {"f64", f64},
       {"f16", {Family::real, 16, 1, 5, 10}},
       {"bf16", {Family::real, 16, 1, 8, 7}},
       {"tf32", {Family::real, 32, 1, 8, 10}},
       {"e4m3", {Family::real, 8, 1, 4, 3}},
       {"e5m2", {Family::real, 8, 1, 5, 2}}}};
  static constexpr std::array<std::pair<std::string_view, unsigned>, 5> widths = {
      {{"4", 4}, {"8", 8}, {"16", 16}, {"32", 32}, {"64", 64}}};
  const unsigned elements = name.ends_with("x2") ? 2 : 1;
  name.remove_suffix(elements == 2 ? 2 : 0);
  for (auto [known, type] : special) {
    if (name == known) {
      type.elements = elements;
      return type;
    }
  }
  const std::size_t family = std::string_view("bus").find(name.empty() ? ' ' : name[0]);
  for (const auto& [digits, bits] : widths) {
    if (family != std::string_view::npos && name.substr(1) == digits) {
      return Type{static_cast<Family>(family), bits, elements};
    }
  }
  return std::nullopt;
}

std::optional<StateSpace> space_named(std::string_view name) {
  static constexpr std::array<std::string_view, 6> names = {"global", "const", "shared",
                                                            "local",  "param", "reg"};
  // A cluster is one block here, so shared::cluster is shared::cta.
  name = name.substr(0, name.find("::"));
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (name == names[i]) {
      return static_cast<StateSpace>(i + 1);
    }
  }
  return std::nullopt;
}

}  // namespace gpusim::ptx
