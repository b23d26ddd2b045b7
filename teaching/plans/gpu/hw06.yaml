format: 1
title: "Homework 6: Reductions and occupancy"
exercises:
  - {id: warp-reduce, speed: estimated}
  - {id: present-values, speed: estimated}
  - {id: gpu-histogram, speed: estimated}
  - occupancy
rubric:
  # For markers: The stub makes n (1 point). The student's count matches their launch, such as one
  # for each block (1). A shuffle waits for the lanes in its mask and reads their registers, so the
  # result is undefined if one is absent (1).
  - id: atomics
    title: Counting atomic operations
    points: 3
    file: answers.md
    question: >-
      For n elements, how many atomic operations on global memory does the stub of warp-reduce make,
      and how many does your solution make? Why must every lane that is named in the mask execute a
      shuffle?

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
