title: An answer in C, for the grader's own tests
order: 1
model: threads
stub: wrong-answer
time_limit: 30
points:
  tests: 10
