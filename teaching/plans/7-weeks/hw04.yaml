format: 1
title: "Homework 4: Synchronization"
exercises:
  - bank-transfer
  - connection-limit
  - barrier
  - atomic-max
rubric:
  # For markers: Two opposite transfers each hold their first lock (1 point). The answer names what
  # its code does: one order of locks, or std::scoped_lock (1). It shows that no cycle of waiting
  # threads can form (2).
  - id: deadlock
    title: An argument for correctness
    points: 4
    file: answers.md
    question: >-
      Give an interleaving in which the stub of bank-transfer deadlocks. Then argue that your
      solution cannot deadlock, with any number of threads. A passing test is not an argument.

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
