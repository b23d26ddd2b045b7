format: 1
title: "Homework 1: Speed-up"
exercises:
  - id: amdahl
    test_groups:
      - name: speedup
        tests: SpeedupOf*
        points: 4
      - name: speedup_limit
        tests: SpeedupLimit
        points: 2
      - name: processors_needed
        tests: [ProcessorsNeeded*, ATargetOf1*, SomeTargets*]
        points: 4
  - scaling-fit
rubric:
  # For markers: The metric is 0.1 in every run (1 point). It is constant, so a serial part of 10 s
  # is the limit, and not a growing overhead (1). On 64 cores: 10 + 90/64 = 11.4 s (1).
  - id: limit
    title: The limit of a speed-up
    points: 3
    file: answers.md
    question: >-
      A program takes 100 s on 1 core, 55 s on 2, 32.5 s on 4 and 21.25 s on 8. Compute the
      Karp-Flatt metric of each parallel run. What limits the speed-up, and what time do you predict
      for 64 cores?

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
