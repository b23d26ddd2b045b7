#include "course/yaml_field.hpp"

#include <fmt/format.h>
#include <yaml-cpp/depthguard.h>

#include <algorithm>
#include <cmath>

#include "support/encoding.hpp"
#include "support/error.hpp"

namespace forkjoin {

void Field::reject(const std::string& problem) const {
  const std::string message = place() + ": " + problem;
  throw UsageError(replace_all(printable(message), "\n", " "));
}

std::string Field::place() const {
  return fmt::format("{}:{}", file, line);
}

Field Field::named(const std::string& other_name) const {
  return {node, other_name, file, manual, line};
}

std::string Field::text() const {
  if (!node.IsScalar() || trim(node.Scalar()).empty()) {
    reject(fmt::format("'{}' needs a value, such as a word or a line of text", name));
  }
  return std::string(trim(node.Scalar()));
}

double Field::number(double lowest, double highest) const {
  double value = 0;
  if (!YAML::convert<double>::decode(node, value) || std::isnan(value) || value < lowest ||
      value > highest) {
    reject(fmt::format("'{}' must be a number from {} to {}, not '{}'", name, lowest, highest,
                       node.Scalar()));
  }
  return value;
}

bool Field::truth() const {
  bool value = false;
  if (!YAML::convert<bool>::decode(node, value)) {
    reject(fmt::format("'{}' must be true or false", name));
  }
  return value;
}

std::string Field::one_of(const Strings& choices) const {
  std::string word = text();
  if (std::ranges::find(choices, word) == choices.end()) {
    reject(fmt::format("unknown {} '{}'; {}", name, word, suggestion(word, choices)));
  }
  return word;
}

std::vector<Field> Field::items() const {
  if (!node.IsSequence()) {
    reject(fmt::format("'{}' must be a list: lines that start with '- '", name));
  }
  std::vector<Field> found;
  for (const YAML::Node& item : node) {
    found.push_back({item, fmt::format("an entry of '{}'", name), file, manual,
                     std::max(line, item.Mark().line + 1)});
  }
  return found;
}

std::map<std::string, Field> Field::members(const Strings& allowed, const Strings& required) const {
  if (!node.IsMap()) {
    reject(fmt::format("{} must be lines of the form 'key: value'", name));
  }
  std::map<std::string, Field> found;
  for (const auto& entry : node) {
    const Field key{entry.first, "key", file, manual, entry.first.Mark().line + 1};
    const std::string word = allowed.empty() ? key.text() : key.one_of(allowed);
    if (!found.emplace(word, Field{entry.second, word, file, manual, key.line}).second) {
      key.reject(fmt::format("'{}' appears twice; merge the two, or keep one", word));
    }
  }
  for (const std::string& key : required) {
    if (!found.contains(key)) {
      reject(fmt::format("{} has no '{}'; see {}", name, key, manual));
    }
  }
  return found;
}

Field parse_yaml(std::string_view bytes, const std::string& name, const std::string& file,
                 const std::string& manual) {
  try {
    return {YAML::Load(decode_text(bytes)), name, file, manual};
  } catch (const YAML::DeepRecursion& error) {
    const Field place{{}, name, file, manual, std::max(1, error.mark.line + 1)};
    place.reject(fmt::format("nested too deeply to be read; see {}", manual));
  } catch (const YAML::Exception& error) {
    const Field place{{}, name, file, manual, std::max(1, error.mark.line + 1)};
    place.reject(fmt::format(
        "not valid YAML ({}); indent with spaces, and quote text with a colon or a question mark, "
        "or that starts with '*'",
        error.msg));
  }
}

}  // namespace forkjoin
