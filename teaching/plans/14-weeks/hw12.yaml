format: 1
title: "Homework 12: GPU memory"
exercises:
  - block-reduce
  - {id: transpose, speed: estimated}
  - {id: warp-reduce, speed: estimated}
rubric:
  # For markers: 4 sectors for 32 consecutive floats, for loads and for stores (1 point). The banks
  # follow from the student's own layout; a column of an unpadded 32 x 32 tile is in one bank (2). A
  # thread would read an element before another warp has stored it (1).
  - id: banks
    title: Sectors and banks
    points: 4
    file: answers.md
    question: >-
      For one warp of your transpose, say how many sectors each access to global memory touches, and
      which banks each access to shared memory uses. Name one barrier of your kernel, and describe a
      wrong result that is possible without it.

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
