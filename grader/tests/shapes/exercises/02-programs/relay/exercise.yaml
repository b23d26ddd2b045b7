title: Pass a number along the ranks
order: 2
model: mpi
program: true
stub: wrong-answer
points:
  tests: 10
