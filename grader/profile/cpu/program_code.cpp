#include "profile/cpu/program_code.hpp"

#include <algorithm>
#include <cstdlib>

#include "support/encoding.hpp"

namespace forkjoin::cpu {
namespace {

// addr2line names the innermost frame first.
void add_frame(SourcePosition& position, std::string_view function, std::string_view where,
               const Answer& answer) {
  if (position.line.line > 0) {
    return;
  }
  const std::string_view place = before(where, " (discriminator");
  const std::size_t colon = std::min(place.rfind(':'), place.size());
  const fs::path file = place.substr(0, colon);
  const int line = leading_number<int>(after(place.substr(colon), ":")).value_or(0);
  const std::string name = printable(file.filename().string());
  if (position.functions.empty()) {
    position.innermost = {name, line};
  }
  position.functions.push_back(printable(function.substr(0, 300)));
  if (const SourceFile* own = answer.find_reported(file); own != nullptr && line > 0) {
    position.line = {own->name, line};
  } else if (name == "bench.cpp" || name == "test.cpp") {
    position.is_given = true;
  }
}

}  // namespace

ProgramCode::ProgramCode(std::string disassembly) : disassembly_(std::move(disassembly)) {
  // An instruction's line is spaces, its address, a colon and a tab.
  for (std::size_t start = 0; start < disassembly_.size();) {
    const std::size_t end = std::min(disassembly_.find('\n', start), disassembly_.size());
    char* rest = nullptr;
    const CodePlace place = std::strtoull(&disassembly_[start], &rest, 16);
    const auto text = static_cast<std::size_t>(rest - disassembly_.data()) + 2;
    if (text <= end && rest[0] == ':' && rest[1] == '\t' &&
        place > (entries_.empty() ? 0 : entries_.back().place)) {
      entries_.push_back({place, text, end - text});
    }
    start = end + 1;
  }
}

void ProgramCode::add_positions(std::string_view output, const Answer& answer) {
  const Strings lines = lines_of(output);
  CodePlace place = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].starts_with("0x")) {
      place = std::strtoull(lines[i].c_str(), nullptr, 16);
    } else if (place != 0 && i + 1 < lines.size()) {
      add_frame(positions_[place], lines[i], lines[i + 1], answer);
      ++i;
    }
  }
}

std::set<CodePlace> ProgramCode::places_in(const Recording& recording) const {
  std::set<CodePlace> returns;
  std::set<CodePlace> places;
  for (const RecordedSample& sample : recording.samples) {
    places.insert(culprit(sample));
    returns.insert(sample.callers.begin(), sample.callers.end());
  }
  for (const CodePlace place : returns) {
    places.insert(previous(place));
  }
  for (const RecordedBurst& burst : recording.bursts) {
    for (std::size_t i = 0; i < burst.length; ++i) {
      places.insert(burst.steps[i].place);
    }
  }
  std::erase_if(places, [&](CodePlace place) { return find(place) == nullptr; });
  return places;
}

const ProgramCode::Entry* ProgramCode::find(CodePlace place) const {
  const Entry* first = entries_.data();
  const Entry* last = first + entries_.size();
  const Entry* found =
      std::lower_bound(first, last, place,
                       [](const Entry& entry, CodePlace wanted) { return entry.place < wanted; });
  return found == last || found->place != place ? nullptr : found;
}

const Instruction* ProgramCode::instruction(CodePlace place) const {
  if (const auto known = decoded_.find(place); known != decoded_.end()) {
    return &known->second;
  }
  const Entry* entry = find(place);
  if (entry == nullptr) {
    return nullptr;
  }
  const std::string text = replace_all(disassembly_.substr(entry->start, entry->length), "\t", " ");
  return &(decoded_[place] = decode_instruction(printable(text)));
}

CodePlace ProgramCode::previous(CodePlace place) const {
  const Entry* entry = find(place);
  return entry == nullptr || entry == entries_.data() ? 0 : entry[-1].place;
}

CodePlace ProgramCode::culprit(const RecordedSample& sample) const {
  const CodePlace earlier = previous(sample.place);
  const Instruction* before_it = instruction(earlier);
  const bool falls_through = before_it != nullptr && before_it->callee.empty() &&
                             before_it->operation != Operation::call &&
                             before_it->mnemonic != "jmp" && before_it->mnemonic != "ret" &&
                             !contains(before_it->text, "nop") && before_it->text != "xchg ax,ax";
  // The start of a loop is reached from its end, so only a slow instruction is blamed.
  const bool is_slow = falls_through && (before_it->memory || before_it->computes() ||
                                         before_it->operation == Operation::pause);
  return is_slow ? earlier : sample.place;
}

const SourcePosition& ProgramCode::position(CodePlace place) const {
  static const SourcePosition unknown;
  const auto found = positions_.find(place);
  return found == positions_.end() ? unknown : found->second;
}

}  // namespace forkjoin::cpu
