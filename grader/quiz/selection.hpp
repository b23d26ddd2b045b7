// Chooses which mutations are graded, and in which order.
#pragma once

#include <map>

#include "quiz/mutation.hpp"

namespace forkjoin {

// A number between 0 and 1 that depends only on the arguments, on every machine.
double seeded_fraction(std::uint64_t seed, std::string_view purpose);

class MutationDraw {
 public:
  MutationDraw(std::vector<Mutation> mutations, const Exercise& exercise, const Answer& answer,
               std::uint64_t seed);

  // Each is returned once. It is of the wanted sort, harmless or not, while there are such.
  std::optional<Mutation> next(bool wants_harmless);

  // It has become a question.
  void accept(const Mutation& mutation);

 private:
  struct Entry {
    Mutation mutation;
    double priority = 0;
  };

  std::vector<Entry> entries_;
};

}  // namespace forkjoin
