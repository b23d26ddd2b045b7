format: 1
title: "Homework 7: A first GPU program"
exercises:
  - {id: fused-transform, speed: estimated}
  - {id: saxpy, speed: estimated}
  - {id: laplacian, speed: estimated}
rubric:
  # For markers: 2 FLOPs for 12 bytes is 1/6 FLOP per byte (1 point). 1.2 GB take 0.6 ms (1). The
  # arithmetic takes 0.01 ms, so the kernel is memory-bound and they would not help (1).
  - id: bandwidth
    title: A lower bound on the time
    points: 3
    file: answers.md
    question: >-
      A GPU has a memory bandwidth of 2,000 GB/s and a peak rate of 20,000 GFLOP/s. Compute the
      arithmetic intensity of saxpy, and a lower bound on its time for 100 million floats. Would
      twice as many arithmetic units help?

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
