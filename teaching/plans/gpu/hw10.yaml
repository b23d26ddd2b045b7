format: 1
title: "Homework 10: Tensor cores"
exercises:
  - {id: wmma-matmul, speed: estimated}

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
