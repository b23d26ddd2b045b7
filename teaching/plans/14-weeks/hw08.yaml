format: 1
title: "Homework 8: Patterns"
exercises:
  - prefix-sum
  - reproducible-sum
race_penalty: 50%
rubric:
  # For markers: Hillis-Steele has work n log n and span log n (1 point). A blocked scan has work
  # O(n) and span O(n/p + p) (1). With few cores the time is about work / p, so the work decides
  # (1).
  - id: scan
    title: Work and span
    points: 3
    file: answers.md
    question: >-
      Give the work and the span of the stub's algorithm in prefix-sum and of your own, for n
      elements and p threads. Why is the algorithm with the smaller span slower on your machine?

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
