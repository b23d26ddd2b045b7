format: 1
title: "Homework 3: SIMD"
exercises:
  - positive-sum
  - struct-of-arrays
  - simd-argmin
rubric:
  # For markers: Floating-point addition is not associative, and the compiler must keep the order (1
  # point). The solution permits reassociation, or has several accumulators (1). The rounding, and
  # so the last digits, can change (1).
  - id: vector
    title: Why the loop was scalar
    points: 3
    file: answers.md
    question: >-
      Why may the compiler not vectorise the sum in the stub of positive-sum as it is written? Say
      what your solution permits that the stub does not, and whether this can change the result.

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
