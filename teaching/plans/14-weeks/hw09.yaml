format: 1
title: "Homework 9: Messages"
exercises:
  - mpi-ring
  - hockney
  - mpi-work-queue
rubric:
  # For markers: Short messages are buffered (eager), so the send returns (1 point). Long ones wait
  # for the receive (rendezvous), and all ranks wait in a cycle (1). The student's calls never form
  # that cycle (1).
  - id: ring
    title: A program that works by luck
    points: 3
    file: answers.md
    question: >-
      The stub of mpi-ring works for short arrays and deadlocks for long ones. Explain both facts.
      Why is your solution correct whether or not MPI buffers a message?

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
