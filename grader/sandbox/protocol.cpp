#include "sandbox/protocol.hpp"

#include <fmt/format.h>

#include <type_traits>

namespace forkjoin {
namespace {

// The one list of the fields that travel, for both directions.
template <typename AnyCommand, typename Visit>
void for_each_field(AnyCommand& command, Visit visit) {
  visit("argument", command.arguments);
  visit("environment", command.environment);
  visit("starter", command.starter);
  visit("folder", command.folder);
  visit("readable", command.readable);
  visit("device", command.devices);
  visit("loopback", command.loopback);
  visit("landlock", command.isolation.landlock);
  visit("seccomp", command.isolation.seccomp);
  visit("namespaces", command.isolation.namespaces);
  visit("drop-root", command.isolation.drop_root);
  visit("seconds", command.limits.seconds);
  visit("memory", command.limits.memory_bytes);
  visit("files", command.limits.file_bytes);
  visit("tasks", command.limits.tasks);
  visit("core", command.cores);
  visit("fixed-addresses", command.fixed_addresses);
  visit("side-channel", command.side_channel);
}

template <typename Field>
void encode(const std::string& name, const Field& field, Strings& arguments) {
  if constexpr (std::is_arithmetic_v<Field>) {
    arguments.push_back(fmt::format("{}={}", name, static_cast<double>(field)));
  } else if constexpr (std::is_convertible_v<Field, std::string>) {
    arguments.push_back(name + "=" + std::string(field));
  } else {
    for (const auto& element : field) {
      encode(name, element, arguments);
    }
  }
}

template <typename Field>
void decode(std::string_view text, Field& field) {
  if constexpr (std::is_arithmetic_v<Field>) {
    field = static_cast<Field>(leading_number<double>(text).value_or(0));
  } else if constexpr (std::is_convertible_v<Field, std::string>) {
    field = text;
  } else {
    decode(text, field.emplace_back());
  }
}

}  // namespace

Strings to_warden_arguments(const Command& command) {
  Strings arguments;
  for_each_field(command, [&](const char* name, auto& field) { encode(name, field, arguments); });
  return arguments;
}

Command from_warden_arguments(const Strings& arguments) {
  Command command;
  for (const std::string& argument : arguments) {
    for_each_field(command, [&](std::string_view name, auto& field) {
      if (before(argument, "=") == name) {
        decode(after(argument, "="), field);
      }
    });
  }
  return command;
}

std::vector<char*> c_array(Strings& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) {
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace forkjoin
