format: 1
title: "Homework 3: Thrust"
exercises:
  - {id: fused-transform, speed: estimated}
  - {id: solver-reductions, speed: estimated}
  - {id: thrust-pi, speed: estimated}
  - {id: row-column-sums, speed: estimated}
rubric:
  # For markers: The stub's count includes every pass over a temporary array (1 point). The fused
  # version reads x and y once and writes z once (1). The prediction is the ratio of the counts, if
  # both are memory-bound (1).
  - id: fusion
    title: What fusion saves
    points: 3
    file: answers.md
    question: >-
      Count the bytes of device memory that the stub of fused-transform reads and writes for each
      element, and do the same for your solution. What speed-up do these counts predict, and under
      which assumption?

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
