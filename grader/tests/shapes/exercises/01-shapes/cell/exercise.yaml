title: A class template, for the grader's own tests
order: 2
model: threads
files: [cell.hpp]
stub: wrong-answer
time_limit: 30
points:
  tests: 10
