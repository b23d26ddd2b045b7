title: Add up the input
order: 1
model: threads
program: true
stub: wrong-answer
points:
  tests: 6
  parallelism: 4
time_limit: 1
