// Only the real preprocessor knows whether `#ifdef __AVX2__` holds. So a marker, a name that occurs
// nowhere else, is written at the start of each branch in a copy of the answer. The branches whose
// markers are in the preprocessor's output are the active ones.
#include "quiz/active_code.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "support/tokens.hpp"
#include "toolchain/builder.hpp"

namespace forkjoin {
namespace {

// A line as the preprocessor sees it, after it has joined lines and removed comments.
struct LogicalLine {
  std::vector<CodeToken> tokens;

  std::string directive() const {
    return tokens.size() > 1 && tokens[0].text == "#" ? tokens[1].text : "";
  }
  bool opens_conditional() const { return directive().starts_with("if"); }
  bool starts_branch() const { return opens_conditional() || directive().starts_with("el"); }
};

// `gap` is what lies between two tokens.
bool gap_ends_line(std::string_view gap) {
  for (std::size_t at = 0; at < gap.size(); ++at) {
    if (gap[at] == '\n' || gap.substr(at).starts_with("//")) {
      return true;
    }
    if (gap.substr(at).starts_with("/*")) {
      at = std::min(gap.find("*/", at + 2), gap.size()) + 1;
    }
  }
  return false;
}

bool continues_token(const std::string& first, const std::string& next) {
  static const Strings operators =
      words_of("<< >> <<< >>> <<= >>= -> ++ -- <= >= == != && || += -= *= /= %= &= |= ^=");
  if (std::isdigit(static_cast<unsigned char>(first[0])) == 0) {
    return first.size() < 3 && std::ranges::count(operators, first + next) > 0;
  }
  const bool has_exponent =
      !first.starts_with("0x") && (first.back() == 'e' || first.back() == 'E');
  return (has_exponent && (next == "-" || next == "+")) || first.back() == '-' ||
         first.back() == '+';
}

std::vector<LogicalLine> logical_lines_of(std::string_view source) {
  // Two spaces, so that every offset stays as it is.
  const std::string joined = replace_all(std::string(source), "\\\n", "  ");
  std::vector<LogicalLine> lines;
  std::size_t previous_end = 0;
  for (Token& token : tokenize(joined, 1, Literals::keep)) {
    if (token.text.ends_with('\n')) {
      token.text.pop_back();  // A quotation mark that is not closed.
    }
    const auto gap = std::string_view(joined).substr(previous_end, token.offset - previous_end);
    previous_end = token.offset + token.text.size();
    if (lines.empty() || gap_ends_line(gap)) {
      lines.emplace_back();
    }
    std::vector<CodeToken>& tokens = lines.back().tokens;
    if (!tokens.empty() && gap.empty() && continues_token(tokens.back().text, token.text)) {
      tokens.back().text += token.text;
      tokens.back().end = previous_end;
    } else {
      tokens.push_back({std::move(token.text), token.offset, previous_end});
    }
  }
  return lines;
}

std::string branch_marker(std::size_t file, std::size_t branch) {
  return fmt::format("forkjoin_file_{}_branch_{}_", file, branch);
}

// Returns the number of branches.
std::size_t insert_branch_markers(std::string& source, std::size_t file) {
  std::string marked;
  std::size_t copied = 0;
  std::size_t branches = 0;
  for (const LogicalLine& line : logical_lines_of(source)) {
    if (line.starts_branch()) {
      const std::size_t end = line.tokens.back().end;
      marked += source.substr(copied, end - copied) + "\n" + branch_marker(file, branches++) + " ";
      copied = end;
    }
  }
  source = marked + source.substr(copied);
  return branches;
}

}  // namespace

ActiveBranches find_active_branches(const Machine& machine, const Model& model,
                                    const Exercise& exercise, const Answer& answer) {
  Answer marked = answer;
  std::size_t branches = 0;
  for (std::size_t file = 0; file < marked.files.size(); ++file) {
    branches += insert_branch_markers(marked.files[file].text, file);
  }
  ActiveBranches active(answer.files.size());
  if (branches == 0 || !model.build.compiler) {
    return active;
  }
  const Builder builder(machine, model.build, exercise, marked);
  constexpr std::string_view start = "forkjoin_file_";
  for (const PreprocessedUnit& unit : builder.preprocess().units) {
    for (auto rest = after(unit.text, start); !rest.empty(); rest = after(rest, start)) {
      const auto file = leading_number<std::size_t>(rest);
      const auto branch = leading_number<std::size_t>(after(rest.substr(0, 40), "_branch_"));
      if (file && branch && *file < active.size()) {
        active[*file].insert(*branch);
      }
    }
  }
  return active;
}

ActiveCode read_active_code(std::string_view source, const std::set<std::size_t>& active_branches) {
  ActiveCode result;
  std::vector<CodeToken> code;
  std::vector<bool> is_active = {true};  // For each conditional that is open.
  std::size_t branch = 0;
  for (const LogicalLine& line : logical_lines_of(source)) {
    if (!line.opens_conditional() && (line.starts_branch() || line.directive() == "endif") &&
        is_active.size() > 1) {
      is_active.pop_back();
    }
    if (line.starts_branch()) {
      const bool is_taken = active_branches.contains(branch++);
      is_active.push_back(is_taken && is_active.back());
    }
    if (line.directive() == "pragma" && is_active.back()) {
      result.pragmas.push_back(
          {code.size(), TokenList({line.tokens.begin() + 2, line.tokens.end()})});
      code.push_back({"#pragma", line.tokens[0].begin, line.tokens.back().end});
    } else if (line.tokens[0].text == "#") {
      result.other_directives.insert(line.tokens[0].begin);
    } else if (is_active.back()) {
      code.insert(code.end(), line.tokens.begin(), line.tokens.end());
    }
  }
  result.code = TokenList(std::move(code));
  return result;
}

}  // namespace forkjoin
