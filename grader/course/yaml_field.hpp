// One value of a YAML file that a user wrote, with what is needed to complain about it.
#pragma once

#include <yaml-cpp/yaml.h>

#include <map>

#include "support/text.hpp"

namespace forkjoin {

// Each method throws UsageError, which starts with the file and the line.
struct Field {
  YAML::Node node;
  std::string name;
  std::string file;
  std::string manual;  // The page that describes the file.
  int line = 1;

  [[noreturn]] void reject(const std::string& problem) const;
  std::string place() const;  // "hw1.yaml:12"
  Field named(const std::string& other_name) const;

  std::string text() const;
  double number(double lowest, double highest) const;
  bool truth() const;
  std::string one_of(const Strings& choices) const;
  std::vector<Field> items() const;

  // With no `allowed` keys, any key will do.
  std::map<std::string, Field> members(const Strings& allowed, const Strings& required) const;
};

Field parse_yaml(std::string_view bytes, const std::string& name, const std::string& file,
                 const std::string& manual);

}  // namespace forkjoin
