format: 1
title: "Homework 6: Tasks"
exercises:
  - channel
  - thread-pool
  - task-graph
race_penalty: 50%
rubric:
  # For markers: The steps match the student's code, and the queued tasks are treated as the header
  # requires (2 points). The flag changes under the mutex, and workers test it under the mutex
  # before they wait (1).
  - id: shutdown
    title: The shutdown of a pool
    points: 3
    file: answers.md
    question: >-
      Describe what your thread-pool does, step by step, if its destructor starts while one worker
      waits and two tasks are still queued. Why can no worker miss the notification?
  - id: clarity
    title: Clarity
    points: 2
    exercise: channel
    description: >-
      A comment says which data the mutex protects (1 point), and what each condition variable waits
      for (1 point).

# roster: roster.csv
# deadline: 2027-02-12 23:59 America/New_York
# late_penalty: {per_day: 10%, cap: 50%}
