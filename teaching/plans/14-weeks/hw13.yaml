format: 1
title: "Homework 13: A capstone"
exercises:
  - n-body
rubric:
  - id: foster
    title: Design
    points: 4
    exercise: n-body
    description: >-
      A comment at the top of the file gives the four steps of Foster's method for your program.
      Each step that is stated, and that the code follows, earns 1 point.

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
