// A program's instructions and their source lines, from the output of objdump and addr2line.
#pragma once

#include <map>
#include <set>

#include "course/answer.hpp"
#include "profile/cpu/instruction.hpp"
#include "profile/cpu/recording.hpp"
#include "profile/profile.hpp"

namespace forkjoin::cpu {

using CodePlace = std::uint64_t;  // An address of the program's file.

// Of one instruction, with the calls that were inlined into it.
struct SourcePosition {
  SourceLine line;        // The innermost one in the answer, if any is.
  SourceLine innermost;   // In any file, without its folder.
  bool is_given = false;  // The tests or the benchmark are further in than the answer.
  Strings functions;      // The innermost first, up to the answer's line.
};

class ProgramCode {
 public:
  // From `objdump --disassemble --no-show-raw-insn`.
  explicit ProgramCode(std::string disassembly);

  // From `addr2line --addresses --inlines --functions`.
  void add_positions(std::string_view output, const Answer& answer);

  // Those that add_positions() needs for this recording.
  std::set<CodePlace> places_in(const Recording& recording) const;

  // Null if no instruction starts there. The pointer lasts as long as this does.
  const Instruction* instruction(CodePlace place) const;

  // The instruction that ends at `place`; 0 if none does.
  CodePlace previous(CodePlace place) const;

  // The instruction that a sample is due to. An interrupt waits for the one in progress to end, so
  // that is the one before the sample's place, unless that was a jump.
  CodePlace culprit(const RecordedSample& sample) const;

  const SourcePosition& position(CodePlace place) const;

 private:
  struct Entry {
    CodePlace place = 0;
    std::size_t start = 0;  // Of its text.
    std::size_t length = 0;
  };

  const Entry* find(CodePlace place) const;

  std::string disassembly_;
  std::vector<Entry> entries_;  // By place.
  mutable std::map<CodePlace, Instruction> decoded_;
  std::map<CodePlace, SourcePosition> positions_;
};

}  // namespace forkjoin::cpu
