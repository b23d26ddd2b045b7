format: 1
title: "Homework 10: Collectives"
exercises:
  - mpi-matvec
  - butterfly-allreduce
  - halo-exchange
rubric:
  # For markers: Strips: 2 messages of 32,768 bytes, 10.6 us (1 point). Tiles: 4 messages of 4,096
  # bytes, 9.6 us (1). So tiles are faster (1). Strips are faster for a side below about 3,333,
  # where latency dominates (1).
  - id: halo
    title: Strips or tiles
    points: 4
    file: answers.md
    question: >-
      A grid of 4,096 by 4,096 doubles is divided among 64 ranks, either into strips or into square
      tiles. A message of m bytes takes 2 microseconds plus m / (10 GB/s), and a rank sends its
      messages one after another. Compute the time of one halo exchange for an inner rank in both
      cases. Which is faster, and for which sizes of grid would the other be faster?

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
