format: 1
title: "Homework 2: Memory"
exercises:
  - loop-order
  - id: roofline
    test_groups:
      - name: The model
        tests: [TheRidgePoint, A*BoundKernel, NoFlopsOrNoBytes, RandomMachines]
        points: 5
      - name: The costs of kernels
        tests: [ScaleAndAdd, MatrixTimesVector, TiledMatrixMultiplication]
        points: 5
  - blocked-transpose
rubric:
  # For markers: Four times and the processor (1 point). A small tile uses only a part of each cache
  # line before it moves on (1). The lines of a large tile are evicted before they are used again
  # (1). The conclusion agrees with the student's own times (1).
  - id: tiles
    title: The size of a tile
    points: 4
    file: answers.md
    question: >-
      Time your blocked-transpose with four tile sizes between 4 and 512. Give the times and name
      your processor. Explain, in terms of cache lines and cache capacity, why a tile can be too
      small and why it can be too large.

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
