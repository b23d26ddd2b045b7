format: 1
title: "Workshop, day 1"
exercises:
  - amdahl
  - loop-order
  - racy-sum
  - false-sharing
  - bank-transfer
