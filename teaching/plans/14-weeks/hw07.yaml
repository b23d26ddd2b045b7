format: 1
title: "Homework 7: OpenMP"
exercises:
  - trapezoid
  - loop-dependence
  - uneven-loop
  - task-sort
race_penalty: 50%
rubric:
  # For markers: Three times and the cores (1 point). Static blocks give the slow range to few
  # threads (1). Chunks of 1 cost more to hand out than a fast candidate takes (1). The student's
  # choice limits both costs (1).
  - id: schedule
    title: Choosing a schedule
    points: 4
    file: answers.md
    question: >-
      Time uneven-loop with a static schedule, with a dynamic schedule and chunks of 1, and with
      your own choice. Give the times and the number of cores. Explain each time in terms of load
      imbalance and scheduling overhead.

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
