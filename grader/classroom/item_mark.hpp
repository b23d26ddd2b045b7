// One student's mark for one item of the rubric.
#pragma once

#include "intake/submission.hpp"

namespace forkjoin {

// A version of the work that the item marks. It has a row in the sheet.
struct MarkedWork {
  std::string version;
  Lateness lateness;
  const WrittenAnswer* written = nullptr;
  std::optional<double> points;  // As entered: never negative, and before any late penalty.
  std::string comment;
  bool is_awaited = false;  // It has no points, and the score depends on them.
};

struct ItemMark {
  const RubricItem* item = nullptr;
  // There is at least one. A written answer has one for each penalty at which it was handed in.
  std::vector<MarkedWork> works;
  std::size_t counted = 0;
  std::string absence;  // Why there is nothing to mark; empty if there is something.
  // The mark of work that has been replaced, while the present work has none.
  std::optional<MarkedWork> replaced;
  double score = 0;  // After the penalty. That of a deduction is negative.
  double penalty = 0;
  double open = 0;     // The points that await a mark.
  std::string closed;  // When they were set to 0, if they were.

  const MarkedWork& work() const { return works.at(counted); }
  double unassessed() const { return closed.empty() ? open : 0; }
  bool is_late() const { return work().lateness.late; }

  // The versions of all the work, to which a decision about it is tied.
  std::string versions() const;
};

}  // namespace forkjoin
