format: 1
title: "Homework 9: Kernels for machine learning"
exercises:
  - {id: softmax, speed: estimated}
  - {id: rms-norm, speed: estimated}
rubric:
  # For markers: The factor exp(-m) cancels (1 point). The new maximum is the larger one, and each
  # sum is scaled by exp(its maximum - the new maximum) before they are added (2).
  - id: stable
    title: A stable softmax
    points: 3
    file: answers.md
    question: >-
      Show that subtracting a row's maximum does not change its softmax. Explain how two partial
      results, each a maximum and a sum, are combined into one.

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
