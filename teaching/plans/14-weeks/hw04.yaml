format: 1
title: "Homework 4: Threads"
exercises:
  - pthread-team
  - racy-sum
  - chunked-sum
  - false-sharing
rubric:
  # For markers: Both threads load before either stores (2 points). The threads write different
  # variables in one cache line, which moves between the cores (1). The student's change gives each
  # thread its own line, or local counters (1).
  - id: race
    title: A race and false sharing
    points: 4
    file: answers.md
    question: >-
      Write an interleaving of two threads in which the stub of racy-sum loses an addition. The stub
      of false-sharing has no data race. Explain why it is nevertheless slow, and why your change
      helps.

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
