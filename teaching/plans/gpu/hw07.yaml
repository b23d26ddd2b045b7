format: 1
title: "Homework 7: Streams and sparse matrices"
exercises:
  - {id: stream-pipeline, speed: estimated}
  - {id: csr-spmv, speed: estimated}
rubric:
  # For markers: One stream takes 90 ms (1 point). The pipeline takes 9 + 9 x 4 = 45 ms (1). The
  # slowest stage, a copy, limits the speed-up to 9/4 (1).
  - id: overlap
    title: What overlap can gain
    points: 3
    file: answers.md
    question: >-
      A chunk takes 4 ms to copy to the device, 1 ms to process and 4 ms to copy back. Compute the
      time for 10 chunks in one stream, and in an ideal pipeline with one copy engine for each
      direction. What limits the speed-up for many chunks?

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
