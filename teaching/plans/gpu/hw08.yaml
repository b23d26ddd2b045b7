format: 1
title: "Homework 8: Matrix multiplication"
exercises:
  - {id: gpu-matmul, speed: estimated}
rubric:
  # For markers: The sizes match the code (1 point). An s x t block tile gives st / (2(s + t)) FLOP
  # per byte (1). An a x b register tile gives ab / (a + b) FMAs for each value (1). Registers and
  # shared memory limit the tiles and the occupancy (1).
  - id: intensity
    title: Tiles and arithmetic intensity
    points: 4
    file: answers.md
    question: >-
      Give the sizes of the block tile and the register tile in your gpu-matmul. From them, compute
      the FLOPs for each byte loaded from global memory, and the FMAs for each value loaded from
      shared memory. What stops you from doubling each tile?

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
